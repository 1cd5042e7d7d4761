"""Running an action through the journal, one change at a time and one window at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from goed_desktop.actions import files
from goed_desktop.actions.change import Anchor, Change, SystemTrash, Unplugged
from goed_desktop.actions.journal import Journal, open_journal
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.steps import tidy, written_by
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.locations import data_folder
from goed_desktop.base.paths import refuse_package
from goed_desktop.base.progress import Cancelled, Progress, locked
from goed_desktop.base.text import printable


class Task(NamedTuple):
    """Some photos, and what plans their change once their turn has come."""

    photos: list[Path]
    plan: Callable[[], Change]
    row: int | None = None
    """The journal's row that it undoes or redoes."""


class Runner:
    """What an action works with. Only one exists at a time, among all windows."""

    def __init__(
        self, journal: Journal, trash: SystemTrash, folders: Iterable[str], progress: Progress
    ) -> None:
        self.journal, self.folders, self.progress = journal, list(folders), progress
        self._trash, self._anchor = trash, cache(_anchor)
        for row, change in journal.pending().items():
            with suppress(OSError, UserError):
                change.require_drives()
                for step in change.steps:
                    tidy(step)
                self._finish(row, change)

    def run(
        self,
        verb: Verb,
        detail: str,
        groups: list[list[Path]],
        plan: Callable[[list[Path]], Change],
    ) -> ActionResult:
        """A new action. `plan` may raise, and leaves out photos that need no change."""
        result = ActionResult(self.journal.add(verb, printable(detail)), verb)
        gone = {photo for group in groups for photo in group if not os.path.isfile(photo)}
        result.failed += [(photo, "the file is not there") for photo in sorted(gone)]
        present = [[photo for photo in group if photo not in gone] for group in groups]
        tasks = [Task(group, partial(plan, group)) for group in present if group]
        return self.perform(result, tasks, sum(map(len, present)))

    def perform(self, result: ActionResult, tasks: Iterable[Task], total: int) -> ActionResult:
        stage, count = "Undoing" if result.is_undo else result.verb.doing, 0
        with self.journal.running(result.action):
            for task in tasks:
                try:
                    self.progress(stage, count, total)
                    done = self._perform(task, result)
                except Cancelled:
                    result.cancelled = True
                    break
                except (OSError, UserError) as error:
                    result.failed += [(photo, reason_for(error)) for photo in task.photos]
                    result.unplugged |= isinstance(error, Unplugged)
                else:
                    result.done += done
                    result.skipped += len(task.photos) - len(done)
                count += len(task.photos)
        return result

    def _perform(self, task: Task, result: ActionResult) -> list[tuple[Path, Path]]:
        change = task.plan()
        change.steps = [step for step in change.steps if not step.is_done()]
        if not (change.steps or task.row):
            return []
        folders = dict.fromkeys(path.parent for step in change.steps for path in written_by(step))
        change.anchors = [self._anchor(folder) for folder in folders]
        change.require_drives()
        row = self.journal.begin(result.action, task.row, change)
        self._finish(row, change)
        if not result.verb.undone:
            self.journal.forget(row)
        return [(photo, change.targets.get(photo, photo)) for photo in change.photos]

    def _finish(self, row: int, change: Change) -> None:
        """Complete a change, or else roll it back. If neither works, it stays pending."""
        try:
            change.apply(self._trash)
            arrived = [change.targets[photo] for photo in change.photos if change.targets]
            change.stamps = list(map(files.stamp, arrived))
        except (OSError, UserError):
            change.roll_back(self._trash)
            self.journal.abandon(row)
            raise
        self.journal.commit(row, change)


@contextmanager
def exclusive_runner(
    trash: SystemTrash, folders: Iterable[str], progress: Progress
) -> Iterator[Runner]:
    """Wait for other windows' actions, and finish the change that a kill has cut short.

    Links in `folders`, which are all of the library's, are kept from breaking.
    """
    lock = locked(data_folder() / "journal.lock", progress, "Waiting for another window")
    with lock, open_journal() as journal:
        yield Runner(journal, trash, folders, progress)


def _anchor(folder: Path) -> Anchor:
    refuse_package(folder)
    return Anchor.of(folder)
