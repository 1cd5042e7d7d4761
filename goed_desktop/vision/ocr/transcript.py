"""What has been read of one photo, as boxes come in from closer and closer looks."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from PIL import Image

from goed_desktop.arrays import Floats, Mask
from goed_desktop.base.opencv import opencv
from goed_desktop.vision.ocr.boxes import (
    Line,
    Raster,
    mean_inside,
    paint,
    reading_order,
    side_lengths,
    strip,
)
from goed_desktop.vision.ocr.networks import STRIP_HEIGHT, Networks, Reading

MOST_BOXES = 3000
"""Bounds the time that one photo takes. A newspaper's page has about a thousand lines."""

# The least confidence to keep a line, to try it in no other turn, and to look no closer at it.
_LEGIBLE, _SURE, _SETTLED = 0.6, 0.9, 0.97

_THICK = 18
"""A box of fewer pixels across may cut off letters or join lines, so it waits for a closer look."""


class Transcript:
    """Recognises boxes, each in the turn that reads best, and keeps the best reading of a place."""

    def __init__(self, image: Image.Image, networks: Networks) -> None:
        self.image, self._networks = image, networks
        self._read: list[tuple[Floats, Reading]] = []
        self._waiting: list[Floats] = []
        self._settled = np.zeros((image.height // 2 + 1, image.width // 2 + 1), np.uint8)
        self._turns: Counter[int] = Counter()
        self._boxes_left = MOST_BOXES

    @property
    def has_text(self) -> bool:
        return any(_is_settled(reading) for _, reading in self._read)

    def add(self, boxes: Iterable[Floats]) -> None:
        """The longest go first: they tell best which way up the text is."""
        new = [box for box in boxes if self._cover(self._settled, box) < 0.8]
        new.sort(key=lambda box: -side_lengths(box, self.image.size).max())
        for box in new[: self._boxes_left]:
            self._boxes_left -= 1
            turned, reading = self._recognise(box)
            if reading.confidence >= _LEGIBLE:
                self._read.append((turned, reading))
            if _is_settled(reading):
                paint(self._settled, self._middle(box, 0.7))

    def add_thick(self, boxes: Iterable[tuple[Floats, float]]) -> None:
        """Read the thick boxes. The thin ones, and those read in doubt, await a closer look."""
        found, before = list(boxes), len(self._read)
        self.add(box for box, thickness in found if thickness >= _THICK)
        self._waiting = [box for box, thickness in found if thickness < _THICK]
        self._waiting += [box for box, reading in self._read[before:] if len(reading.text) > 2]

    def unexplained(self, hints: Mask) -> Mask:
        """The cells that need a closer look: hints away from settled lines, and waiting boxes."""
        settled, waiting = np.zeros((2, *hints.shape), np.uint8)
        for box, reading in self._read:
            if _is_settled(reading):
                paint(settled, box)
        for box in self._waiting:
            if self._cover(self._settled, box) < 0.8:
                paint(waiting, box)
        explained = opencv().dilate(settled, np.ones((3, 3), np.uint8))
        return np.asarray(hints & (explained == 0) | (waiting > 0))

    def lines(self) -> list[Line]:
        taken, kept = np.zeros_like(self._settled), []
        for box, reading in sorted(self._read, key=lambda read: -_worth(read[1])):
            if self._cover(taken, box) < 0.6:
                paint(taken, self._middle(box, 0.7))
                kept.append((box, reading))
        # Leaves, windows and railings are often read as a character or two.
        if not any(len(r.text) > 2 or (len(r.text) > 1 and r.confidence >= _SURE) for _, r in kept):
            return []
        lines = [
            Line(reading.text, tuple(map(tuple, box.round(5).tolist())), reading.centres)
            for box, reading in kept
        ]
        order = reading_order(np.array([box for box, _ in kept]), self.image.size)
        return [lines[number] for number in order]

    def _cover(self, raster: Raster, box: Floats) -> float:
        return mean_inside(raster, self._middle(box, 0.2))

    def _middle(self, box: Floats, share: float) -> Floats:
        """A band along the box. In dense print, its edges lie in the next lines."""
        sides = side_lengths(box, self.image.size)
        opposite = box[[3, 2, 1, 0] if sides[0] > sides[1] else [1, 0, 3, 2]]
        return box + (opposite - box) * (1 - share) / 2

    def _recognise(self, box: Floats) -> tuple[Floats, Reading]:
        """Try the turn that has read the most so far. Upright Japanese reads in a quarter turn."""
        sides = side_lengths(box, self.image.size)
        turns = [turn for turn in (0, 1, 3, 2) if sides[turn] * 1.5 > sides[turn - 1]]
        tries = []
        for turn in sorted(turns, key=lambda turn: -self._turns[turn])[:2]:
            turned = np.roll(box, -turn, 0)
            reading = self._networks.recognise(strip(self.image, turned, STRIP_HEIGHT))
            tries.append((turn, turned, reading))
            usual = self._turns[turn] > 20  # Digits upside down are digits too.
            if (usual and reading.confidence >= _SURE) or (turn == 0 and _is_settled(reading)):
                break
        turn, turned, reading = max(tries, key=lambda one: _worth(one[2]))
        if reading.confidence >= _SURE:
            self._turns[turn] += len(reading.text)
        return turned, reading


def _is_settled(reading: Reading) -> bool:
    return reading.confidence >= _SETTLED and len(reading.text) > 1


def _worth(reading: Reading) -> float:
    """A whole line beats a part of it, unless it is much less sure."""
    return len(reading.text) * reading.confidence**4
