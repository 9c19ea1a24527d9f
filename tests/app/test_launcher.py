import plistlib
import subprocess
import sys

import pytest

from app import launcher


def test_a_desktop_entry_quotes_the_path(tmp_path):
    entry = launcher.desktop_entry(tmp_path / "onefold.desktop", '/opt/100% "a" $b/python').read_text().splitlines()
    assert entry[0] == "[Desktop Entry]"
    assert r'Exec="/opt/100%% \\"a\\" \\$b/python" -P -m app.cli studio %f' in entry


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_a_bundle_starts_the_studio(tmp_path):
    python = tmp_path / "it's $python"
    python.write_text('#!/bin/sh\necho "$@"')
    python.chmod(0o755)
    contents = launcher.bundle(tmp_path / "Onefold.app", str(python)) / "Contents"
    program = contents / "MacOS" / plistlib.loads((contents / "Info.plist").read_bytes())["CFBundleExecutable"]
    assert subprocess.check_output([program], text=True) == "-P -m app.cli studio\n"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would add a real launcher")
def test_the_command_adds_it(desk, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(desk.folder))
    assert "onefold.desktop" in desk.call("launcher")
    assert sys.executable in (desk.folder / "applications/onefold.desktop").read_text()
