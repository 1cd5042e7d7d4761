"""A method's settings, as a form made from their table."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QLineEdit, QWidget

from goed_desktop.base.errors import UserError
from goed_desktop.retrieval.methods import Method
from goed_desktop.retrieval.settings import SETTINGS, Settings
from goed_desktop.views.dialogs.simple import framed
from goed_desktop.views.theme import colours
from goed_desktop.views.widgets import choice, form, label, row, select


class MethodSettingsDialog(QDialog):
    """It stays open, and says why, while a value is not allowed."""

    def __init__(
        self,
        parent: QWidget,
        method: Method,
        settings: Settings,
        then: Callable[[Settings], object],
    ) -> None:
        super().__init__(parent)
        self._settings, self._then = settings, then
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.problem = label(wrap=True)
        self.problem.setStyleSheet(f"color: {colours().no}")
        lines = []
        for setting in (SETTINGS[name] for name in method.settings):
            options = {each: each.capitalize() for each in setting.choices}
            field = choice(setting.title, options) if options else QLineEdit()
            field.setAccessibleName(setting.title)
            field.setFixedWidth(120)
            self.fields[setting.name] = field
            lines.append((setting.title, row(field, label(setting.explanation, "hint"))))
        heading, summary = label(method.title, "heading"), label(method.summary, "hint", wrap=True)
        buttons = framed(
            self, "Method Settings", heading, summary, form(*lines), self.problem, verb="Apply"
        )
        defaults = buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults)
        defaults.clicked.connect(lambda: self._show(Settings()))
        self._show(settings)

    def accept(self) -> None:
        typed = {
            name: field.text() if isinstance(field, QLineEdit) else field.currentData()
            for name, field in self.fields.items()
        }
        try:
            settings = Settings.of(self._settings.changed() | typed)
        except UserError as error:
            self.problem.setText(str(error))
            return
        super().accept()
        self._then(settings)

    def _show(self, settings: Settings) -> None:
        for name, field in self.fields.items():
            if isinstance(field, QLineEdit):
                field.setText(f"{getattr(settings, name):g}")
            else:
                select(field, getattr(settings, name))
