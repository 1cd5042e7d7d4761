"""The text in a photo, drawn over it: lit up on a tile, and in the viewer also selected."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsObject, QGraphicsSceneMouseEvent

from goed_desktop.arrays import Floats
from goed_desktop.base.text import printable
from goed_desktop.library.written.phrase import Highlight
from goed_desktop.vision.ocr.boxes import Line

_MARKER, _SELECTION = QColor(255, 200, 0), QColor(40, 120, 255, 110)
_Caret = tuple[int, int]
"""A line, and how many of its characters come before."""


def paint_highlight(painter: QPainter, tile: QRect, frame: QRectF, found: Highlight) -> None:
    """Print is too small to read on a tile, so the line is also spelt out along its foot."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(
        printable(found.excerpt), Qt.TextElideMode.ElideRight, tile.width() - 20
    )
    pill = QRect(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 2)
    pill.moveBottomLeft(tile.bottomLeft() + QPoint(4, -4))
    _paint_marker(painter, frame, found.lines)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_MARKER.lighter(135))
    painter.drawRoundedRect(pill, 4, 4)
    painter.setPen(QColor("black"))
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


class TextLayer(QGraphicsObject):
    """Over a picture that is one unit wide. A click selects a line, and a drag any stretch."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self.found: Sequence[Line] = ()
        self._frame, self._shape = QRectF(), QPainterPath()
        self._anchor: _Caret = (0, 0)
        self._selection: tuple[_Caret, _Caret] = (0, 0), (0, 0)
        self._stretches: list[tuple[Line, int, int]] = []
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setZValue(1)

    def show_lines(self, tall: float, lines: Sequence[Line], found: Highlight | None) -> None:
        self.prepareGeometryChange()
        self.lines, self.found = lines, found.lines if found else ()
        self._frame, self._shape = QRectF(0, 0, 1, tall), QPainterPath()
        self._shape.setFillRule(Qt.FillRule.WindingFill)
        for line in lines:
            self._shape.addPolygon(_outline(self._frame, line))
        self._select((0, 0), (0, 0))

    @property
    def selected(self) -> str:
        return "\n".join(line.text[start:stop] for line, start, stop in self._stretches)

    def select_all(self) -> None:
        if self.lines:
            self._select((0, 0), (len(self.lines) - 1, len(self.lines[-1].text)))

    def copy(self) -> None:
        """What is selected; with no selection, all of it."""
        if not self.selected:
            self.select_all()
        if self.selected:
            QGuiApplication.clipboard().setText(self.selected)

    def boundingRect(self) -> QRectF:
        return self._frame

    def shape(self) -> QPainterPath:
        return self._shape

    def paint(self, painter: QPainter, *_: object, **__: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_marker(painter, self._frame, self.found)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_SELECTION)
        for line, start, stop in self._stretches:
            edges = _edges(line)
            painter.drawPolygon(_outline(self._frame, line, edges[start], edges[stop]))

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        event.setAccepted(event.button() == Qt.MouseButton.LeftButton)
        if event.isAccepted():
            self._anchor = place, _ = self._caret_at(event.pos())
            whole = (place, 0), (place, len(self.lines[place].text))
            self._select(*(((0, 0), (0, 0)) if whole == self._selection else whole))

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if self.lines and (caret := self._caret_at(event.pos())) != self._anchor:
            self._select(*sorted([self._anchor, caret]), one_column=True)

    def _select(self, start: _Caret, stop: _Caret, *, one_column: bool = False) -> None:
        (first, begin), (last, end) = self._selection = start, stop
        places: Iterable[int] = range(first, min(last + 1, len(self.lines)))
        if one_column:  # Lines are ordered by rows, which run across all columns.
            corners = self._corners()[first : last + 1]
            reach = np.sort(corners[:, :2] @ (corners[0, 1] - corners[0, 0]))
            ends = reach[[0, -1]]
            places = first + np.flatnonzero((reach[:, 1] > ends.min()) & (reach[:, 0] < ends.max()))
        self._stretches = [
            (
                self.lines[p],
                begin if p == first else 0,
                end if p == last else len(self.lines[p].text),
            )
            for p in places
        ]
        self._stretches = [stretch for stretch in self._stretches if stretch[1] < stretch[2]]
        self.update()
        self.changed.emit()

    def _corners(self) -> Floats:
        corners: Floats = np.array([line.corners for line in self.lines])
        return corners * (1, self._frame.height())

    def _caret_at(self, point: QPointF) -> _Caret:
        """In the line whose middle passes nearest."""
        corners = self._corners()
        start, along = corners[:, ::3].mean(axis=1), corners[:, 1] - corners[:, 0]
        offset = (point.x(), point.y()) - start
        share = ((offset * along).sum(axis=1) / (along**2).sum(axis=1)).clip(0, 1)
        place = int(np.linalg.norm(offset - share[:, None] * along, axis=1).argmin())
        return place, int(np.abs(np.array(_edges(self.lines[place])) - share[place]).argmin())


def _edges(line: Line) -> list[float]:
    """How far along the line each character starts, and the last one ends."""
    return [0, *((a + b) / 512 for a, b in zip(line.centres, line.centres[1:], strict=False)), 1]


def _outline(frame: QRectF, line: Line, start: float = 0, stop: float = 1) -> QPolygonF:
    a, b, c, d = (
        frame.topLeft() + QPointF(x * frame.width(), y * frame.height()) for x, y in line.corners
    )
    top, bottom = b - a, c - d
    return QPolygonF([a + top * start, a + top * stop, d + bottom * stop, d + bottom * start])


def _paint_marker(painter: QPainter, frame: QRectF, lines: Iterable[Line]) -> None:
    pen, wash = QPen(_MARKER, 2), QColor(_MARKER)
    pen.setCosmetic(True)
    wash.setAlpha(60)
    painter.setPen(pen)
    painter.setBrush(wash)
    for line in lines:
        painter.drawPolygon(_outline(frame, line))
