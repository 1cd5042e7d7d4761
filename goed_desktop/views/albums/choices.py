"""The parts of the sorting page: a button for each album, and the last answers."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from goed_desktop.models.albums.sorting_model import SortingModel
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.organise.album import Album
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.query import Answer
from goed_desktop.views.albums.covers import Card, count_of, paint_cover
from goed_desktop.views.grid.tile_view import TileView
from goed_desktop.views.theme import colours

_GLIMPSES, _LOOKED_AT, _LAST_ANSWERS = 3, 50, 9


class AlbumChoice(Card):
    """An album's digit, name and count, and a glimpse of what it holds."""

    double_clicked = Signal()

    def __init__(self, thumbnails: Thumbnails, digit: int) -> None:
        super().__init__(thumbnails)
        self.digit = digit
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        return QSize(300, 62)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 42)

    def show_album(self, album: Album, found: Tiles, guessed: int) -> None:
        if shown := found or album.matches:  # Copies rank together, and would be all that shows.
            groups = shown.photos.copy_group[shown.rows[:_LOOKED_AT]]
            shown = replace(shown, rows=shown.rows[sorted(np.unique(groups, return_index=True)[1])])
        self.show_photos(
            album.name, count_of(album) + f", {guessed:,} to review" * bool(guessed), shown
        )
        self.setAccessibleDescription(f"Key {self.digit}")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.setChecked(True)
        self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, is_on, middle = colours(), self.isChecked(), self.height() // 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            is_lit = is_on or self.hasFocus()
            painter.setPen(QPen(QColor(theme.accent if is_lit else theme.rule), 2 if is_lit else 1))
            rest = theme.hover if self.underMouse() else theme.field
            painter.setBrush(QColor(theme.selection if is_on else rest))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 9, 9)
            key = QRect(12, middle - 13, 26, 26)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent if is_on else theme.rule))
            painter.drawRoundedRect(key, 6, 6)
            painter.setPen(QColor("white" if is_on else theme.text))
            painter.drawText(key, Qt.AlignmentFlag.AlignCenter, str(self.digit))
            side, shown = self.height() - 16, min(_GLIMPSES, len(self.photos or ()))
            left = self.width() - 5 - shown * (side + 4)
            for place in range(shown):
                rect = QRect(left + place * (side + 4), 8, side, side)
                paint_cover(painter, rect, self._thumbnails, self.photos, place)
            self._paint_caption(painter, QRect(48, middle - 18, left - 54, 36))


class Filmstrip(TileView):
    """The photos that were answered last, each with its albums' digits. A click goes back."""

    def __init__(self, thumbnails: Thumbnails, model: SortingModel) -> None:
        super().__init__(thumbnails, "Last answers", lambda _: None, asks=True)
        self._model, self._first = model, 0
        self.label_of = self._answer
        self.setFixedHeight(84)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_answers(self) -> None:
        model = self._model
        self._first = max(0, min(len(model.asked) - _LAST_ANSWERS, model.place - 1))
        tiles = model.tiles_of(model.asked[self._first :][:_LAST_ANSWERS])
        self.show_tiles(tiles if len(tiles) > 1 else Tiles(), from_top=True)
        self.selection.mask[model.place - self._first :][:1] = True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (tile := self.spot_at(event.position().toPoint())[0]) is not None:
            self._model.go_to(self._first + tile)

    def _answer(self, tile: int) -> str:
        answers = [album.query.answer_to(self.tiles.hash(tile)) for album in self._model.albums]
        digits = ", ".join(str(n) for n, answer in enumerate(answers, 1) if answer is Answer.YES)
        if None in answers:
            return ""
        return f"In {digits}" if digits else "Not sure" if Answer.UNSURE in answers else "None"
