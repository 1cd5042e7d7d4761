"""The grid, with faces enlarged in place of whole photos."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QKeyEvent,
    QKeySequence,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QShowEvent,
)

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UserError
from goed_desktop.base.text import printable
from goed_desktop.models.people.sheets import Sheet
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.people.roster import Person
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Sample
from goed_desktop.views.commands import Commands
from goed_desktop.views.grid.painting import STACK
from goed_desktop.views.grid.photo_grid import MOST_MARKS_AT_ONCE, PhotoGrid

_COMMANDS = "view", "yes", "no", "unsure", "unmark", "select_all", "toggle_selected"
_QUARTERS = {
    1: [(0, 0, 2, 2)],
    2: [(0, 0, 1, 2), (1, 0, 1, 2)],
    3: [(0, 0, 1, 2), (1, 0, 1, 1), (1, 1, 1, 1)],
    4: [(0, 0, 1, 1), (1, 0, 1, 1), (0, 1, 1, 1), (1, 1, 1, 1)],
}
"""Where so many faces lie on a tile: left, top, width and height, in halves."""


class FaceGrid(PhotoGrid):
    """Its answers are about faces and a person, never about the open search."""

    answered = Signal(object, object)
    """Some tiles, and their `Answer` or None."""
    clicked_through = Signal()
    """It has taken the focus from the second half of a double click on the page before."""

    def __init__(
        self, workspace: Workspace, commands: Commands, name: str, *, asks: bool = False
    ) -> None:
        super().__init__(workspace.thumbnails, name, self._answer_in_viewer, asks=asks)
        self._portraits, self.is_square = workspace.people.portraits, True
        self._was_pressed = False
        self.sheet: Sheet | None = None
        self.person: Person | None = None
        """Whom the answers are about, as they are now."""
        self.keys: dict[str, Callable[[], object]] = {}
        self.hints[STACK] = "Several faces. Click to answer them one by one (S)"
        self.addActions([commands[each] for each in _COMMANDS])
        self.view_wanted.connect(self.view_photo)
        self.marked.connect(self._marked_in_viewer)
        self._view = commands["view"].trigger
        self._portraits.loaded.connect(self.redraw)

    def show_sheet(self, sheet: Sheet | None, *, from_top: bool = False) -> None:
        """The same faces stay selected."""
        old, before, self.sheet = self.sheet, self.selection, sheet
        self._adopt(sheet.tiles if sheet else Tiles(), from_top=from_top)
        if old and sheet and not from_top:
            self.selection.current = min(before.current, len(sheet) - 1)
            self.select(np.isin(sheet.keys, old.keys[before.mask]))

    def view_photo(self) -> None:
        self._view()

    def caption_of(self, tile: int) -> tuple[str, str]:
        """A title and a count, for the foot of a tile."""
        return "", ""

    def answer_at(self, tile: int) -> Answer | None:
        return self.sheet.answer_at(tile, self.person) if self.sheet else None

    def name_of(self, tile: int) -> str:
        return f"Face in {super().name_of(tile)}"

    def picture(self, tile: int, size: QSize, radius: float) -> QImage | None:
        faces = self.sheet.shown(tile) if self.sheet else []
        made, half = QImage(size, QImage.Format.Format_ARGB32_Premultiplied), size.toSizeF() / 2
        made.fill(0)
        with QPainter(made) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(128, 128, 128))
            painter.drawRoundedRect(made.rect(), radius, radius)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            for face, (x, y, across, down) in zip(faces, _QUARTERS[len(faces)], strict=True):
                place = QRectF(x * half.width(), y * half.height(), 0, 0)
                place.setSize(QSizeF(across * half.width(), down * half.height()))
                image = self._portraits.image(face, round(place.height()))
                if len(faces) == 1 and (image is None or image.isNull()):
                    return image
                if image is not None:
                    fitting = Qt.AspectRatioMode.KeepAspectRatio
                    part = QRectF(QPointF(), place.size().scaled(image.size().toSizeF(), fitting))
                    part.moveCenter(QRectF(image.rect()).center())
                    painter.drawImage(place, image, part)
            painter.scale(ratio := self.devicePixelRatioF(), ratio)
            painter.setFont(self.font())
            _paint_caption(painter, size / ratio, *self.caption_of(tile))
        return made

    def mark(self, tiles: Ints, answer: Answer | None, *, toggle: bool = True) -> None:
        if len(tiles) > MOST_MARKS_AT_ONCE:
            raise UserError(f"Up to {MOST_MARKS_AT_ONCE:,} faces can be marked at once")
        if len(tiles):
            is_repeat = toggle and all(self.answer_at(tile) == answer for tile in tiles)
            self.answered.emit(tiles, None if is_repeat else answer)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(_name_of(event) in self.keys)  # Ahead of the window's commands.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (name := _name_of(event)) in self.keys and not event.isAutoRepeat():
            self.keys[name]()
        elif name == "Esc" and len(self.selection):
            self.select(slice(0))
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._was_pressed = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._was_pressed = True
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._was_pressed:
            super().mouseDoubleClickEvent(event)
        else:
            self.clicked_through.emit()

    def _stack_badge(self, tile: int) -> str | None:
        count = self.sheet.faces_in(tile) if self.sheet else 1
        return str(min(count, 999)) if count > 1 else None

    def _press_button(self, tile: int, spot: str) -> None:
        if spot == STACK:
            self.stack_toggled.emit(tile)
        else:
            super()._press_button(tile, spot)

    def _is_current(self, hash: int) -> bool:
        return bool(len(self.tiles)) and self.tiles.hash(self.selection.current) == hash

    def _answer_in_viewer(self, hash: int) -> Answer | None:
        return self.answer_at(self.selection.current) if self._is_current(hash) else None

    def _marked_in_viewer(self, samples: list[Sample], answer: Answer | None) -> None:
        """A click on a thing in the photo says nothing of the face."""
        if samples[0].box is None and self._is_current(samples[0].hash):
            self.answered.emit(np.array([self.selection.current]), answer)


def _name_of(key: QKeyEvent) -> str:
    return QKeySequence(key.keyCombination()).toString().replace("Num+Enter", "Return")


def _paint_caption(painter: QPainter, tile: QSize, title: str, count: str) -> None:
    if not title:
        return
    height, font = 2 * painter.fontMetrics().height() + 8, painter.font()
    foot = QRect(0, tile.height() - height, tile.width() + 1, height + 1)
    shade = QLinearGradient(foot.topLeft(), foot.bottomLeft())
    for place, alpha in ((0, 0), (0.45, 150), (1, 205)):
        shade.setColorAt(place, QColor(0, 0, 0, alpha))
    painter.fillRect(foot, shade)
    line, bottom = foot.adjusted(8, 0, -9, -7), Qt.AlignmentFlag.AlignBottom
    painter.setPen(QColor("white"))
    painter.drawText(line, bottom | Qt.AlignmentFlag.AlignRight, count)
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    room = line.width() - painter.fontMetrics().horizontalAdvance(count) - 6
    fitting = painter.fontMetrics().elidedText(printable(title), Qt.TextElideMode.ElideRight, room)
    painter.drawText(line, bottom, fitting)
