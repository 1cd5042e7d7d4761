"""A method's settings, as a form made from their table, and the choice among methods."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QLineEdit,
    QScrollArea,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from goed_desktop.base.errors import UserError
from goed_desktop.retrieval.methods import METHODS, Method
from goed_desktop.retrieval.settings import SETTINGS, Settings
from goed_desktop.search.query.query import Query
from goed_desktop.views.dialogs.simple import framed
from goed_desktop.views.theme import colours
from goed_desktop.views.widgets import STRETCH, choice, column, form, label, row, select


class SettingsForm(QWidget):
    """The fields of the settings that one method reads. It says why a value is not allowed."""

    def __init__(self, method: Method, settings: Settings) -> None:
        super().__init__()
        self.method, self._settings = method, settings
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.problem = label(wrap=True)
        self.problem.setStyleSheet(f"color: {colours().no}")
        self.problem.hide()
        lines = []
        for setting in (SETTINGS[name] for name in method.settings):
            options = {each: each.capitalize() for each in setting.choices}
            field = choice(setting.title, options) if options else QLineEdit()
            field.setAccessibleName(setting.title)
            field.setFixedWidth(120)
            self.fields[setting.name] = field
            lines.append((setting.title, row(field, label(setting.explanation, "hint"))))
        self.setLayout(column(self.problem, form(*lines), STRETCH))
        self.show_settings(settings)

    def show_settings(self, settings: Settings) -> None:
        for name, field in self.fields.items():
            if isinstance(field, QLineEdit):
                field.setText(f"{getattr(settings, name):g}")
            else:
                select(field, getattr(settings, name))

    def entered(self) -> Settings | None:
        """None while a value is not allowed."""
        values = self._settings.changed()
        for name, field in self.fields.items():
            setting = SETTINGS[name]
            try:
                text = field.text() if isinstance(field, QLineEdit) else field.currentData()
                values[name] = setting.parsed(text)
            except UserError:
                self.problem.setText(f"“{setting.title}” must be {setting.allowed}.")
                self.problem.show()
                field.setFocus()
                return None
        return Settings.of(values)


class MethodSettingsDialog(QDialog):
    """For a method that is chosen elsewhere. It stays open while a value is not allowed."""

    def __init__(
        self,
        parent: QWidget,
        method: Method,
        settings: Settings,
        then: Callable[[Settings], object],
    ) -> None:
        super().__init__(parent)
        self.form, self._then = SettingsForm(method, settings), then
        buttons = self._lay_out()
        defaults = buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults)
        defaults.clicked.connect(self._restore_defaults)

    def accept(self) -> None:
        if settings := self.form.entered():
            super().accept()
            self._then(settings)

    def _lay_out(self) -> QDialogButtonBox:
        method = self.form.method
        about = label(method.title, "heading"), label(method.summary, "hint", wrap=True)
        return framed(self, "Method Settings", *about, self.form, verb="Apply")

    def _restore_defaults(self) -> None:
        self.form.show_settings(Settings())


class SearchSettingsDialog(MethodSettingsDialog):
    """Every method, with what it does, above the settings of the chosen one."""

    def __init__(
        self, parent: QWidget, query: Query, then: Callable[[str, Settings], object]
    ) -> None:
        self._query = query
        method = METHODS[query.method]
        super().__init__(parent, method, query.settings, lambda s: then(self.form.method.name, s))

    def _lay_out(self) -> QDialogButtonBox:
        self.methods = methods = QTreeWidget(columnCount=2)
        methods.setRootIsDecorated(False)
        methods.setObjectName("ticks")
        methods.setAccessibleName("Method")
        methods.setHeaderHidden(True)
        for method in METHODS.values():
            methods.addTopLevelItem(QTreeWidgetItem([method.title, method.summary]))
        methods.setCurrentIndex(methods.model().index(list(METHODS).index(self._query.method), 0))
        methods.ensurePolished()
        methods.setFixedHeight(len(METHODS) * methods.sizeHintForRow(0) + 12)
        methods.setMinimumWidth(methods.columnWidth(0) + methods.sizeHintForColumn(1) + 40)
        methods.currentItemChanged.connect(self._show_method)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self._area.setMinimumSize(720, 150)
        self._area.setWidget(self.form)
        heading = label("How this search learns from your answers", "heading")
        hint = label("Automatic suits most searches. Switching keeps your answers.", "hint")
        return framed(self, "Search Settings", heading, hint, methods, self._area, verb="Apply")

    def _show_method(self) -> None:
        method = list(METHODS.values())[self.methods.currentIndex().row()]
        self.form = SettingsForm(method, self.form.entered() or self._query.settings)
        self._area.setWidget(self.form)

    def _restore_defaults(self) -> None:
        self.methods.setCurrentIndex(self.methods.model().index(0, 0))
        super()._restore_defaults()
