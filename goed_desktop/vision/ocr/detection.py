"""Where lines of text are, by Differentiable Binarization (Liao and others, 2020)."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from goed_desktop.arrays import Floats, Mask
from goed_desktop.base.opencv import opencv
from goed_desktop.vision.ocr.boxes import Raster, mean_inside, side_lengths
from goed_desktop.vision.ocr.networks import CELL, Networks, cell_odds

BLOCK = 2 * CELL
"""The detector takes sides that are multiples of this."""

_TILE = 22
"""The most blocks a side that are detected at once, which bounds the network's memory."""

_AROUND_A_HINT = np.ones((3, 3), np.uint8)
_WIDENINGS = 2

# RapidOCR's defaults: a core pixel's least chance, a line's least mean, and how far a core grows.
_CORE, _LINE, _GROWTH = 0.3, 0.5, 1.6


class _Span(NamedTuple):
    """A tile's blocks along one axis. Tiles overlap, so that lines run on across the seams."""

    start: int
    stop: int
    kept_start: int
    kept_stop: int


class Level:
    """A photo at one scale, and what the detector says of the parts that it has been shown."""

    def __init__(self, size: tuple[int, int], scale: float, networks: Networks) -> None:
        self._networks = networks
        self._columns, self._rows = (max(1, round(side * scale / BLOCK)) for side in size)
        self._chances = np.zeros((self._rows * BLOCK, self._columns * BLOCK), np.uint8)
        self.odds = np.full((self._rows * 2, self._columns * 2), -np.inf, np.float32)
        """The log-odds that each cell holds text, even if it is too small to detect here."""

    @property
    def everywhere(self) -> Mask:
        return np.ones(self.odds.shape, bool)

    def fitted(self, image: Image.Image) -> Image.Image:
        """At this level's size, for looks that would each resize most of it."""
        return self._crop(image, *(_Span(0, end, 0, end) for end in (self._columns, self._rows)))

    def screen(self, image: Image.Image) -> Floats:
        """Far cheaper and rougher odds than a glance's."""
        odds = np.empty_like(self.odds)
        for tile in _tiles(0, 0, self._columns, self._rows):
            _paste(self._networks.screen(self._crop(image, *tile)), odds, *tile)
        return odds

    def glance(self, image: Image.Image, hints: Mask) -> Floats:
        """Find the odds alone, within a cell of the hints."""
        cells = opencv().dilate(hints.view(np.uint8), _AROUND_A_HINT)
        blocks = cells.reshape(self._rows, 2, -1, 2).max(axis=(1, 3))
        for x, y, width, height, _ in _windows(blocks):
            for tile in _tiles(x, y, width, height):
                features = self._networks.features(self._crop(image, *tile))
                _paste(cell_odds(features), self.odds, *tile)
        return self.odds.copy()

    def detect(self, image: Image.Image, hints: Mask, smallest: int = 0) -> None:
        """Look around the hints, but not in windows of fewer blocks than `smallest`."""
        cv2, size = opencv(), (self._columns, self._rows)
        shares = cv2.resize(hints.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        blocks, done = cv2.dilate((shares > 0.1).view(np.uint8), _AROUND_A_HINT), []
        for _ in range(_WIDENINGS + 1):
            for window in _windows(blocks):
                x, y, width, height, area = window
                if area >= smallest and window not in done:
                    done.append(window)
                    for tile in _tiles(x, y, width, height):
                        chances, features = self._networks.detect(self._crop(image, *tile))
                        _paste(chances * 255, self._chances, *tile)
                        _paste(cell_odds(features), self.odds, *tile)
                    self._widen(blocks, x, y, x + width, y + height)

    def boxes(self) -> Iterator[tuple[Floats, float]]:
        """Each line's box, from its top left corner, and its thickness in this level's pixels."""
        cv2, size = opencv(), self._chances.shape[::-1]
        x, y, across, down = CELL * np.array(
            cv2.boundingRect(np.isfinite(self.odds).view(np.uint8))
        )
        seen = self._chances[y : y + down + 1, x : x + across + 1]
        cores = cv2.dilate((seen > int(_CORE * 255)).view(np.uint8), np.ones((2, 2), np.uint8))
        outlines = cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=(x, y))
        for contour in outlines[0]:
            centre, (width, height), angle = core = cv2.minAreaRect(contour)
            if min(width, height) < 3:
                continue
            if mean_inside(self._chances, (cv2.boxPoints(core) + 0.5) / size) >= _LINE * 255:
                growth = _GROWTH * width * height / (width + height)
                corners = cv2.boxPoints((centre, (width + growth, height + growth), angle))
                rightwards = (np.roll(corners, -1, 0) - corners)[:, 0] / side_lengths(corners)
                yield np.roll(corners, -rightwards.argmax(), 0) / size, min(width, height) + growth

    def _widen(self, blocks: Raster, left: int, top: int, right: int, bottom: int) -> None:
        """Add blocks on each side of a window that cuts through a line."""
        chances = self._chances[top * BLOCK : bottom * BLOCK, left * BLOCK : right * BLOCK]
        cores = chances.reshape(-1, CELL, (right - left) * 2, CELL).max(axis=(1, 3)) > _LINE * 255
        text = cores & (self.odds[top * 2 : bottom * 2, left * 2 : right * 2] > 0)
        up, down, back, on = (3 * edge.any() for edge in (*text[[0, -1]], *text.T[[0, -1]]))
        blocks[max(0, top - up) : bottom + down, max(0, left - back) : right + on] = 1

    def _crop(self, image: Image.Image, across: _Span, down: _Span) -> Image.Image:
        left, right = (block * image.width / self._columns for block in across[:2])
        top, bottom = (block * image.height / self._rows for block in down[:2])
        size = (across.stop - across.start) * BLOCK, (down.stop - down.start) * BLOCK
        return image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom), 2)


def _windows(blocks: Raster) -> list[list[int]]:
    """Rectangles that hold the blocks and do not touch: x, y, width, height and area."""
    while True:
        groups: list[list[int]] = opencv().connectedComponentsWithStats(blocks)[2][1:].tolist()
        if all(width * height == area for _, _, width, height, area in groups):
            return groups
        for x, y, width, height, _ in groups:
            blocks[y : y + height, x : x + width] = 1


def _tiles(x: int, y: int, width: int, height: int) -> Iterator[tuple[_Span, _Span]]:
    return product(_spans(x, x + width), _spans(y, y + height))


def _spans(start: int, stop: int) -> Iterator[_Span]:
    cuts = np.linspace(start, stop, math.ceil((stop - start) / _TILE) + 1).round().astype(int)
    for first, last in pairwise(cuts.tolist()):
        yield _Span(max(first - 1, start), min(last + 1, stop), first, last)


def _paste(tile: Floats, whole: NDArray[Any], across: _Span, down: _Span) -> None:
    unit = len(tile) // (down.stop - down.start)
    (left, _, x0, x1), (top, _, y0, y1) = np.array([across, down]) * unit
    whole[y0:y1, x0:x1] = tile[y0 - top : y1 - top, x0 - left : x1 - left]
