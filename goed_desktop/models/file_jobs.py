"""Copies, moves, trashes and tags photos in the background, one job at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from goed_desktop.actions import Report, undo_move
from goed_desktop.errors import UserError
from goed_desktop.models.history import History, Reversal
from goed_desktop.models.worker import Worker
from goed_desktop.progress import Progress


class FileJobs(QObject):
    finished = Signal(Report, bool)
    """What was done, and whether it can be undone."""
    noticed = Signal(str)
    moved = Signal()
    """Photos have left their places."""

    def __init__(self, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._history = history
        self.worker = Worker(self)
        self.worker.failed.connect(self.noticed)

    def run(self, job: Callable[[Progress], Report | str], *, undoable: bool = False) -> None:
        """A job returns its report, or a sentence for the user."""
        self._submit(job, partial(self._ended, undoable=undoable))

    def cancel(self) -> None:
        self.worker.interrupt()

    def _submit(self, job: Callable[[Progress], Report | str], then: Callable[..., None]) -> None:
        if self.worker.busy:
            raise UserError("Wait for the files that are being worked on, or cancel that first")
        self.worker.submit(job, then)

    def _ended(self, report: Report | str, *, undoable: bool = False) -> None:
        if isinstance(report, str):
            self.noticed.emit(report)
            return
        if undoable := undoable and bool(report.done):
            self._history.record("Move Photos", partial(self._move_back, [report]))
        if any(not source.exists() for source, _ in report.done[:1]):
            self.moved.emit()
        self.finished.emit(report, undoable)

    def _move_back(self, last: list[Report]) -> Reversal:
        """`last` holds the latest move, whose reverse is only known once it has run."""

        def ended(report: Report) -> None:
            last[0] = report
            self._ended(report)

        self._submit(partial(undo_move, last[0]), ended)
        return partial(self._move_back, last)
