"""What a grid shows: which photos, in what order, and which are stacked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.library.photos import Photos
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.timeline import Timeline, by_date
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.sample import Sample

_NARROWEST, _WIDEST, _UNREAD = 0.5, 3, 4 / 3
"""A tile's width over its height."""


class Sort(Enum):
    """An order of tiles."""

    USUAL = "Best first"
    NEWEST = "Newest first"
    OLDEST = "Oldest first"
    NAME = "By name"
    FOLDER = "By folder"


def _no_rows() -> Ints:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class Tiles:
    """A list of photos, of which a stack shows one."""

    photos: Photos = field(default_factory=lambda: Photos.unnamed(0))
    rows: Ints = field(default_factory=_no_rows)
    """The photo on each tile."""
    line: int | None = None
    """How many tiles are above the cut-off line, if there is one."""
    members: Ints = field(default_factory=_no_rows)
    """The rows that are hidden under another tile, sorted by `covers`."""
    covers: Ints = field(default_factory=_no_rows)
    opened: frozenset[int] = frozenset()
    """The rows of stacks that are spread out."""
    timeline: Timeline = field(default_factory=Timeline)
    outcome: Outcome | None = None
    """The ranking that says which part of each file matched."""
    times: Mapping[int, float | None] = field(default_factory=dict)
    """The second on show in each video, by row, where the ranking does not decide that."""

    @classmethod
    def at_best(cls, outcome: Outcome, rows: Ints) -> Self:
        """With each video at its best moment, but without holding on to the ranking."""
        photos = outcome.corpus.photos
        times = {row: outcome.time_of(row) for row in rows[photos.video[rows]].tolist()}
        return cls(photos, rows, times=times)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def edges(self) -> Floats:
        """Where each tile would begin, and the last end, in one row of height 1."""
        width, height = self.photos.width[self.rows], self.photos.height[self.rows]
        shapes = np.divide(width, height, out=np.full(len(self), _UNREAD), where=height > 0)
        return np.concatenate([[0], shapes.clip(_NARROWEST, _WIDEST).cumsum()])

    def files_in(self, tile: int) -> int:
        first, last = self.covers.searchsorted(
            self.rows[tile] + np.array([0, 1], self.covers.dtype)
        )
        return 1 + int(last - first)

    def rows_in(self, tiles: Ints | Mask) -> Ints:
        """Every file that these tiles stand for."""
        rows = self.rows[tiles]
        return np.concatenate([rows, self.members[np.isin(self.covers, rows, kind="table")]])

    def path(self, tile: int) -> Path:
        return self.photos.path(self.rows[tile])

    def hash(self, tile: int) -> int:
        return int(self.photos.hash[self.rows[tile]])

    def sample(self, tile: int) -> Sample:
        return self.sample_at(int(self.rows[tile]))

    def samples(self, rows: Ints) -> list[Sample]:
        return [self.sample_at(row) for row in rows[self.photos.ready[rows]].tolist()]

    def outline(self, row: int) -> Mask | None:
        if not self.outcome or self.time_of(row) != self.outcome.time_of(row):
            return None
        return self.outcome.outline(row)

    def matching_times(self, tile: int) -> list[tuple[float, float]]:
        return self.outcome.matching_times(int(self.rows[tile])) if self.outcome else []

    def time_of(self, row: int) -> float | None:
        return self.times.get(row, self.outcome.time_of(row) if self.outcome else None)

    def sample_at(self, row: int) -> Sample:
        return Sample(int(self.photos.hash[row]), self.photos.path(row), time=self.time_of(row))

    def unanswered(self, query: Query) -> list[Sample]:
        """The files with no answer, on the tiles that show none."""
        free = np.array([t for t in range(len(self)) if not query.answer_to(self.hash(t))], int)
        return [s for s in self.samples(self.rows_in(free)) if not query.answer_to(s.hash)]

    def headed(self, sort: Sort) -> Self:
        """Ready to lay out, with headings if the tiles above the line are in date order."""
        tiles = self
        if sort in (Sort.NEWEST, Sort.OLDEST):
            tiles = replace(self, timeline=Timeline.of(self.photos, self.rows[: self.line]))
        _ = tiles.edges  # So that they are computed on the worker.
        return tiles

    def stacked(self, corpus: Corpus, kinds: Ints, opened: frozenset[int]) -> Self:
        """With each stack under its first photo, or, if it has a file in `opened`, beside it.

        Rows of different `kinds` stay apart, so that a tile never hides a different answer.
        """
        if not len(corpus.stacked):
            return self
        shared = np.zeros(len(corpus), bool)
        shared[corpus.stacked] = True
        places = np.flatnonzero(shared[self.rows])
        rows = self.rows[places]
        keys = corpus.stacks[rows].astype(np.int64) * 16 + kinds[rows]
        by_key = np.argsort(keys * len(self) + places)
        keys, places, rows = keys[by_key], places[by_key], rows[by_key]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        first = np.repeat(starts, np.diff(starts, append=len(keys)))
        follows = first != np.arange(len(keys))
        is_open = np.isin(keys, keys[np.isin(self.photos.file[rows], list(opened))])
        kept = np.ones(len(self), bool)
        kept[places[follows]] = False
        gone = np.sort(places[follows])
        spread, hidden = follows & is_open, follows & ~is_open
        after = places[first[spread]] + 1
        line = self.line
        if line is not None:
            line += int((after <= line).sum()) - int(gone.searchsorted(line))
        covers = rows[first[hidden]]
        by_cover = np.argsort(covers)
        return replace(
            self,
            rows=np.insert(self.rows[kept], after - gone.searchsorted(after), rows[spread]),
            line=line,
            members=rows[hidden][by_cover],
            covers=covers[by_cover],
            opened=frozenset([*rows[spread].tolist(), *rows[first[spread]].tolist()]),
        )


def sorted_rows(photos: Photos, rows: Ints, sort: Sort) -> Ints:
    if sort is Sort.USUAL:
        return rows
    if sort is Sort.FOLDER:
        return np.sort(rows)
    if sort is Sort.NAME:
        letters = photos.name[rows].view(np.uint8)
        letters[(letters >= ord("A")) & (letters <= ord("Z"))] += ord("a") - ord("A")
        return rows[np.argsort(letters.view(photos.name.dtype), kind="stable")]
    return by_date(photos, rows, newest_first=sort is Sort.NEWEST)


def question_tiles(outcome: Outcome, hashes: tuple[int, ...]) -> Tiles:
    """One tile a question, which stands for those of its stack that have no other answer."""
    corpus, allowed = outcome.corpus, outcome.allowed
    rows, places = corpus.photos.by_hash.find(list(hashes))
    rows, places = rows[allowed[rows]], places[allowed[rows]]
    rows = rows[np.unique(places, return_index=True)[1]]
    mates = np.setdiff1d(corpus.with_stack_mates(rows), rows)
    tiles = Tiles(corpus.photos, np.concatenate([rows, mates[allowed[mates]]]), outcome=outcome)
    return replace(tiles.stacked(corpus, outcome.answers, frozenset()), rows=rows)
