"""One quiet look, in light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from goed_desktop.base.locations import resource


@dataclass(frozen=True)
class Colours:
    """A theme's colours, which the style sheet uses by name."""

    page: str
    panel: str
    field: str
    hover: str
    rule: str
    text: str
    faint: str
    selection: str
    accent: str = "#3470e4"
    yes: str = "#1a8f4c"
    no: str = "#d23f3f"
    unsure: str = "#a87408"


LIGHT = Colours(
    "#ffffff", "#f4f5f7", "#ffffff", "#eceef2", "#d9dce2", "#1d2026", "#676e7a", "#dce7fc"
)
DARK = Colours(
    "#1a1c20", "#22252a", "#2a2d34", "#343842", "#3a3e47", "#e8eaee", "#9ba2af", "#2a3c60"
)
THEMES = {"system": "Same as the system", "light": "Light", "dark": "Dark"}


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(theme: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT
    sheet = Template(resource("style.qss").read_text(encoding="utf-8")).substitute(
        asdict(chosen), folder=resource("style.qss").parent.as_posix()
    )
    if sheet == app.styleSheet():
        return
    palette, role = QPalette(QColor(chosen.panel), QColor(chosen.page)), QPalette.ColorRole
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.field, (role.Base, role.ToolTipBase)),
        (chosen.panel, (role.AlternateBase,)),
        (chosen.faint, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(sheet)
