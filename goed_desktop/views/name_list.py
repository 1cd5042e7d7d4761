"""The kind of list that the sidebar has two of."""

from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPalette, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from goed_desktop.base.text import printable, shortened
from goed_desktop.views.commands import Handlers
from goed_desktop.views.icons import icon
from goed_desktop.views.theme import colours
from goed_desktop.views.widgets import (
    literal,
    popup,
    tooltip,
)

_KEY = Qt.ItemDataRole.UserRole


class _Figures(QStyledItemDelegate):
    """Faint in the theme of the moment."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        option.palette.setColor(QPalette.ColorRole.Text, QColor(colours().faint))
        super().initStyleOption(option, index)


class NameList(QTreeWidget):
    """Names with a figure on the right. Each item has a key."""

    def __init__(self, name: str) -> None:
        super().__init__(columnCount=2)
        self._keys: list[Any] = []
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setItemDelegateForColumn(1, _Figures(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)

    def key_of(self, item: QTreeWidgetItem) -> Any:
        return self._keys[item.data(0, _KEY)]  # Kept here, as Qt would mangle an odd file name.

    def show_menu_of(self, key: Any, title: str, point: QPoint) -> None:
        name = literal(f"“{shortened(title, 24)}”")
        if groups := self._menu_of(key, name):
            popup(self.window(), point, *groups)

    def drawRow(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().drawRow(painter, option, index)
        if (item := self._ringed()) and item is self.itemFromIndex(index):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().accent), 2))
            ring = self.visualItemRect(item).adjusted(0, 1, 0, -1)
            painter.drawRoundedRect(2, ring.top(), self.viewport().width() - 4, ring.height(), 6, 6)
            painter.restore()

    def _ringed(self) -> QTreeWidgetItem | None:
        return self.currentItem() if self.hasFocus() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:  # Opening a menu must not change a search.
            super().mousePressEvent(event)

    def _item(self, key: object, symbol: str, name: str, figure: str, hint: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem([printable(name), figure])
        item.setData(0, _KEY, len(self._keys))
        self._keys.append(key)
        if symbol:
            item.setIcon(0, icon(symbol))
        item.setToolTip(0, tooltip(hint))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _menu_of(self, key: Any, name: str) -> list[Handlers]:
        raise NotImplementedError

    def _show_menu(self, point: QPoint) -> None:
        if (item := self.itemAt(point)) and (key := self.key_of(item)) is not None:
            self.show_menu_of(key, item.text(0), self.viewport().mapToGlobal(point))
