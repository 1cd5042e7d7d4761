"""The folders, and the saved and recent searches."""

import os
from collections.abc import Sequence

from PySide6.QtCore import QDateTime, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from goed_desktop.models.survey import Folder
from goed_desktop.storage.store import Entry
from goed_desktop.text import printable
from goed_desktop.views.commands import Commands
from goed_desktop.views.icons import icon
from goed_desktop.views.theme import colours
from goed_desktop.views.widgets import STRETCH, action_button, column, label, row, tooltip

_KEY = Qt.ItemDataRole.UserRole


class _List(QTreeWidget):
    """Names with a figure on the right. Each item has a key, which the signals carry."""

    chosen = Signal(object)
    menu_wanted = Signal(object, QPoint)

    def __init__(self, name: str) -> None:
        super().__init__(columnCount=2)
        self._keys: list[object] = []
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 66)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)

    def key_of(self, item: QTreeWidgetItem) -> object:
        return self._keys[item.data(0, _KEY)]  # Kept here, as Qt would mangle an odd file name.

    def _item(self, key: object, symbol: str, name: str, figure: str, hint: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem([printable(name), figure])
        item.setData(0, _KEY, len(self._keys))
        self._keys.append(key)
        item.setIcon(0, icon(symbol))
        item.setToolTip(0, tooltip(hint))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, QColor(colours().faint))
        return item

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.chosen.emit(self.key_of(item))

    def _ask_for_menu(self, point: QPoint) -> None:
        if item := self.itemAt(point):
            self.menu_wanted.emit(self.key_of(item), self.viewport().mapToGlobal(point))


class FolderList(_List):
    """Keys are paths, and None for all photos. A folder gets its items when it is opened."""

    def __init__(self) -> None:
        super().__init__("Folders")
        self._tree: Sequence[Folder] = ()
        self._folders: dict[object, Folder] = {}
        self._items: dict[object, QTreeWidgetItem] = {}
        self._open: dict[object, bool] = {}
        self._current: str | None = None
        self.itemExpanded.connect(self._expanded)
        self.itemCollapsed.connect(lambda item: self._open.update({self.key_of(item): False}))
        self.currentItemChanged.connect(self._choose)

    def show_tree(self, tree: Sequence[Folder]) -> None:
        if tree is self._tree:
            return
        self._tree, position = tree, self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self._keys, self._items, self._folders = [], {}, {}
            total = f"{sum(root.photos for root in tree):,}"
            self._items[None] = self._item(None, "photo", "All photos", total, "Every folder")
            self.addTopLevelItem(self._items[None])
            self._add(self.invisibleRootItem(), tree, is_open=True)
        self.show_current(self._current)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def show_current(self, folder: str | None) -> None:
        self._current = folder
        if folder in self._items:
            with QSignalBlocker(self):
                self.setCurrentItem(self._items[folder])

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


class SearchList(_List):
    """Keys are the searches' ids."""

    rename_wanted = Signal(object)
    delete_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__("Searches")
        self.setRootIsDecorated(False)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(self._choose)
        for key, wanted in (("F2", self.rename_wanted), ("Delete", self.delete_wanted)):
            shortcut = QShortcut(QKeySequence(key), self, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(
                lambda wanted=wanted: (
                    (item := self.currentItem()) and wanted.emit(self.key_of(item))
                )
            )

    def show_entries(
        self, entries: Sequence[Entry], new: dict[int, int], opened: int | None
    ) -> None:
        self.clear()
        self._keys = []
        saved = sorted(
            (each for each in entries if each.name), key=lambda each: str(each.name).casefold()
        )
        for entry in (*saved, *(each for each in entries if not each.name)):
            when = QDateTime.fromSecsSinceEpoch(int(entry.changed)).toString("d MMM, HH:mm")
            like = entry.example.name and f"Like {entry.example.name}"
            name = entry.name or entry.text[:100] or like or when
            figure = f"{new[entry.id]:,} new" if new.get(entry.id) else ""
            hint = f"{name}\n{'Saved' if entry.name else 'Recent'} search, last changed {when}"
            item = self._item(entry.id, "saved" if entry.name else "recent", name, figure, hint)
            item.setForeground(1, QColor(colours().accent))
            self.addTopLevelItem(item)
            if entry.id == opened:
                self.setCurrentItem(item)


class Sidebar(QFrame):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.folders, self.searches = FolderList(), SearchList()
        self.no_searches = label("Your searches will be kept here.", "hint", wrap=True)
        add = action_button(commands["add_folder"], "", "quiet", "add")
        layout = column(
            row(label("Folders", "section"), STRETCH, add, margins=(12, 6, 6, 0)),
            self.folders,
            column(label("Searches", "section"), self.no_searches, margins=(12, 10, 6, 2)),
            self.searches,
            gap=2,
        )
        layout.setStretchFactor(self.folders, 2)
        layout.setStretchFactor(self.searches, 1)
        self.setLayout(layout)
        self.setMinimumWidth(170)
