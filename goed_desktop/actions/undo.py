"""Undoing and redoing the actions in the journal, in this session or a later one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from goed_desktop.actions.change import Change, Unplugged
from goed_desktop.actions.journal import Action, open_journal
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner, Task
from goed_desktop.actions.steps import Link, Restore
from goed_desktop.actions.transfer import MovePlanner
from goed_desktop.base.errors import UserError


def undoable_actions() -> list[Action]:
    """The latest first."""
    with open_journal() as journal:
        return [action for action in journal.actions() if action.photos and action.verb.undone]


def undo(runner: Runner, action: int, *, redo: bool = False) -> ActionResult:
    """What fails stays in the journal, to be tried again."""
    journal = runner.journal
    verb = next((each.verb for each in journal.actions() if each.id == action), None)
    rows = journal.rows(action, in_force=not redo)
    if not verb:
        raise UserError("That action is no longer in the journal")
    reverse = MovePlanner(runner).back if verb is Verb.MOVE else _inverse
    pending = journal.pending()

    def plan(row: int, change: Change) -> Change:
        change.require_drives()
        if row in pending:
            raise Unplugged("it was cut short, and waits for its drive")
        planned = reverse(change)
        for anchor in change.anchors:  # The user may have deleted a folder that was left empty.
            Path(anchor.folder).mkdir(exist_ok=True)
        return planned

    def tasks() -> Iterator[Task]:
        for row, _ in rows:
            change = journal.last(row)
            photos = [change.targets.get(photo, photo) for photo in change.photos]
            yield Task(photos, partial(plan, row, change), row)

    result = ActionResult(action, verb, is_undo=not redo)
    return runner.perform(result, tasks(), sum(photos for _, photos in rows))


def is_unfinished() -> bool:
    """Whether an action has been killed, or is running in another window."""
    with open_journal() as journal:
        return bool(journal.pending()) or any(action.running for action in journal.actions())


def recover(runner: Runner) -> str:
    """Undo the action that was killed, or whose undo was. Returns what to tell the user."""
    for action in runner.journal.actions():
        if action.running and action.verb.undone:
            result = undo(runner, action.id)
            outcome = "Its photos are back as they were."
            if result.failed or result.cancelled:
                outcome = result.summary()
            return f"{action.verb.doing} was cut short last time. {outcome}"
        if action.running:
            with runner.journal.running(action.id):
                return f"{action.verb.doing} was cut short last time. Do it again to add the rest."
    return ""


def _inverse(change: Change) -> Change:
    """A photo comes back even if its sidecar has been deleted from the trash, or a link to it."""
    names = {photo.name for photo in change.photos}
    taken = [step for step in change.steps if not isinstance(step, Link) or step.is_done()]
    steps = [
        step
        for step in (step.inverse() for step in reversed(taken))
        if not isinstance(step, Restore) or step.path.name in names or step.is_possible()
    ]
    return Change(change.photos, steps)
