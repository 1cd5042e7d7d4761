"""Commands about the library's folders."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QStandardPaths, Qt
from PySide6.QtWidgets import QMenu, QWidget

from goed_desktop.actions import open_photo
from goed_desktop.models.workspace import Workspace
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.lists import show_problems
from goed_desktop.views.dialogs.preferences import confirm_forgetting
from goed_desktop.views.dialogs.simple import choose_folder
from goed_desktop.views.sidebar import FolderList
from goed_desktop.views.widgets import literal


class FolderHandlers:
    def __init__(
        self, window: QWidget, workspace: Workspace, commands: Commands, tree: FolderList
    ) -> None:
        self._window, self._workspace, self._library = window, workspace, workspace.library
        library, search = workspace.library, workspace.search
        pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        choose = partial(choose_folder, window, "Choose a Photo Folder", pictures)
        commands.handle(
            {
                "open_folder": lambda: choose(lambda folder: workspace.open([str(folder)])),
                "add_folder": lambda: choose(lambda folder: library.add([str(folder)])),
                "rescan": library.rescan,
                "pause": lambda: library.set_paused(not library.paused),
                "skipped": self._show_skipped,
            }
        )
        self._recent = QMenu("Open Recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        commands.menus["&File"].insertMenu(commands["rescan"], self._recent)
        tree.chosen.connect(lambda folder: search.narrow(folder=folder))
        tree.menu_wanted.connect(self._show_menu)
        for signal in (library.opened, library.changed):
            signal.connect(lambda: tree.show_tree(library.tree))
        search.changed.connect(lambda: tree.show_current(search.query.scope.folder))
        tree.show_current(search.query.scope.folder)

    def _list_recent(self) -> None:
        self._recent.clear()
        for folders in self._library.recent:
            self._recent.addAction(
                literal(", ".join(folders)), partial(self._workspace.open, folders)
            )
        if self._recent.isEmpty():
            self._recent.addAction("None").setEnabled(False)

    def _show_skipped(self) -> None:
        files = [(each.path, each.reason) for each in self._library.inventory.skipped]
        note = "These could not be read. Each is tried again when it changes."
        show_problems(self._window, "Skipped files", note, files)

    def _show_menu(self, folder: str | None, point: QPoint) -> None:
        if folder is None:
            return
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show in File Manager", partial(open_photo, Path(folder)))
        if folder in self._library.folders:
            menu.addAction(
                "Forget This Folder…",
                partial(confirm_forgetting, self._window, self._library.forget, folder),
            )
        else:
            menu.addAction("Leave This Folder Out", partial(self._library.exclude, folder))
        menu.popup(point)
