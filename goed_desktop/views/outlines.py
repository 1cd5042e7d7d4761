"""Draws the part of a photo that matched, or that the user pointed at."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from goed_desktop.arrays import Floats, Mask
from goed_desktop.arrays.parts import GRID
from goed_desktop.search.query.sample import Box

POINTED, HOVERED = "#5be39a", "#8fbcff"
"""Bright enough for any photo, in either theme."""
_MOST = 0.7
"""A shape around more of the photo points at nothing."""
_SIDE = 96
_SHADE = QColor(10, 12, 16, 140)


def paint_outline(painter: QPainter, frame: QRectF, cells: Mask, colour: str | None = None) -> None:
    """One smooth shape: drawn in a colour, or else left bright while the rest is dimmed.

    `frame` is where the photo is.
    """
    placed = QTransform.fromTranslate(frame.x(), frame.y()).scale(frame.width(), frame.height())
    path = placed.map(_shape(cells.tobytes()))
    if colour:
        _stroke(painter, path, colour)
    elif not path.isEmpty():
        path.addRect(frame)
        painter.fillPath(path, _SHADE)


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
def _shape(cells: bytes) -> QPainterPath:
    """The convex hull of the largest patch of cells and any close to it, in a unit square.

    The patch's own edge can wind through the whole photo, and then looks like a scribble.
    """
    from contourpy import contour_generator

    image = Image.frombytes("L", (GRID, GRID), cells).point(lambda cell: 255 * cell)
    image = image.resize((_SIDE, _SIDE), Image.Resampling.NEAREST)
    blurred = np.pad(np.asarray(image.filter(ImageFilter.GaussianBlur(_SIDE / 14))), 1)
    steps = np.clip((np.arange(_SIDE + 2) - 0.5) / _SIDE, 0, 1)
    lines = contour_generator(steps, steps, blurred).lines(0.35 * blurred.max())
    path = QPainterPath()
    if blurred.any():
        largest = max(map(np.asarray, lines), key=_area)
        angles = np.radians(np.arange(0, 361, 2) % 360)
        hull = largest[(largest @ [np.cos(angles), np.sin(angles)]).argmax(axis=0)]
        if _area(hull) < _MOST:
            path.addPolygon(QPolygonF([QPointF(x, y) for x, y in hull.tolist()]))
    return path


def _area(loop: Floats) -> float:
    across, down = loop.T
    return abs(float(across[:-1] @ down[1:] - across[1:] @ down[:-1])) / 2
