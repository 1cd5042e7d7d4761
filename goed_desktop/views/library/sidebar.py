"""The folders, and the saved and recent searches."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QTreeWidgetItem

from goed_desktop.actions import open_photo
from goed_desktop.base.text import printable
from goed_desktop.models.search.snapshot import Folder
from goed_desktop.models.workspace import Workspace
from goed_desktop.views.commands import Commands, Handlers
from goed_desktop.views.dialogs.preferences import confirm_forgetting
from goed_desktop.views.name_list import NameList
from goed_desktop.views.search.search_list import SearchList
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import (
    STRETCH,
    action_button,
    column,
    label,
    row,
)


class FolderList(NameList):
    """Keys are paths, and None for all photos. A folder gets its items when it is opened."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Folders")
        self._library, self._search = workspace.library, workspace.search
        self._tree: Sequence[Folder] = ()
        self._folders: dict[object, Folder] = {}
        self._items: dict[object, QTreeWidgetItem] = {}
        self._open: dict[object, bool] = {}
        self.itemExpanded.connect(self._expanded)
        self.itemCollapsed.connect(lambda item: self._open.update({self.key_of(item): False}))
        self._results = workspace.results
        for signal in (self.currentItemChanged, self.itemClicked, self.itemActivated):
            signal.connect(self._choose)
        self._library.opened.connect(self._show_tree)
        self._library.changed.connect(self._show_tree)
        self._search.changed.connect(self._show_current)
        self._results.changed.connect(self._show_current)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            if self._results.is_gallery:  # A folder is another place to be, not a part of it.
                self._search.clear()
            self._search.narrow(folder=self.key_of(item))

    def _menu_of(self, key: str, name: str) -> list[Handlers]:
        menu = {"Show in File Manager": partial(open_photo, Path(key))}
        if key in self._library.folders:
            forget = partial(confirm_forgetting, self.window(), self._library.forget, key)
            return [menu | {f"Forget {name}…": forget}]
        return [menu | {f"Leave {name} Out": partial(self._library.exclude, key)}]

    def _show_tree(self) -> None:
        if (tree := self._library.tree) is self._tree:
            return
        self._tree, position = tree, self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self._keys, self._items, self._folders = [], {}, {}
            total = f"{sum(root.photos for root in tree):,}"
            self._items[None] = self._item(None, "photo", "All photos", total, "Every folder")
            self.addTopLevelItem(self._items[None])
            self._add(self.invisibleRootItem(), tree, is_open=True)
        self._show_current()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def _show_current(self) -> None:
        if (folder := self._search.query.scope.folder) in self._items:
            with QSignalBlocker(self):
                self.setCurrentItem(self._items[folder])
                self._items[folder].setSelected(not self._results.is_gallery)

    def _add(self, parent: QTreeWidgetItem, folders: Sequence[Folder], *, is_open: bool) -> None:
        for folder in folders:
            path, name = folder.path, os.path.basename(folder.path) or folder.path
            symbol, figure = (
                ("offline", "offline") if folder.offline else ("folder", f"{folder.photos:,}")
            )
            item = self._items[path] = self._item(path, symbol, name, figure, printable(path))
            self._folders[path] = folder
            parent.addChild(item)
            if folder.children:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
                if self._open.get(path, is_open and len(folder.children) <= 300):
                    self._expanded(item)
                    item.setExpanded(True)

    def _expanded(self, item: QTreeWidgetItem) -> None:
        self._open[self.key_of(item)] = True
        if not item.childCount():
            self._add(item, self._folders[self.key_of(item)].children, is_open=False)


class Sidebar(QFrame):
    """The folders above the searches."""

    def __init__(self, workspace: Workspace, commands: Commands, toast: Toast) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.folders, self.searches = FolderList(workspace), SearchList(workspace, commands, toast)
        add = action_button(commands["add_folder"], "", "quiet", "add")
        sort = action_button(commands["sort_into_albums"], "", "quiet", "add")
        layout = column(
            row(label("Folders", "section"), STRETCH, add, margins=(12, 6, 6, 0)),
            self.folders,
            row(label("Albums and searches", "section"), STRETCH, sort, margins=(12, 6, 6, 0)),
            row(self.searches.hint, margins=(12, 0, 6, 0)),
            self.searches,
            gap=2,
        )
        layout.setStretchFactor(self.folders, 3)
        layout.setStretchFactor(self.searches, 5)
        self.setLayout(layout)
        self.setMinimumWidth(170)
        self.searches.show_entries()
