"""Lines of text and their slanted boxes: four corners, as shares of a photo's width and height."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from goed_desktop.arrays import Floats, Ints
from goed_desktop.base.opencv import opencv

Point = tuple[float, float]
Raster = NDArray[np.uint8]

_WIDEST_STRIP = 100
"""In heights. The recogniser's memory grows with it, so a longer line is squeezed."""


class Line(NamedTuple):
    """What a line says, and where it is."""

    text: str
    corners: tuple[Point, ...]
    """Clockwise from the top of its first character, as shares of the photo's width and height."""
    centres: bytes
    """How far along the line each character is, from 0 to 255."""


def side_lengths(corners: Floats, size: tuple[int, int] = (1, 1)) -> Floats:
    lengths: Floats = np.linalg.norm((np.roll(corners, -1, 0) - corners) * size, axis=1)
    return lengths


def paint(raster: Raster, corners: Floats) -> None:
    opencv().fillConvexPoly(raster, _pixels(corners, raster), 1)


def mean_inside(raster: Raster, corners: Floats) -> float:
    cv2 = opencv()
    points = _pixels(corners.clip(0, 1 - 1e-6), raster)
    x, y, width, height = cv2.boundingRect(points)
    inside = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), points - (x, y), 1)
    return float(cv2.mean(raster[y : y + height, x : x + width], inside)[0])


def strip(image: Image.Image, corners: Floats, height: int) -> Image.Image:
    """What is in the box, level, with its first corner at the top left."""
    along, across = side_lengths(corners, image.size)[:2]
    width = round(height * np.clip(along / across, 0.5, _WIDEST_STRIP))
    samples = int(np.clip(np.ceil(across / height / 1.5), 1, 4))  # Against aliasing.
    quad = (corners * image.size)[[0, 3, 2, 1]].ravel().tolist()
    size = width * samples, height * samples
    level = image.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BILINEAR)
    return level.reduce(samples)


def reading_order(boxes: Floats, size: tuple[int, int]) -> list[int]:
    """Row by row, the way that most of the text runs. Columns of Japanese go right to left."""
    points = boxes * size
    x, y = (points[:, 1] - points[:, 0]).sum(axis=0)
    angle = np.arctan2(y, x)
    along = points.mean(axis=1) @ (np.cos(angle), np.sin(angle))
    down = points.mean(axis=1) @ (-np.sin(angle), np.cos(angle))
    heights = np.linalg.norm(points[:, 3] - points[:, 0], axis=1)
    downwards = np.argsort(down)
    thinner = np.minimum(heights[downwards][1:], heights[downwards][:-1])
    rows = np.cumsum(np.r_[0, np.diff(down[downwards]) > thinner / 2])
    return [int(box) for box in downwards[np.lexsort((along[downwards], rows))]]


def _pixels(corners: Floats, raster: Raster) -> Ints:
    return np.floor(corners * raster.shape[::-1]).astype(np.int32)
