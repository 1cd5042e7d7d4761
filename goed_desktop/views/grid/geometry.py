"""Where each tile, heading and the cut-off line lie, by arithmetic alone."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize

from goed_desktop.arrays import Floats, Ints
from goed_desktop.views.grid.rows import row_starts

MARGIN = 10
GAP = 4
LINE_HEIGHT = 40
HEADING_HEIGHT = 26
_DAY_GAP = 10
"""More room between two headings' tiles, where they share a row."""
_LOWEST = 42
_TALLEST, _TALLEST_LAST = 1.8, 1.35
"""How much a row may grow to fill the width, and the last one."""
_GROWTH = np.linspace(1, 2, 21)
"""Of the rows of a few photos, which would leave the view half empty."""
_FULL = 0.84
"""Enough for photos to cover three quarters of the pane, with its heading and scroll bar."""


def _none() -> Ints:
    return np.arange(0)


@dataclass(frozen=True, eq=False)
class Geometry:
    """Justified rows, in the coordinates of the whole scrolled page.

    A tile's shape is its width over its height, and `edges` is the running sum of the shapes.
    """

    edges: Floats = field(default_factory=lambda: np.zeros(1))
    starts: Ints = field(default_factory=lambda: np.zeros(1, int))
    """Each row's first tile, and then the number of tiles."""
    tops: Ints = field(default_factory=_none)
    heights: Floats = field(default_factory=lambda: np.zeros(0))
    room: int = 0
    height: int = _LOWEST
    """That of a typical row."""
    line: int | None = None
    headings: Ints = field(default_factory=_none)
    """The first tile under each."""
    is_centred: bool = False

    @classmethod
    def flowing(
        cls, edges: Floats, available: int, height: int, line: int | None, headings: Ints
    ) -> Self:
        """Rows near the wanted height that fill the width. The line starts a new one."""
        room = max(_LOWEST, available - 2 * MARGIN)
        starts = row_starts(edges, room / (height + GAP), headings, line)
        gaps, above = GAP * (np.diff(starts) - 1), np.zeros(len(starts), int)
        headed = starts.searchsorted(headings, "right") - 1
        np.add.at(gaps, headed[starts[headed] != headings], _DAY_GAP)
        heights = np.maximum(1, (room - gaps) / np.diff(edges[starts]))
        is_last = (starts[1:] == line) | (starts[1:] == starts[-1])
        heights[heights > np.where(is_last, _TALLEST_LAST, _TALLEST) * (height + GAP)] = height
        above[headed] = HEADING_HEIGHT
        if line is not None:
            above[starts.searchsorted(line)] += LINE_HEIGHT
        taken = np.rint(heights).astype(int) + GAP
        tops = GAP + np.cumsum(taken + above[:-1]) - taken
        return cls(edges, starts, tops, heights, room, height, line, headings)

    @classmethod
    def filling(
        cls, edges: Floats, view: QSize, height: int, line: int | None, headings: Ints
    ) -> Self:
        """As `flowing`, but a few photos grow as little as fills the view, or else fill it best."""
        usual = cls.flowing(edges, view.width(), height, line, headings)
        if not usual.count or usual.tops[-1] >= view.height():
            return usual
        heights = np.rint(height * _GROWTH).astype(int).tolist()
        pages = (cls.flowing(edges, view.width(), each, line, headings) for each in heights)
        return max(pages, key=lambda page: min(page.cover(view), _FULL))

    @classmethod
    def fitted(cls, edges: Floats, available: QSize) -> "Geometry":
        """The highest rows that show every tile at once."""
        room = available.width() - 2 * MARGIN

        def with_rows(starts: Ints) -> "Geometry":
            widest = (room - GAP * (np.diff(starts) - 1)) / np.diff(edges[starts])
            height = int(min(widest.min(), (available.height() - GAP) // len(widest) - GAP))
            tops, heights = GAP + np.arange(len(widest)) * (height + GAP), np.ones_like(widest)
            return cls(edges, starts, tops, heights * height, room, height, is_centred=True)

        count, tried = len(edges) - 1, range(1, 7) if edges[-1] else ()
        equal_counts = (np.append(np.arange(0, count, -(-count // rows)), count) for rows in tried)
        equal_lengths = (row_starts(edges, edges[-1] / rows, _none(), None) for rows in tried)
        pages = map(with_rows, (*equal_counts, *equal_lengths))
        best = max(pages, key=lambda each: each.height, default=None)
        if best and best.height >= _LOWEST:
            return best
        return cls.flowing(edges, available.width(), _LOWEST, None, _none())

    @property
    def count(self) -> int:
        return len(self.edges) - 1

    @property
    def width(self) -> int:
        """That of a typical tile."""
        return self.height * 4 // 3

    @property
    def pitch(self) -> int:
        return self.height + GAP

    @property
    def columns(self) -> int:
        """How many tiles the first row has."""
        return int(self.starts[1]) if self.count else 1

    @property
    def page_height(self) -> int:
        is_last = self.line == self.count
        return self._bottom(len(self.tops) - 1) + GAP + LINE_HEIGHT * is_last

    def cover(self, view: QSize) -> float:
        """The share of the view that tiles cover, at the top of the page."""
        seen = np.clip(view.height() - self.tops, 0, self.heights)
        area = seen @ (self.heights * np.diff(self.edges[self.starts]))
        return float(area) / max(1, view.width() * view.height())

    def rect(self, tile: int) -> QRect:
        if not self.count:
            return QRect()
        row = self._row_of(tile)
        first, stop = self.starts[row : row + 2].tolist()
        height = float(self.heights[row])

        def span(end: int) -> float:
            """From the row's start to the right of the tile before `end`."""
            days = self.headings.searchsorted(end) - self.headings.searchsorted(first + 1)
            gaps = GAP * (end - first - 1) + _DAY_GAP * days
            return float((self.edges[end] - self.edges[first]) * height + gaps)

        right = MARGIN + span(tile + 1) + ((self.room - span(stop)) / 2 if self.is_centred else 0)
        left = round(right - float(self.edges[tile + 1] - self.edges[tile]) * height)
        return QRect(left, int(self.tops[row]), max(1, round(right) - left), round(height))

    def line_rect(self) -> QRect:
        if self.line is None:
            return QRect()
        above = self._row_of(self.line - 1) if self.line else -1
        return QRect(MARGIN, self._bottom(above) + GAP // 2, self.room, LINE_HEIGHT)

    def heading_rect(self, heading: int) -> QRect:
        """As wide as its tiles in the first row that has any."""
        tile, *following = self.headings[heading : heading + 2].tolist()
        first, stop = self.rect(tile), int(self.starts[self._row_of(tile) + 1])
        is_shared = following and following[0] < stop
        right = self.rect(following[0]).left() - GAP if is_shared else MARGIN + self.room
        return QRect(
            first.left(), first.top() - HEADING_HEIGHT, right - first.left(), HEADING_HEIGHT
        )

    def nearest(self, point: QPoint) -> int:
        """The tile at a point, or else the closest one before it."""
        return self._in_row(self._row_at(point.y()), point.x()) if self.count else -1

    def at(self, point: QPoint) -> int | None:
        tile = self.nearest(point)
        return tile if self.rect(tile).contains(point) else None

    def between(self, top: int, bottom: int) -> range:
        if not self.count:
            return range(0)
        return range(self.starts[self._row_at(top)], self.starts[self._row_at(bottom) + 1])

    def step(self, tile: int, rows: int, across: int | None = None) -> int:
        """The tile that many rows down, or up, that lies at `across` or under this one's middle."""
        if not self.count:
            return 0
        row = min(max(0, self._row_of(tile) + rows), len(self.tops) - 1)
        return self._in_row(row, self.rect(tile).center().x() if across is None else across)

    def _row_of(self, tile: int) -> int:
        return min(max(0, int(self.starts.searchsorted(tile, "right")) - 1), len(self.tops) - 1)

    def _row_at(self, y: int) -> int:
        """What lies between two rows, such as a heading, goes with the lower one."""
        row = max(0, int(self.tops.searchsorted(y, "right")) - 1)
        return min(row + (y >= self._bottom(row) + GAP // 2), len(self.tops) - 1)

    def _in_row(self, row: int, x: int) -> int:
        tiles = range(self.starts[row], self.starts[row + 1])
        return tiles[max(0, bisect_right(tiles, x, key=lambda tile: self.rect(tile).left()) - 1)]

    def _bottom(self, row: int) -> int:
        return int(self.tops[row]) + round(float(self.heights[row])) if row >= 0 else 0
