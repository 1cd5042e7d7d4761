"""One search, in paths: what the API and the command line drive."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.base.errors import UserError
from goed_desktop.library.folders import PathLike
from goed_desktop.retrieval.methods import method_named
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.tiles import Sort, sorted_rows
from goed_desktop.search.members import members
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.follow import signed
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.ranking import ask, rank


class _Pair(NamedTuple):
    path: Path
    score: float


class Match(_Pair):
    """A result, which unpacks as a path and a score. Scores mean nothing in another search."""

    time: float | None = None
    """In a video, the second that matched."""
    estimated = False
    """Whether it was ranked by an estimate of its `words` vectors, as after a `quick` start."""


class Search:
    """Get one from `Library.search`. All of its state is `query`, so it can be saved or undone."""

    def __init__(self, corpus: Corpus, query: Query | None = None) -> None:
        self.corpus, self.query = corpus, query or Query()
        method_named(self.query.method)
        self._last: Outcome | None = None

    @property
    def method(self) -> str:
        """The method's name. Changing it keeps the marks."""
        return self.query.method

    @method.setter
    def method(self, name: str) -> None:
        self.query = replace(self.query, method=method_named(name).name)

    @property
    def estimated(self) -> int:
        """How many of the results still rest on estimates of their `words` vectors."""
        return 0 if self.query.is_empty else self.outcome().estimated

    def ask(self, count: int | None = None) -> list[Path]:
        """The photos most worth an answer now. None is ever asked about twice."""
        return [self.corpus.photos.path(row) for row in self.ask_rows(count)]

    def mark(self, photo: PathLike | Sample, relevant: bool | None = True) -> None:
        """Say yes (True), no (False) or not sure (None), of any photo, asked about or not.

        A `Sample` may point at a part of the photo.
        """
        if relevant not in (True, False, None):
            raise UserError(f"relevant is True, False or None, not {relevant!r}")
        answer = Answer.UNSURE if relevant is None else Answer.YES if relevant else Answer.NO
        self.query = self.query.marked([self._sample(photo)], answer)

    def unmark(self, photo: PathLike) -> None:
        self.query = self.query.marked([self._sample(photo)], None)

    def aim(self, paths: Iterable[PathLike]) -> None:
        """Point the marks on any videos among these at the moments that the rest would offer."""
        photos, query = self.corpus.photos, self.query
        rows = (row for row in map(photos.row_of, paths) if row is not None and photos.video[row])
        videos = [Sample.at(photos, row) for row in rows]
        self.query = query.marked(videos, None)
        for video in list(map(self._sample, (each.path for each in videos))):
            self.query = self.query.marked([video], query.answer_to(video.hash))

    def results(self, count: int | None = None) -> list[Match]:
        """The best `count` photos, or all, with every "yes" first and every "no" last."""
        return self._listed(lambda outcome: outcome.ranked, count)

    def matches(self) -> list[Match]:
        """The results above the cut-off, less those marked "not sure"; or an album's members."""
        if self.query.members is not None:
            tiles = members(self.corpus.photos, self.query)
            rows = tiles.rows[self.query.scope.offline | ~tiles.photos.offline[tiles.rows]]
            return self._matches(rows, _falling(len(rows)), tiles.time_of)
        return self._listed(lambda outcome: outcome.order[: outcome.matches], None)

    def outcome(self) -> Outcome:
        # A program is given paths to open, so an unplugged drive counts only if its scope says so.
        self._last = rank(prepare(self.corpus, self.query, offline=False), self._last)
        return self._last

    def ask_rows(self, count: int | None = None) -> Ints:
        count = self.query.settings.round_size if count is None else _checked(count)
        rows, self.query = ask(self.outcome(), self.query, count)
        return rows

    def mark_rows(self, rows: Iterable[int], answer: Answer | None) -> None:
        self.query = self.query.marked((Sample.at(self.corpus.photos, row) for row in rows), answer)

    def _listed(self, rows_of: Callable[[Outcome], Ints], count: int | None) -> list[Match]:
        photos, scope = self.corpus.photos, self.query.scope
        count = None if count is None else _checked(count)
        if self.query.is_empty and scope.has_filters:  # Filters alone leave nothing to guess.
            rows = sorted_rows(photos, np.flatnonzero(scope.allows(photos)), Sort.NEWEST)
            return self._matches(rows[:count], _falling(len(rows))[:count], lambda _: None)
        rows = rows_of(outcome := self.outcome())[:count]
        matches = self._matches(rows, outcome.pinned_scores[rows], outcome.time_of)
        for place in np.flatnonzero(self.corpus.estimated[rows]) if self.estimated else ():
            matches[place].estimated = True
        return matches

    def _matches(
        self, rows: Ints, scores: Floats, time_of: Callable[[int], float | None]
    ) -> list[Match]:
        photos = self.corpus.photos
        matches = list(map(Match, map(photos.path, rows.tolist()), scores.tolist()))
        for place in np.flatnonzero(photos.video[rows]):
            matches[place].time = time_of(rows[place]) or 0.0
        return matches

    def _sample(self, photo: PathLike | Sample) -> Sample:
        if isinstance(photo, Sample):
            return photo
        row = self.corpus.photos.row_of(photo)
        if row is None:
            return Sample.of(photo)
        last = self._last if self._last and self._last.corpus is self.corpus else None
        if not last and self.corpus.photos.video[row] and not self.query.is_empty:
            last = self.outcome()  # A mark on a video means the moment that the search offers.
        return signed(last.sample(row) if last else Sample.at(self.corpus.photos, row), time.time())


def _falling(count: int) -> Floats:
    """Scores for a list that has only an order."""
    return 1 - np.arange(count) / max(1, count)


def _checked(count: object) -> int:
    if not isinstance(count, Integral) or int(count) < 0:
        raise UserError(f"A number of photos is a whole number from 0, not {count!r}")
    return int(count)
