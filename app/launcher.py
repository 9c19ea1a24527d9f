"""Puts the studio among the user's applications."""

import os
import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import platformdirs

from resources import ICONS

# -P: a folder called "app" where the launcher starts must not be taken for Onefold's.
_STUDIO = ("-P", "-m", "app.cli", "studio")
_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:ONEFOLD_LINK); "
    "$link.TargetPath = $env:ONEFOLD_PYTHON; $link.Arguments = $env:ONEFOLD_ARGUMENTS; $link.Save()"
)


def install() -> Path:
    """Gives what it made. Deleting that removes the launcher."""
    if sys.platform == "win32":
        return _shortcut(Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Onefold.lnk"))
    if sys.platform == "darwin":
        return bundle(Path.home() / "Applications/Onefold.app", sys.executable)
    return desktop_entry(platformdirs.user_data_path() / "applications/onefold.desktop", sys.executable)


def desktop_entry(path: Path, python: str) -> Path:
    """By freedesktop.org's Desktop Entry Specification: quoting for Exec first, then the escapes of every string."""
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", python).replace("%", "%%") + '"'
    fields = {
        "Type": "Application",
        "Name": "Onefold",
        "Comment": "Clean and match data",
        "Exec": " ".join((quoted, *_STUDIO, "%f")),
        "Icon": str(ICONS / "onefold.svg"),
        "Categories": "Office;Database;",
    }
    lines = "".join(f"{key}={value}\n" for key, value in fields.items())
    return _written(path, "[Desktop Entry]\n" + lines.replace("\\", "\\\\"))


def bundle(path: Path, python: str) -> Path:
    about = {"CFBundleName": "Onefold", "CFBundleExecutable": "onefold", "CFBundlePackageType": "APPL"}
    _written(path / "Contents/Info.plist", plistlib.dumps(about).decode())
    _written(path / "Contents/MacOS/onefold", f"#!/bin/sh\nexec {shlex.join((python, *_STUDIO))}\n").chmod(0o755)
    return path


def _shortcut(path: Path) -> Path:
    windowless = Path(sys.executable).with_name("pythonw.exe")
    told = {"ONEFOLD_LINK": str(path), "ONEFOLD_PYTHON": str(windowless), "ONEFOLD_ARGUMENTS": " ".join(_STUDIO)}
    subprocess.run(["powershell", "-NoProfile", "-Command", _SHORTCUT], env=os.environ | told, check=True)
    return path


def _written(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
