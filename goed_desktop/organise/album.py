"""An album, and what it holds in one library."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.query import Answer, Query

BY_HAND = Query(members={}, suggests=False)
"""What an album of chosen photos starts as."""


@dataclass(frozen=True, eq=False)
class Album:
    """It keeps no ranking, so that many albums take little memory."""

    id: int
    name: str
    query: Query
    matches: Tiles | None = None
    """Its members, one tile a file. The first is the cover. None until they have been found."""
    suggestions: frozenset[int] = frozenset()
    """By hash."""

    @property
    def count(self) -> int:
        return len(self.matches or ())

    @property
    def waiting(self) -> int:
        """How many suggestions have been neither kept nor answered."""
        undecided = self.suggestions.difference(self.query.marks, self.query.members or ())
        return len(undecided) if self.query.suggests else 0

    def holds(self, hashes: Iterable[int]) -> bool:
        """All of them, also by changes that `matches` has not heard of yet."""
        if self.query.members is not None:
            return all(map(self.query.holds, hashes))
        answers = {hash: self.query.answer_to(hash) for hash in hashes}
        matches = self.matches or Tiles()
        unmarked = [hash for hash, answer in answers.items() if not answer]
        are_matches = np.isin(unmarked, matches.photos.hash[matches.rows]).all()
        return bool(are_matches) and set(answers.values()) <= {None, Answer.YES}
