"""A saved search, and what it holds in one library."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer, Query

_COVER_CHOICES = 60


@dataclass(frozen=True, eq=False)
class Album:
    """It keeps only the matches of a ranking, so that many albums take little memory."""

    id: int
    name: str
    query: Query
    matches: Tiles | None = None
    """One tile a file, the most typical first: that is the cover. None until it is ranked."""
    new: frozenset[int] = frozenset()
    """The hashes that have become matches since the user last looked."""

    @property
    def count(self) -> int:
        return len(self.matches or ())

    @property
    def waiting(self) -> int:
        """How many new matches have had no answer yet."""
        return len(self.new - self.query.marks.keys())

    def ranked_as(self, outcome: Outcome | None, rows: Ints | None = None) -> Self:
        """With the outcome's matches, or else these `rows` of it."""
        if not outcome:
            return replace(self, matches=Tiles())
        rows = np.flatnonzero(outcome.is_match) if rows is None else rows
        rows = rows[np.argsort(-outcome.scores[rows], kind="stable")]
        if len(best := rows[:_COVER_CHOICES]):  # The yeses score highest, but were borderline.
            vectors = outcome.corpus.space.vectors[outcome.best[best]]
            best[:] = best[np.argsort(-vectors @ vectors.mean(axis=0), kind="stable")]
        return replace(self, matches=Tiles.at_best(outcome, rows))

    def holds(self, hashes: Iterable[int]) -> bool:
        """All of them, also by marks that the ranking has not heard of yet."""
        answers = {hash: self.query.answer_to(hash) for hash in hashes}
        matches = self.matches or Tiles()
        unmarked = [hash for hash, answer in answers.items() if not answer]
        are_matches = np.isin(unmarked, matches.photos.hash[matches.rows]).all()
        return bool(are_matches) and set(answers.values()) <= {None, Answer.YES}
