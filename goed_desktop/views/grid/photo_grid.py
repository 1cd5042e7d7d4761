"""The part of the grid that listens: pointer, keys and screen readers."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from goed_desktop.arrays import Ints, Mask
from goed_desktop.base.errors import UserError
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.search.query.query import Answer
from goed_desktop.views.grid.painting import ANSWERS, HEART, SIMILAR, STACK
from goed_desktop.views.grid.tile_view import AnswerOf, TileView
from goed_desktop.views.widgets import tooltip

MOST_MARKS_AT_ONCE = 5000
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_DIGITS = tuple("1234567890")
_HINTS = {
    "yes": "Yes (Y)",
    "no": "No (N)",
    "unsure": "Not sure (U)",
    SIMILAR: "Find more like this (F)",
    HEART: "Favourite (.)",
    STACK: "Show or hide this photo’s copies and near-identical shots (S)",
}


class PhotoGrid(TileView):
    """In a grid of questions a click says yes; in any other it selects."""

    marked = Signal(object, object)
    """A list of samples, and their `Answer` or None."""
    view_wanted = Signal()
    similar_wanted = Signal()
    drag_started = Signal()
    menu_wanted = Signal(QPoint)
    """These four are about the selection."""
    part_clicked = Signal(int, float, float)
    """A tile, and shares of its photo's width and height."""
    stack_toggled = Signal(int)
    favoured = Signal(object)
    """The samples whose heart was clicked."""
    line_moved = Signal(int)
    """How many tiles the user wants above the line."""
    hovered = Signal(object)
    """The tile under the pointer, or None."""
    pointed_at = Signal(bool)
    """Whether the pointer is anywhere over the grid."""

    def __init__(
        self, thumbnails: Thumbnails, name: str, answer_of: AnswerOf, *, asks: bool = False
    ) -> None:
        super().__init__(thumbnails, name, answer_of, asks=asks)
        self.note_of: Callable[[int], str] = lambda tile: ""
        """More lines for a tile's tooltip."""
        self.hints = dict(_HINTS)
        self._press: QPoint | None = None
        self._hovered: int | None = None
        self._column = -1, 0
        """The tile that Up or Down last led to, and how far across they began."""
        self.viewport().setMouseTracking(True)

    def chosen_tiles(self) -> Ints:
        """The selection, or else the tile that has the keyboard."""
        if len(self.selection) or not (len(self.tiles) and (self.asks or self._keyboard_in_use)):
            return np.flatnonzero(self.selection.mask)
        return np.array([self.selection.current])

    def mark(self, tiles: Ints, answer: Answer | None, *, toggle: bool = True) -> None:
        """Give an answer or, with `toggle`, take it back if all of these tiles have it."""
        rows = self.tiles.rows_in(tiles)
        if len(rows) > MOST_MARKS_AT_ONCE:
            raise UserError(f"Up to {MOST_MARKS_AT_ONCE:,} photos can be marked at once")
        if samples := list(map(self._frames.shown, self.tiles.samples(rows))):
            is_repeat = toggle and all(self.answer_of(each.hash) == answer for each in samples)
            self.marked.emit(samples, None if is_repeat else answer)

    def mark_chosen(self, answer: Answer | None) -> None:
        """From the keyboard, which then moves on to the next photo without selecting it."""
        tiles = self.chosen_tiles()
        self.mark(tiles, answer, toggle=False)
        if len(tiles) == 1 and len(self.tiles):
            self._keyboard_in_use, self.selection.mask[:] = True, False
            self.go_to(min(int(tiles[0]) + 1, len(self.tiles) - 1), keep=True)

    def show_keyboard(self) -> None:
        """Outline the tile that a key would act on."""
        self._keyboard_in_use = True
        self.redraw()

    def go_to(self, tile: int, *, extend: bool = False, keep: bool = False) -> None:
        self.selection.go_to(tile, extend=extend and not self.asks, keep=keep or self.asks)
        self.reveal(self.page.rect(tile))
        self.selection_changed.emit()

    def select(self, tiles: slice | Ints | Mask) -> None:
        self.selection.mask[:] = False
        self.selection.mask[tiles] = not self.asks
        self.redraw()
        self.selection_changed.emit()

    def toggle_selected(self, tile: int) -> None:
        self.selection.mask[tile] ^= not self.asks
        self.go_to(tile, keep=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, here, last = Qt.Key, self.selection.current, len(self.tiles) - 1
        page = max(1, self.viewport().height() // self.page.pitch)
        rows: dict[int, int] = {
            key.Key_Up: -1,
            key.Key_Down: 1,
            key.Key_PageUp: -page,
            key.Key_PageDown: page,
        }
        across = self._column[1] if self._column[0] == here else self.page.rect(here).center().x()
        targets: dict[int, int] = {
            **{each: self.page.step(here, count, across) for each, count in rows.items()},
            key.Key_Left: here - 1,
            key.Key_Right: here + 1,
            key.Key_Home: 0,
            key.Key_End: last,
        }
        if last >= 0 and event.key() in targets:
            self._keyboard_in_use, held = True, event.modifiers()
            target = min(max(0, targets[event.key()]), last)
            self._column = target if event.key() in rows else -1, across
            self.go_to(target, extend=bool(held & _SHIFT), keep=bool(held & _CONTROL))
        elif self.asks and event.text() in _DIGITS[: last + 1]:
            self.mark(np.array([_DIGITS.index(event.text())]), Answer.YES)
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        reason = Qt.FocusReason
        if event.reason() in (
            reason.TabFocusReason,
            reason.BacktabFocusReason,
            reason.ShortcutFocusReason,
        ):
            self._keyboard_in_use = True
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, held = event.position().toPoint(), event.modifiers()
        tile, spot = self.spot_at(point)
        self._keyboard_in_use, self._press = False, None
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self._is_on_line(point):
            self._dragged_line = self.page.line
        elif tile is None:
            self.select(slice(0))
        elif spot:
            self._press_button(tile, spot)
        elif held & Qt.KeyboardModifier.AltModifier or (held & _SHIFT and self.asks):
            self.part_clicked.emit(tile, *self.place_in_photo(tile, point))
        elif held & (_SHIFT | _CONTROL) and not self.asks:
            self.selection.mask[tile] ^= not held & _SHIFT
            self.go_to(tile, extend=bool(held & _SHIFT), keep=bool(held & _CONTROL))
        else:
            self._press = point
            if not self.selection.mask[tile]:
                self.selection.go_to(tile, keep=self.asks)
                self.selection_changed.emit()
        self.redraw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        self._point_at(point)
        if self._dragged_line is not None:
            self._drag_line(point)
        elif self._press is not None and self._is_drag(self._press, point):
            self._press = None
            self._point_at(None)  # Qt sends no leave event during a drag.
            self.drag_started.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        line, press, self._dragged_line, self._press = self._dragged_line, self._press, None, None
        tile, _ = self.spot_at(event.position().toPoint())
        if line is not None and line != self.page.line:
            self.line_moved.emit(line)
        elif press is not None and tile is not None and tile == self.spot_at(press)[0]:
            self.selection.go_to(tile, keep=self.asks)
            self.selection_changed.emit()
            if self.asks:
                self.mark(np.array([tile]), Answer.YES)
        self.redraw()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        tile, spot = self.spot_at(event.position().toPoint())
        if tile is not None and not spot and not self.asks:
            self.go_to(tile)
            self.view_wanted.emit()
        elif tile is not None and tile != self.selection.current:  # Two quick clicks, side by side.
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_keys = event.reason() == QContextMenuEvent.Reason.Keyboard
        tile = self.selection.current if by_keys else self.spot_at(event.pos())[0]
        if tile is not None and len(self.tiles):
            self.setFocus()
            self.go_to(tile, keep=bool(self.selection.mask[tile]))
            self.menu_wanted.emit(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
            if not QApplication.activePopupWidget():  # A tile's menu is about what is there now.
                self.catch_up()
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tile, spot = self.spot_at(event.pos())
            if tile is not None:
                name = f"{self.name_of(tile)}\n{self.note_of(tile)}".strip()
                text = tooltip(self.hints[spot] if spot else name)
                rect = self.tile_rect(tile)  # Under it, the tip hides no outline and no button.
                place = self.viewport().mapToGlobal(rect.bottomLeft() - QPoint(0, 12))
                QToolTip.showText(place, text, self.viewport(), rect)
            return True
        return super().viewportEvent(event)

    def _press_button(self, tile: int, spot: str) -> None:
        self.selection.current = tile
        if spot == STACK and not self.asks:
            self.stack_toggled.emit(tile)
        elif spot == HEART:
            self.favoured.emit(self.tiles.samples(self.tiles.rows_in(np.array([tile]))))
        elif spot == SIMILAR:
            self.go_to(tile, keep=bool(self.selection.mask[tile]))
            self.similar_wanted.emit()
        else:
            self.mark(np.array([tile]), ANSWERS.get(spot, Answer.YES))

    def _point_at(self, point: QPoint | None) -> None:
        was_inside, self._pointer = self._pointer is not None, point
        if was_inside != (point is not None):
            self.pointed_at.emit(not was_inside)
        tile, spot = (None, None) if point is None else self.spot_at(point)
        if tile is None or point is None or not self.tiles.photos.video[self.tiles.rows[tile]]:
            self._frames.leave()
        else:
            self._frames.point(self.tiles.hash(tile), self.tile_rect(tile), point)
        shape = Qt.CursorShape
        if point is not None and (self._dragged_line is not None or self._is_on_line(point)):
            self.viewport().setCursor(shape.SplitVCursor)
        else:
            clickable = spot or (self.asks and tile is not None)
            self.viewport().setCursor(shape.PointingHandCursor if clickable else shape.ArrowCursor)
        if tile != self._hovered:
            self._hovered = tile
            self.hovered.emit(tile)
        self.redraw()

    def _drag_line(self, point: QPoint) -> None:
        bar = self.verticalScrollBar()
        beyond = min(point.y() - 20, 0) + max(point.y() + 20 - self.viewport().height(), 0)
        bar.setValue(bar.value() + beyond)
        if self._is_on_line(point):
            self._dragged_line = self.page.line
            return
        y = self._on_page(point).y()
        row = self.page.between(y, y)
        self._dragged_line = row.start if y < self.page.rect(row.start).center().y() else row.stop

    def _is_drag(self, start: QPoint, point: QPoint) -> bool:
        """A question must leave its tile, since a hasty click on it is a yes."""
        if self.asks and self.spot_at(start)[0] == self.spot_at(point)[0]:
            return False
        return (point - start).manhattanLength() > QApplication.startDragDistance()
