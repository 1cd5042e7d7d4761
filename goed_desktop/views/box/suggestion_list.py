"""The list that drops from the search box."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from goed_desktop.base.text import printable
from goed_desktop.search.box.offers import Suggestion
from goed_desktop.views.icons import icon
from goed_desktop.views.theme import colours

_SYMBOLS = {
    "Place": "place",
    "Date": "date",
    "Person": "person",
    "Keyword": "tag",
    "Camera": "camera",
    "Folder": "folder",
    "File": "photo",
    "Mentions": "quote",
    "Written in the photo": "quote",
    "Saved search": "saved",
}


class SuggestionList(QTreeWidget):
    """It lies over the window and never takes the focus, so typing and shortcuts go on."""

    picked = Signal(object)

    def __init__(self, box: QWidget) -> None:
        super().__init__(box, columnCount=3)
        self.setObjectName("suggestions")
        self.setRootIsDecorated(False)
        self._box = box
        self.offers: list[Suggestion] = []
        self.setAccessibleName("Suggestions")
        self.setHeaderHidden(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(lambda index: self.picked.emit(self.offers[index.row()]))
        self.hide()

    @property
    def current(self) -> Suggestion | None:
        chosen = self.selectedIndexes() if self.isVisible() else []
        return self.offers[chosen[0].row()] if chosen else None

    def offer(self, offers: list[Suggestion]) -> None:
        self.offers = offers
        self.clear()
        for offer in offers:
            item = QTreeWidgetItem(self, [printable(offer.label), offer.kind, offer.amount])
            item.setIcon(0, icon(_SYMBOLS[offer.kind]))
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for column in (1, 2):
                item.setForeground(column, QColor(colours().faint))
        if offers:
            box, window = self._box, self._box.window()
            if self.parent() is not window:
                self.setParent(window)
            self.ensurePolished()
            self.move(box.mapTo(window, QPoint(0, box.height() + 3)))
            height = sum(map(self.sizeHintForRow, range(len(offers)))) + 2 * self.frameWidth()
            self.resize(min(max(box.width(), 460), window.width() - self.x() - 8), height)
            self.raise_()
        self.setVisible(bool(offers))

    def step(self, by: int) -> None:
        """Going past either end leaves none chosen, so that Enter takes the text as typed."""
        here = self.offers.index(self.current) if self.current else len(self.offers)
        self.clearSelection()
        if item := self.topLevelItem((here + by) % (len(self.offers) + 1)):
            self.setCurrentItem(item)
            item.setSelected(True)
            self._box.setAccessibleDescription(", ".join(map(item.text, range(3))))
