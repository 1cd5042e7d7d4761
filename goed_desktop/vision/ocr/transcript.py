"""What has been read of one photo, as boxes come in from closer and closer looks."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.base.opencv import opencv
from goed_desktop.media.original import Original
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

_VERY_THICK = 27
"""A closer look would find the same box again, so a sure reading settles it."""

_HUGE = 2 * STRIP_HEIGHT
"""The recogniser would gain nothing from more pixels across."""

_SHARP = 32
"""A line is cut from a decoding in which it is this many pixels across, if there is one."""


class Transcript:
    """Recognises boxes, each in the turn that reads best, and keeps the best reading of a place."""

    def __init__(self, original: Original, scale: float, networks: Networks) -> None:
        """`scale` is the largest at which the original is read."""
        self._original, self._networks = original, networks
        width, height = self._size = (
            math.ceil(original.size[0] * scale),
            math.ceil(original.size[1] * scale),
        )
        self._read: list[tuple[Floats, Reading]] = []
        self._settled_boxes: list[Floats] = []
        self._waiting: list[Floats] = []
        self._huge: list[Floats] = []
        self._settled = np.zeros((height // 2 + 1, width // 2 + 1), np.uint8)
        self._turns: Counter[int] = Counter()
        self._boxes_left = MOST_BOXES

    @property
    def has_text(self) -> bool:
        return bool(self._settled_boxes)

    def add(self, boxes: Iterable[tuple[Floats, float]]) -> None:
        """Each with its thickness. The longest go first: they tell best which way up text is."""
        new = [each for each in boxes if self._cover(self._settled, each[0]) < 0.8]
        new.sort(key=lambda each: -side_lengths(each[0], self._size).max())
        for box, thickness in new[: self._boxes_left]:
            self._boxes_left -= 1
            turned, reading = self._recognise(box)
            if reading.confidence >= _LEGIBLE:
                self._read.append((turned, reading))
            if _is_settled(reading, _SURE if thickness >= _VERY_THICK else _SETTLED):
                self._settled_boxes.append(box)
                paint(self._settled, self._middle(box, 0.7))

    def add_thick(self, boxes: Iterable[tuple[Floats, float]], *, is_close: bool = False) -> None:
        """Read the thick boxes. The thin ones, and those read in doubt, await a closer look.

        From close by, a huge box is not small print run together, so it awaits nothing.
        """
        found, before = list(boxes), len(self._read)
        self.add((box, thickness) for box, thickness in found if thickness >= _THICK)
        self._waiting = [box for box, thickness in found if thickness < _THICK]
        self._waiting += [box for box, reading in self._read[before:] if len(reading.text) > 2]
        self._huge = [box for box, thickness in found if is_close and thickness >= _HUGE]

    def unexplained(self, hints: Mask) -> Mask:
        """The cells that need a closer look: hints away from settled lines, and waiting boxes."""
        settled, huge, waiting = np.zeros((3, *hints.shape), np.uint8)
        for box in self._settled_boxes:
            paint(settled, box)
        for box in self._waiting:
            if self._cover(self._settled, box) < 0.8:
                paint(waiting, box)
        for box in self._huge:
            paint(huge, box)
        explained = opencv().dilate(settled | huge, np.ones((3, 3), np.uint8))
        return np.asarray(hints & (explained == 0) | (waiting > huge))

    def lines(self) -> list[Line]:
        taken, kept = np.zeros(self._settled.shape, np.uint8), []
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
        order = reading_order(np.array([box for box, _ in kept]), self._size)
        return [lines[number] for number in order]

    def _cover(self, raster: Raster, box: Floats) -> float:
        return mean_inside(raster, self._middle(box, 0.2))

    def _middle(self, box: Floats, share: float) -> Floats:
        """A band along the box. In dense print, its edges lie in the next lines."""
        sides = side_lengths(box, self._size)
        opposite = box[[3, 2, 1, 0] if sides[0] > sides[1] else [1, 0, 3, 2]]
        return box + (opposite - box) * (1 - share) / 2

    def _recognise(self, box: Floats) -> tuple[Floats, Reading]:
        """Try the turn that has read the most so far. Upright Japanese reads in a quarter turn."""
        sides = side_lengths(box, self._size)
        turns = [turn for turn in (0, 1, 3, 2) if sides[turn] * 1.5 > sides[turn - 1]]
        image = self._original.at(round(min(self._size) * min(1, _SHARP / sides.min())))
        tries = []
        for turn in sorted(turns, key=lambda turn: -self._turns[turn])[:2]:
            turned = np.roll(box, -turn, 0)
            reading = self._networks.recognise(strip(image, turned, STRIP_HEIGHT))
            tries.append((turn, turned, reading))
            usual = self._turns[turn] > 20  # Digits upside down are digits too.
            if (usual and reading.confidence >= _SURE) or (turn == 0 and _is_settled(reading)):
                break
        turn, turned, reading = max(tries, key=lambda one: _worth(one[2]))
        if reading.confidence >= _SURE:
            self._turns[turn] += len(reading.text)
        return turned, reading


def _is_settled(reading: Reading, confidence: float = _SETTLED) -> bool:
    return reading.confidence >= confidence and len(reading.text) > 1


def _worth(reading: Reading) -> float:
    """A whole line beats a part of it, unless it is much less sure."""
    return len(reading.text) * reading.confidence**4
