"""Commands that copy, move, trash, list or tag files."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from goed_desktop import actions
from goed_desktop.actions import Report
from goed_desktop.arrays import Floats, Ints
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import stamp_of
from goed_desktop.models.workspace import Workspace
from goed_desktop.progress import Progress
from goed_desktop.text import counted
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.lists import show_problems
from goed_desktop.views.dialogs.simple import ask_text, choose_folder, choose_target, confirm
from goed_desktop.views.toast import Toast

Transfer = Callable[[list[Path], Path, Progress], Report]


@dataclass(frozen=True, eq=False)
class Target:
    """The files that an action is for, fixed at the moment that the user asked."""

    photos: Photos
    rows: Ints
    scores: Floats | None
    tiles: int | None
    """How many tiles were selected; None if none were."""

    def paths(self) -> list[Path]:
        return [self.photos.path(row) for row in self.rows.tolist()]

    def act(self, action: Callable[[list[Path], Progress], Report], progress: Progress) -> Report:
        """Leave alone any file that is no longer the photo that the user saw."""
        same, changed = [], []
        for path, shown in zip(self.paths(), self.photos.modified[self.rows].tolist(), strict=True):
            try:
                is_changed = abs(stamp_of(path.stat())[1] / 1e9 - shown) > 1e-5
            except OSError:
                is_changed = False  # The action says why.
            if is_changed:
                changed.append((path, "the file has changed since it was shown"))
            else:
                same.append(path)
        report = action(same, progress)
        return replace(report, failed=(*report.failed, *changed))

    def __str__(self) -> str:
        files = counted(len(self.rows), "file")
        if self.tiles is None:
            return f"all {files}" if len(self.rows) > 1 else files
        return (
            files if self.tiles == len(self.rows) else f"{files} in {counted(self.tiles, 'tile')}"
        )


class FileHandlers:
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Commands,
        toast: Toast,
        target: Callable[[], Target],
    ) -> None:
        self._window, self._workspace, self._jobs = window, workspace, workspace.files
        self._toast, self._target = toast, target
        commands.handle(
            {
                "copy_to": partial(self._transfer, "Copy", actions.copy_photos),
                "link_to": partial(self._transfer, "Link", actions.link_photos),
                "move_to": partial(self._transfer, "Move", actions.move_photos),
                "export_csv": partial(self._export, ".csv"),
                "export_list": partial(self._export, ".txt"),
                "keyword": self._write_keyword,
                "trash": self._trash,
            }
        )
        self._jobs.finished.connect(self._report)

    def _transfer(self, verb: str, transfer: Transfer) -> None:
        target, store = self._target(), self._workspace.store

        def start(folder: Path) -> None:
            self._jobs.run(
                partial(target.act, lambda paths, progress: transfer(paths, folder, progress)),
                undoable=verb == "Move",
            )
            store.prefer("export folder", str(folder.parent))

        choose_folder(
            self._window,
            f"{verb} {target} to…",
            store.preference("export folder", str(Path.home())),
            start,
        )

    def _export(self, suffix: str) -> None:
        target = self._target()

        def write(file: Path, _: Progress) -> str:
            if suffix == ".csv":
                scores = (
                    [None] * len(target.rows)
                    if target.scores is None
                    else target.scores[target.rows].tolist()
                )
                written = actions.write_csv(zip(target.paths(), scores, strict=True), file)
            else:
                written = actions.write_path_list(target.paths(), file)
            return f"Listed {counted(len(target.rows), 'file')} in {written.name}."

        name = f"{self._workspace.search.name or 'photos'}{suffix}"
        choose_target(
            self._window, f"List {target}", name, lambda file: self._jobs.run(partial(write, file))
        )

    def _write_keyword(self) -> None:
        target, search = self._target(), self._workspace.search
        detail = (
            "It goes into an .xmp file beside each photo, which digiKam and darktable read. "
            "The photos, and what those files already hold, are not changed."
        )

        def start(keyword: str) -> None:
            self._jobs.run(
                partial(
                    target.act,
                    lambda paths, progress: actions.write_keyword(paths, keyword, progress),
                )
            )

        ask_text(
            self._window,
            f"Keyword for {target}",
            detail,
            search.name or search.query.text,
            "Write",
            start,
        )

    def _trash(self) -> None:
        target = self._target()
        start = partial(self._jobs.run, partial(target.act, actions.trash_photos))
        detail = "You can get them back from your system's trash."
        confirm(self._window, f"Move {target} to the trash?", detail, "Move to Trash", start)

    def _report(self, report: Report, undoable: bool) -> None:
        if report.failed:
            note = f"{report.summary()} These were left as they were."
            self._toast.say(
                report.summary(),
                "Details",
                partial(show_problems, self._window, "Not done", note, report.failed),
            )
        elif undoable:
            self._toast.say(report.summary(), "Undo", self._workspace.history.undoer())
        else:
            self._toast.say(report.summary(), brief=not report.cancelled)
