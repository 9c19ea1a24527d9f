"""Every colour, and the style sheet. Light or dark, after the system."""

from dataclasses import dataclass, fields
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from app.studio.preferences import preferences
from resources import FOLDER, ICONS


@dataclass(frozen=True)
class Colors:
    window: QColor  # toolbars, headers and side panels
    surface: QColor  # cards, fields, tables
    canvas: QColor
    band: QColor  # every other row or cluster
    hover: QColor
    border: QColor
    outline: QColor  # of what can be clicked or typed in; wires
    text: QColor
    muted: QColor
    faint: QColor  # disabled text, blanks
    accent: QColor
    accent_soft: QColor  # behind what is selected or new
    on_accent: QColor
    good: QColor
    good_soft: QColor
    warning: QColor
    warning_soft: QColor  # behind changed cells and notes
    bad: QColor
    bad_soft: QColor


_LIGHT_AND_DARK = {
    "window": ("#f7f8fa", "#1b1e25"),
    "surface": ("#ffffff", "#23272f"),
    "canvas": ("#eff1f5", "#14161b"),
    "band": ("#f3f5f9", "#2a2f39"),
    "hover": ("#e9ecf2", "#323844"),
    "border": ("#dfe3ea", "#333945"),
    "outline": ("#c3cad6", "#4b5463"),
    "text": ("#1b2230", "#e6e9ef"),
    "muted": ("#5c677a", "#a0a9b8"),
    "faint": ("#98a1b1", "#6c7585"),
    "accent": ("#3d5bdb", "#8299ff"),
    "accent_soft": ("#e6ebfd", "#2b3558"),
    "on_accent": ("#ffffff", "#10142a"),
    "good": ("#147a4a", "#4cc38a"),
    "good_soft": ("#e0f4e9", "#1c3a2d"),
    "warning": ("#9c5d00", "#f0b44c"),
    "warning_soft": ("#fff3d1", "#42371c"),
    "bad": ("#cc3340", "#ff7f87"),
    "bad_soft": ("#fde9ea", "#472529"),
}
LIGHT, DARK = (Colors(**{name: QColor(pair[side]) for name, pair in _LIGHT_AND_DARK.items()}) for side in (0, 1))

# Behind a white icon, in both schemes.
_GROUPS = {
    "data": "#2f7fd8",
    "quality": "#12998a",
    "duplicates": "#8055e0",
    "rules": "#d9791a",
    "columns": "#5a6acf",
    "rows": "#4c9a3c",
    "combine": "#cf4f8b",
    "custom": "#64748b",
}
ON_GROUP = QColor("#ffffff")

_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_current = LIGHT


def colors() -> Colors:
    """Ask at each paint: the scheme can change while the window is open."""
    return _current


def group_color(group: str) -> QColor:
    return QColor(_GROUPS.get(group, _GROUPS["custom"]))


def faded(color: QColor, opacity: float) -> QColor:
    return QColor(color.red(), color.green(), color.blue(), round(255 * opacity))


def font(pixels: int = 13, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def code_font() -> QFont:
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    chosen.setPixelSize(13)
    return chosen


def install(app: QApplication) -> None:
    """Once for the application."""
    app.setStyle("Fusion")
    if app.platformName() not in ("windows", "cocoa"):  # these have a good face of their own
        app.setFont(QFont(["Inter", "Adwaita Sans", "Noto Sans", "Ubuntu", "Liberation Sans", app.font().family()]))
    app.setFont(font())
    app.styleHints().colorSchemeChanged.connect(_follow)
    choose(chosen())


def chosen() -> str:
    """One of "system", "light" and "dark"."""
    return str(preferences().value("appearance", "system"))


def choose(appearance: str) -> None:
    preferences().setValue("appearance", appearance)
    hints = QApplication.styleHints()
    # So that the title bar and the system's dialogs agree.
    hints.setColorScheme(_SCHEMES.get(appearance, Qt.ColorScheme.Unknown))
    _follow(hints.colorScheme())


def _follow(system: Qt.ColorScheme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    apply(app, _SCHEMES.get(chosen(), system) == Qt.ColorScheme.Dark)


def apply(app: QApplication, dark: bool) -> None:
    """Widgets hear of it as a `PaletteChange` event."""
    global _current
    _current = DARK if dark else LIGHT
    app.setPalette(_palette(_current))
    names = {field.name: getattr(_current, field.name).name() for field in fields(Colors)}
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(names, icons=ICONS.as_posix(), scheme="dark" if dark else "light"))


def _palette(scheme: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(scheme.surface, scheme.window)
    inks = (role.WindowText, role.Text, role.ButtonText)
    for color, roles in (
        (scheme.text, (*inks, role.HighlightedText, role.ToolTipText)),
        (scheme.surface, (role.Base, role.Button, role.ToolTipBase)),
        (scheme.band, (role.AlternateBase,)),
        (scheme.accent_soft, (role.Highlight,)),
        (scheme.accent, (role.Accent, role.Link, role.LinkVisited)),
        (scheme.faint, (role.PlaceholderText,)),
        (scheme.border, (role.Mid, role.Midlight)),
    ):
        for each in roles:
            palette.setColor(each, color)
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, scheme.faint)
    return palette
