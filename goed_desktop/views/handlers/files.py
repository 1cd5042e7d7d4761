"""Commands that copy, move, trash, list or tag files."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from goed_desktop import actions
from goed_desktop.actions import ActionResult, Preview, Runner
from goed_desktop.actions.names import named_among, write_names
from goed_desktop.actions.result import Verb
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.base.text import counted, printable
from goed_desktop.models.search.target import Action, Target
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs import date
from goed_desktop.views.dialogs.lists import show_problems
from goed_desktop.views.dialogs.review import ReviewDialog, ReviewGrid, refusals, summary_of
from goed_desktop.views.dialogs.simple import choose_folder, choose_target, present
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import literal

_KEYWORD_NOTES = (
    "It goes in an .xmp file beside each photo, not in the photo. To see it in:\n"
    "•  digiKam: tick “Read from sidecar files” in its settings, then reread the metadata.\n"
    "•  darktable: tick “look for updated XMP files on startup”, then restart it.\n"
    "•  Lightroom (RAW only): Save Metadata to File first, Read Metadata from File afterwards."
)


class FileHandlers:
    """Whatever changes a photo folder first shows the photos that it is for."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Commands,
        toast: Toast,
        selected: Callable[[], Target],
        target: Callable[[], Target],
    ) -> None:
        self._window, self._workspace, self._jobs = window, workspace, workspace.files
        self._toast = toast
        commands.handle(
            {
                "copy_to": lambda: self._send("Copy", actions.copy_photos, target()),
                "link_to": lambda: self._send("Link", actions.link_photos, target()),
                "export_csv": lambda: self._list(".csv", target()),
                "export_list": lambda: self._list(".txt", target()),
                "keyword": lambda: self._write_keyword(target()),
                "set_date": lambda: self._preview(selected(), self._ask_date),
                "write_names": lambda: self.write_names(target()),
                "move_to": lambda: self._move(selected()),
                "trash": lambda: self.trash(selected()),
            }
        )
        edit, self._earlier = commands.menus["&Edit"], QMenu("Undo an Action on Files", window)
        edit.insertMenu(edit.actions()[edit.actions().index(commands["redo"]) + 1], self._earlier)
        self._earlier.aboutToShow.connect(self._show_earlier)
        self._jobs.folders = lambda: workspace.library.inventory.photos.folders
        self._jobs.finished.connect(self._report)
        QTimer.singleShot(0, window, self._jobs.recover)

    def _choose_folder(self, title: str, then: Callable[[Path], object]) -> None:
        store = self._workspace.store

        def chosen(folder: Path) -> None:
            store.prefer("export folder", str(folder.parent))
            then(folder)

        start = store.preference("export folder", str(Path.home()))
        choose_folder(self._window, title, start, chosen)

    def _send(self, verb: str, send: Callable[..., ActionResult], target: Target) -> None:
        def start(folder: Path) -> None:
            self._jobs.act(partial(target.act, partial(send, folder=folder)))

        self._choose_folder(f"{verb} {target} to…", start)

    def _move(self, target: Target) -> None:
        def ask(folder: Path, target: Target, seen: Preview) -> None:
            question = f"Move {target} to “{printable(folder.name or str(folder))}”?"
            notes = f"{summary_of(seen)} You can undo this, even after a restart."
            action = partial(actions.move_photos, folder=folder)
            self._ask(target, seen, question, notes, "Move", lambda: action)

        self._choose_folder(
            f"Move {target} to…", lambda to: self._preview(target, partial(ask, to))
        )

    def trash(
        self,
        target: Target,
        action: Callable[[], Action] = lambda: actions.trash_photos,
        note: str = "",
    ) -> None:
        """`action` is asked for once the user has agreed."""

        def ask(target: Target, seen: Preview) -> None:
            question = f"Move {target} to the trash?"
            notes = f"{summary_of(seen)} You can undo this until the trash is emptied. {note}"
            self._ask(target, seen, question, notes, "Move to Trash", action)

        self._preview(target, ask, self._jobs.folders())

    def _write_keyword(self, target: Target) -> None:
        def ask(target: Target, seen: Preview) -> None:
            search = self._workspace.search
            field = QLineEdit(search.name or search.query.text, maxLength=200)
            field.setAccessibleName("Keyword")
            field.setPlaceholderText("Keyword")
            field.selectAll()

            def action() -> Action:
                return partial(actions.write_keyword, keyword=field.text())

            self._ask(
                target, seen, f"Keyword for {target}", _KEYWORD_NOTES, "Add Keyword", action, field
            )

        self._preview(target, ask)

    def _ask_date(self, target: Target, seen: Preview) -> None:
        fields, question = date.DateFields(target), f"Change the date of {target}"
        self._ask(target, seen, question, date.NOTES, "Change Date", fields.action, fields)

    def write_names(self, target: Target) -> None:
        if not (people := self._workspace.people.now):
            raise UserError("Nobody has a name yet: start in the People tab")
        target = replace(target, rows=named_among(people, target.photos, target.rows))

        def action(runner: Runner, paths: list[Path]) -> ActionResult:
            return write_names(runner, people, paths)

        def ask(target: Target, seen: Preview) -> None:
            question = f"Write the confirmed names in {target}?"
            notes = (
                f"Other photo programs can then show who is where in each photo. {_KEYWORD_NOTES}"
            )
            self._ask(target, seen, question, notes, "Write Names", lambda: action)

        self._preview(target, ask)

    def _preview(
        self, target: Target, ask: Callable[[Target, Preview], None], links: Sequence[str] = ()
    ) -> None:
        def ready(previewed: tuple[Target, Preview]) -> None:
            if (seen := previewed[1]).photos:
                ask(*previewed)
            else:
                self._say_failed(refusals(seen), seen.refused)

        self._jobs.submit(partial(target.previewed, links), ready)

    def _ask(
        self,
        target: Target,
        seen: Preview,
        question: str,
        notes: str,
        verb: str,
        action: Callable[[], Action],
        field: QWidget | None = None,
    ) -> None:
        grid = ReviewGrid(self._workspace.thumbnails, Tiles(target.photos, target.rows))
        dialog = ReviewDialog(
            self._window, grid, question, f"{notes}\n{refusals(seen)}", verb, field
        )
        dialog.accepted.connect(lambda: self._jobs.act(partial(target.act, action())))
        present(dialog)

    def _list(self, suffix: str, target: Target) -> None:
        def write(file: Path, _: Progress) -> str:
            if suffix == ".csv":
                written = actions.write_csv(target.scored_paths(), file)
            else:
                written = actions.write_path_list(target.paths(), file)
            return f"Listed {counted(len(target.rows), 'file')} in {written.name}."

        def start(file: Path) -> None:
            self._jobs.submit(partial(write, file), self._toast.say)

        name = f"{self._workspace.search.name or 'photos'}{suffix}"
        choose_target(self._window, f"List {target}", name, start)

    def _show_earlier(self) -> None:
        self._earlier.clear()
        for action in actions.undoable_actions():
            when = time.strftime("%d %b, %H:%M", time.localtime(action.time)).lstrip("0")
            item = self._earlier.addAction(f"{literal(str(action))}\t{when}")
            item.triggered.connect(lambda _=False, it=action: self._jobs.undo(it.id, it.verb))
        if self._earlier.isEmpty():
            self._earlier.addAction("Nothing to undo").setEnabled(False)

    def _report(self, result: ActionResult, can_undo: bool) -> None:
        if result.failed:
            self._say_failed(result.summary(), result.failed)
        elif can_undo:
            self._toast.say(result.summary(), "Undo", self._workspace.history.undoer())
        elif result.done and result.verb in (Verb.COPY, Verb.LINK):
            folder = Path(os.path.commonpath([made.parent for _, made in result.done]))
            show = partial(actions.open_photo, folder)
            self._toast.say(result.summary(), "Open the folder", show, brief=not result.cancelled)
        else:
            self._toast.say(result.summary(), brief=not result.cancelled)

    def _say_failed(self, text: str, failed: list[tuple[Path, str]]) -> None:
        details = partial(show_problems, self._window, "Left as they were", text, failed)
        self._toast.say(text, "Details", details)
