"""The chips at the start of the search box."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from goed_desktop.base.text import printable, shortened
from goed_desktop.search.box.albums import FAVOURITES
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.views.widgets import button, empty, literal, row

_SYMBOLS = {
    Kind.TAG: "tag",
    Kind.PERSON: "person",
    Kind.MENTIONS: "quote",
    Kind.WRITTEN: "quote",
    Kind.FOLDER: "folder",
    Kind.PLACE: "place",
    Kind.DATES: "date",
    Kind.YEARLY: "date",
    Kind.CAMERA: "camera",
    Kind.STARS: "star",
    Kind.SECONDS: "play",
}
_BESIDE_TEXT = 56


class ChipRow(QWidget):
    """A click on a chip offers what can be done with it, and its cross removes it."""

    removed = Signal(object)
    turned_to_words = Signal(object)
    seeded = Signal(object)
    negated = Signal(object)

    def __init__(self, box: QWidget, is_person: Callable[[Chip], bool]) -> None:
        super().__init__(box)
        self._is_person = is_person
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._row = row(gap=3)
        self.setLayout(self._row)

    def show_chips(self, chips: list[Chip], width: int, *, selected: bool) -> None:
        """In no more than `width`, of which short chips leave more to the long ones."""
        empty(self._row)
        needs = sorted(self.fontMetrics().horizontalAdvance(chip.words) + 2 for chip in chips)
        left, share = width - _BESIDE_TEXT * len(chips), 0
        for done, need in enumerate(needs):
            left -= (share := min(need, left // (len(chips) - done)))
        for chip in chips:
            self._row.addWidget(made := self._chip(chip, share, selected))
            made.show()
        self.resize(self._row.sizeHint())

    def _chip(self, chip: Chip, width: int, selected: bool) -> QFrame:
        text = self.fontMetrics().elidedText(
            printable(chip.words), Qt.TextElideMode.ElideRight, width
        )
        symbol = "play" if chip == (Kind.ONLY, "videos") else _SYMBOLS.get(chip.subject, "photo")
        symbol = "person" if self._is_person(chip.leaves[0]) else symbol
        symbol = "heart" if chip.subject is Kind.ALBUM and chip.words == FAVOURITES else symbol
        symbol = "avoid" if chip.kind is Kind.NOT else symbol
        body = button(text, menu := QMenu(), symbol=symbol, name=chip.label)
        menu.setParent(body, menu.windowFlags())
        words = literal(shortened(chip.words, 40))
        menu.addAction(f"Search for “{words}” as Words", partial(self.turned_to_words.emit, chip))
        if chip.kind is Kind.TAG:
            menu.addAction(f"More Like My Photos Tagged {words}", partial(self.seeded.emit, chip))
        flip = "Include These Only" if chip.kind is Kind.NOT else "Leave These Out"
        menu.addAction(flip, partial(self.negated.emit, chip))
        remove = partial(self.removed.emit, chip)
        menu.addAction("Remove", remove)
        cross = button("", remove, symbol="no", name=f"Remove the filter {chip.label}")
        cross.setIconSize(QSize(12, 12))
        frame = QFrame()
        frame.setObjectName("chip")
        frame.setProperty("selected", selected)
        frame.setLayout(row(body, cross, gap=0))
        return frame
