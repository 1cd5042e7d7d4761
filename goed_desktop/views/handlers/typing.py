"""Keeps text that is typed while the photos have the focus from running as commands."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from goed_desktop.views.commands import Commands

_ANSWERS = ("yes", "no", "unsure", "unmark")
_NOT_TYPING = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class Typing(QObject):
    """An event filter for grids. A letter that is no command starts words in the search box."""

    def __init__(
        self, commands: Commands, takes_no_answers: Callable[[QObject], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._commands, self._takes_no_answers = commands, takes_no_answers

    def eventFilter(self, grid: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.modifiers() & _NOT_TYPING:
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            # While browsing nothing is asked, and in an album it would change what was kept.
            key = QKeySequence(event.key())
            is_answer = any(key in self._commands[name].shortcuts() for name in _ANSWERS)
            event.setAccepted(is_answer and self._takes_no_answers(grid))
            return event.isAccepted()
        if event.type() != QEvent.Type.KeyPress or not event.text().isalpha():
            return False
        self._commands["words"].trigger()
        if (box := QApplication.focusWidget()) and box is not grid:
            letter = QKeyEvent(event.type(), event.key(), event.modifiers(), event.text())
            QApplication.sendEvent(box, letter)
        return True
