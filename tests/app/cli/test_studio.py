import ctypes
import shutil
import sys

import pytest

from app.cli import display
from qkb.errors import OnefoldError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def test_without_a_display_it_says_what_to_do(desk):
    assert not display.has_display()
    assert "onefold run PLAN" in desk.refusal()
    assert "There is no file nothing.toml" in desk.refusal("studio", "nothing.toml")


@pytest.mark.parametrize(
    ("installer", "command"),
    [
        ("apt-get", "sudo apt-get install libxcb-cursor0 libxcb-icccm4"),
        ("dnf", "dnf install xcb-util-cursor xcb-util-wm"),
    ],
)
def test_missing_libraries_get_their_install_command(monkeypatch, installer, command):
    def load(library):
        if library.startswith(("libxcb-cursor", "libxcb-icccm")):
            raise OSError

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setattr(shutil, "which", lambda program: program == installer)
    with pytest.raises(OnefoldError, match=f"{command}$"):
        display.check_window_can_open()
