"""Typing a person's name, with those in use on offer."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from goed_desktop.models.people.people_model import PeopleModel
from goed_desktop.organise.people.roster import LONGEST_NAME
from goed_desktop.views.dialogs.simple import show_dialog
from goed_desktop.views.widgets import label


class NameField(QLineEdit):
    """Any part of a name finds it."""

    def __init__(self, people: PeopleModel) -> None:
        super().__init__(maxLength=LONGEST_NAME, placeholderText="Type a name")
        self.setAccessibleName("Name")
        self._people, self._names = people, QStringListModel(self)
        self.offers = QCompleter(self._names, self)
        self.offers.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.offers.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(self.offers)
        if listed := self.offers.popup():
            listed.setObjectName("suggestions")

    def focusInEvent(self, event: QFocusEvent) -> None:
        if (names := self._people.names) != self._names.stringList():
            self._names.setStringList(names)
        super().focusInEvent(event)


def ask_name(
    parent: QWidget,
    people: PeopleModel,
    question: str,
    detail: str,
    then: Callable[[str], object],
    *,
    may_be_empty: bool = False,
) -> None:
    field = NameField(people)
    body = label(question, "heading", wrap=True), label(detail, "hint", wrap=True), field
    dialog = show_dialog(parent, "Name", *body, verb="Save")
    dialog.accepted.connect(
        lambda: (may_be_empty or field.text().strip()) and then(field.text().strip())
    )
    field.setFocus()
