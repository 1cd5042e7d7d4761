"""Undo and redo."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

Reversal = Callable[[], "Reversal"]
"""Takes a change back, and returns what would take that back in turn."""


@dataclass(frozen=True, eq=False)
class _Step:
    title: str
    reverse: Reversal


class History(QObject):
    """Unlike QUndoStack, it keeps a step that fails in place, and can undo an older one alone."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    @property
    def undoable(self) -> str | None:
        return self._done[-1].title if self._done else None

    @property
    def redoable(self) -> str | None:
        return self._undone[-1].title if self._undone else None

    def record(self, title: str, reverse: Reversal) -> None:
        self._done.append(_Step(title, reverse))
        self._undone.clear()
        self.changed.emit()

    @contextmanager
    def as_one(self, title: str) -> Iterator[None]:
        """Join the steps recorded inside into one."""
        start = len(self._done)
        try:
            yield
        finally:
            if steps := self._done[start:]:
                del self._done[start:]
                self.record(title, partial(_reverse_all, [step.reverse for step in steps]))

    def clear(self) -> None:
        self._done, self._undone = [], []
        self.changed.emit()

    def undo(self) -> None:
        self._reverse(self._done, self._undone)

    def undoer(self) -> Callable[[], None]:
        """Undoes the latest step, even after others: for a notice's Undo button."""
        step = self._done[-1]

        def undo() -> None:
            if step in self._done:
                self._done.remove(step)
                self._done.append(step)
                self.undo()

        return undo

    def redo(self) -> None:
        self._reverse(self._undone, self._done)

    def _reverse(self, source: list[_Step], target: list[_Step]) -> None:
        if source:
            target.append(_Step(source[-1].title, source[-1].reverse()))
            source.pop()
            self.changed.emit()


def _reverse_all(reversals: list[Reversal]) -> Reversal:
    return partial(_reverse_all, [reverse() for reverse in reversed(reversals)])
