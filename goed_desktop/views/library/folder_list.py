"""Where photos can be browsed: all of them, by place, and by folder."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from goed_desktop.actions import open_photo
from goed_desktop.base.text import printable
from goed_desktop.models.search.snapshot import Folder
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.places import Place, countries_of
from goed_desktop.views.commands import Handlers
from goed_desktop.views.dialogs.preferences import confirm_forgetting
from goed_desktop.views.name_list import NameList

_MOST_OPENED = 300


class _At(NamedTuple):
    """The key of a place or, with no label, of the item that holds them all."""

    label: str | None = None


class _Wrapped(QStyledItemDelegate):
    """Gives a long name up to three lines. Qt wraps it, but does not make the room."""

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        tree, size = cast(QTreeWidget, self.parent()), super().sizeHint(option, index)
        metrics, name = option.fontMetrics, index.data()
        room, above = tree.columnWidth(0) - tree.indentation(), index.parent()
        while above.isValid():
            room, above = room - tree.indentation(), above.parent()
        room -= size.width() - metrics.horizontalAdvance(name)
        wrapped = metrics.boundingRect(0, 0, max(1, room), 0, Qt.TextFlag.TextWordWrap, name)
        more = min(wrapped.height() - metrics.height(), 2 * metrics.lineSpacing())
        return size + QSize(0, more)


class FolderList(NameList):
    """Keys are paths, places, and None for all photos. An item gets its own when it is opened."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Folders and places")
        self._library, self._search = workspace.library, workspace.search
        self._results, self._worker = workspace.results, Worker(workspace)
        self._tree: Sequence[Folder] = ()
        self._countries: Sequence[Place] | None = None
        self._children: dict[object, Sequence[Folder | Place]] = {}
        self._items: dict[object, QTreeWidgetItem] = {}
        self._open: dict[object, bool] = {}
        self.setWordWrap(True)
        self.setUniformRowHeights(False)
        self.setItemDelegateForColumn(0, _Wrapped(self))
        self.header().sectionResized.connect(lambda: self.scheduleDelayedItemsLayout())
        self.itemExpanded.connect(self._expanded)
        self.itemCollapsed.connect(lambda item: self._open.update({self.key_of(item): False}))
        for signal in (self.currentItemChanged, self.itemClicked, self.itemActivated):
            signal.connect(self._choose)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(self._open_places)
        self._library.opened.connect(self._show_library)
        self._library.changed.connect(self._show_library)
        self._search.changed.connect(self._show_current)
        self._results.changed.connect(self._show_current)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if not item or (key := self.key_of(item)) == _At():
            return
        if self._results.is_gallery:  # A folder is another place to be, not a part of it.
            self._search.clear()
        if isinstance(key, _At):
            self._search.narrow(folder=None, place=key.label)
        else:  # A place that was typed stays, but one from this list gives way.
            place = self._search.query.scope.place
            self._search.narrow(folder=key, place=None if _At(place) in self._items else place)

    def _open_places(self, item: QTreeWidgetItem) -> None:
        if self.key_of(item) == _At():
            item.setExpanded(True)

    def _menu_of(self, key: str | _At, name: str) -> list[Handlers]:
        if isinstance(key, _At):
            return []
        menu = {"Show in File Manager": partial(open_photo, Path(key))}
        if key in self._library.folders:
            forget = partial(confirm_forgetting, self.window(), self._library.forget, key)
            return [menu | {f"Forget {name}…": forget}]
        return [menu | {f"Leave {name} Out": partial(self._library.exclude, key)}]

    def _show_library(self) -> None:
        if (tree := self._library.tree) is not self._tree:
            self._tree = tree
            self._fill()
            self._count_places()

    def _count_places(self) -> None:
        """Only while they are open: it loads every term, and the gazetteer."""

        def counted(countries: Sequence[Place]) -> None:
            if countries != self._countries:
                self._countries = countries
                self._fill()

        if self._open.get(_At()):
            photos = self._library.inventory.photos
            self._worker.submit(lambda _: countries_of(photos), counted)

    def _fill(self) -> None:
        position, total = self.verticalScrollBar().value(), sum(each.photos for each in self._tree)
        current = self.key_of(item) if (item := self.currentItem()) else None
        with QSignalBlocker(self):
            self.clear()
            self._keys, self._items, self._children = [], {}, {}
            root, hint = self.invisibleRootItem(), "By country and town"
            self._put(root, self._item(None, "photo", "All photos", f"{total:,}", "Every folder"))
            places = self._item(_At(), "place", "Places", "", hint)
            places.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            self._put(root, places, self._countries or ())
            if self._countries is not None and not self._countries:
                places.addChild(self._item(_At(), "", "None known", "", "No photo has a place"))
                places.setExpanded(self._open[_At()])
            self._add(root, self._tree)
            if current == _At():
                self.setCurrentItem(places)
        if current != _At():
            self._show_current()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def _show_current(self) -> None:
        scope = self._search.query.scope
        is_at = scope.place and not scope.folder and _At(scope.place) in self._items
        if item := self._items.get(_At(scope.place) if is_at else scope.folder):
            with QSignalBlocker(self):
                self.setCurrentItem(item)
                item.setSelected(not self._results.is_gallery)

    def _add(self, parent: QTreeWidgetItem, entries: Sequence[Folder | Place]) -> None:
        """Only the library's own folders have an icon, which leaves the names below more room."""
        is_root = parent is self.invisibleRootItem()
        for each in entries:
            figure = f"{each.photos:,}"
            if isinstance(each, Place):
                item = self._item(_At(each.label), "", each.name, figure, each.label)
                self._put(parent, item, each.towns)
                continue
            name, symbol = os.path.basename(each.path) or each.path, "folder" * is_root
            symbol, figure = ("offline", "offline") if each.offline else (symbol, figure)
            item = self._item(each.path, symbol, name, figure, printable(each.path))
            self._open.setdefault(each.path, is_root and len(each.children) <= _MOST_OPENED)
            self._put(parent, item, each.children)

    def _put(
        self, parent: QTreeWidgetItem, item: QTreeWidgetItem, inside: Sequence[Folder | Place] = ()
    ) -> None:
        key = self.key_of(item)
        self._items[key], self._children[key] = item, inside
        parent.addChild(item)
        if inside:
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        if self._open.get(key):
            self._add(item, inside)
            item.setExpanded(True)

    def _expanded(self, item: QTreeWidgetItem) -> None:
        self._open[key := self.key_of(item)] = True
        if not item.childCount():
            self._add(item, self._children[key])
        if key == _At():
            self._count_places()
