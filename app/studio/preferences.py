"""What the studio remembers between sittings."""

from pathlib import Path

from PySide6.QtCore import QSettings

from plans.home import home

_MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(home() / "studio.ini"), QSettings.Format.IniFormat)


def recent_plans() -> list[Path]:
    """Newest first."""
    return [path for line in str(preferences().value("recent", "")).splitlines() if (path := Path(line)).is_file()]


def note_recent(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_plans()]))[:_MOST_RECENT]
    preferences().setValue("recent", "\n".join(map(str, paths)))
