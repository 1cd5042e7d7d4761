"""Copies, moves, trashes and tags photos in the background, one job at a time."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QDir, QFile, QObject, QStandardPaths, Signal

from goed_desktop import actions
from goed_desktop.actions import ActionResult, Runner, Verb
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.worker import Worker

T = TypeVar("T")
_FIXED_DRIVE = 3


class FileJobs(QObject):
    """The window's way to the actions. Their undo lives in the journal, not in the history."""

    finished = Signal(ActionResult, bool)
    """What was done, and whether it is the history's latest step."""
    noticed = Signal(str)
    moved = Signal()
    """Photos have left their places."""
    tagged = Signal()
    """Sidecars have changed."""

    def __init__(self, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._history = history
        self.folders: Callable[[], Sequence[str]] = tuple
        """Every folder of the library that holds photos."""
        self.worker = Worker(self)
        self.worker.failed.connect(self.noticed)

    def submit(self, job: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        if self.worker.busy:
            raise UserError("Wait for the files that are being worked on, or cancel that first")
        self.worker.submit(job, then)

    def act(self, action: Callable[[Runner], ActionResult]) -> None:
        self._run(action, lambda result: self._ended(result, bool(result.done)))

    def undo(self, action: int, verb: Verb) -> None:
        """Any action in the journal, even one from before a restart."""
        self._record(action, verb)
        self._history.undo()

    def recover(self) -> None:
        """Take back the action that a kill has cut short, if there is one."""

        def ended(notice: str) -> None:
            self.moved.emit()
            self.noticed.emit(notice)

        if actions.is_unfinished():
            self._run(actions.recover, ended)

    def cancel(self) -> None:
        self.worker.interrupt()

    def _run(self, action: Callable[[Runner], T], then: Callable[[T], object]) -> None:
        folders = self.folders()

        def job(progress: Progress) -> T:
            with actions.exclusive_runner(send_to_trash, folders, progress) as runner:
                return action(runner)

        self.submit(job, then)

    def _record(self, action: int, verb: Verb) -> None:
        self._history.record(verb.name.capitalize(), partial(self._reverse, action, redo=False))

    def _reverse(self, action: int, *, redo: bool) -> Reversal:
        def ended(result: ActionResult) -> None:  # An undo that fell short is not used up.
            self._ended(result, not redo and (result.unplugged or result.cancelled))

        self._run(partial(actions.undo, action=action, redo=redo), ended)
        return partial(self._reverse, action, redo=not redo)

    def _ended(self, result: ActionResult, can_undo: bool) -> None:
        if can_undo := can_undo and bool(result.verb.undone):
            self._record(result.action, result.verb)
        if result.done and result.verb in (Verb.MOVE, Verb.TRASH):
            self.moved.emit()
        elif result.done and result.verb in (Verb.KEYWORD, Verb.DATE, Verb.NAMES):
            self.tagged.emit()
        self.finished.emit(result, can_undo)


def send_to_trash(path: Path) -> Path | None:
    """Qt refuses what Windows would delete for good, and says where a file has gone."""
    if (
        sys.platform == "win32"
        and ctypes.windll.kernel32.GetDriveTypeW(path.anchor) != _FIXED_DRIVE
    ):
        raise UserError("this drive has no Recycle Bin")
    file = QFile(str(path))
    if Path(file.fileName()) != path:  # Qt drops what is not Unicode, and would trash a stranger.
        raise UserError("the trash does not take a name that is not Unicode")
    QDir().mkpath(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    )
    if not file.moveToTrash():
        raise UserError(f"the system’s trash did not take it: {file.errorString()}")
    return Path(file.fileName()) if file.fileName() else None
