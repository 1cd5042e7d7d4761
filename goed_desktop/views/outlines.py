"""Draws the part of a photo that matched, or that the user pointed at."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from goed_desktop.arrays import Mask
from goed_desktop.arrays.parts import GRID
from goed_desktop.search.query.sample import Box

POINTED, HOVERED = "#5be39a", "#8fbcff"
"""Bright enough for any photo, in either theme."""
_SIDE = 6 * GRID


def paint_outline(
    painter: QPainter, frame: QRectF, cells: Mask, colour: str = "white", *, dim: int = 0
) -> None:
    """`frame` is where the photo is. With `dim`, the rest of it is darkened by that alpha."""
    placed = QTransform.fromTranslate(frame.x(), frame.y()).scale(frame.width(), frame.height())
    path = placed.map(_contour(cells.tobytes()))
    outside = QPainterPath(path)
    outside.addRect(frame)
    painter.fillPath(outside, QColor(10, 12, 16, dim))
    _stroke(painter, path, colour)


def paint_pointer(painter: QPainter, frame: QRectF, box: Box, radius: float) -> None:
    """A ring where the user pointed."""
    across, down = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    ring = QPainterPath()
    centre = frame.topLeft() + QPointF(across * frame.width(), down * frame.height())
    ring.addEllipse(centre, radius, radius)
    _stroke(painter, ring, POINTED)


def _stroke(painter: QPainter, path: QPainterPath, colour: str) -> None:
    for ink, width in ((QColor(0, 0, 0, 130), 4), (QColor(colour), 2)):  # Visible on any photo.
        pen = QPen(ink, width)
        pen.setCosmetic(True)
        painter.strokePath(path, pen)


@lru_cache(maxsize=64)
def _contour(cells: bytes) -> QPainterPath:
    """Smoothed and a little outside the cells, so as to hide nothing; in a unit square."""
    from contourpy import contour_generator

    image = Image.frombytes("L", (GRID, GRID), cells).point(lambda cell: 255 * cell)
    image = image.resize((_SIDE, _SIDE), Image.Resampling.NEAREST).filter(
        ImageFilter.GaussianBlur(3)
    )
    steps = np.clip((np.arange(_SIDE + 2) - 0.5) / _SIDE, 0, 1)
    path = QPainterPath()
    for line in contour_generator(steps, steps, np.pad(np.asarray(image), 1)).lines(40):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in np.asarray(line).tolist()]))
    return path
