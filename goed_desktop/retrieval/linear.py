"""A linear score of a file's whole vector and its best region, and its value over a library.

f(x) = w·whole(x) + maxᵣ v·region(x, r) − offset
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.evidence import EXACT, Effort
from goed_desktop.retrieval.normaliser import Normaliser, Points, normaliser_of
from goed_desktop.retrieval.phrase import Phrase
from goed_desktop.retrieval.shortlist import through_shortlist
from goed_desktop.retrieval.space import Space

SHORTLIST = 10_000
SHORTLIST_SHARE = 0.04
"""Regions are read for at least so many files, and this share of the library."""
_REGION_GAIN = 4


def needs_shortlist(space: Space, allowed: Mask) -> bool:
    """Whether there are more regions to score than a round has time for."""
    return bool(space.parts) and int(np.count_nonzero(allowed)) > _shortlist_size(space)


def _shortlist_size(space: Space) -> int:
    return max(SHORTLIST, int(SHORTLIST_SHARE * len(space)))


@dataclass(frozen=True, eq=False)
class Linear:
    """The directions are in the library's normalised coordinates."""

    whole: Floats
    region: Floats
    offset: float = 0
    """What a usual file's best region gets from the prior."""
    phrase: Phrase | None = None
    phrase_weight: float = 0
    """The cost of each unit by which a file fits all of the phrase worse than its one vector."""

    def shortfalls(self, files: Space) -> Floats:
        if not (self.phrase and len(self.phrase.pieces) > 1):
            return np.zeros(len(files), np.float32)
        as_one, in_full = self.phrase.fits(files)
        return self.phrase_weight * (as_one - in_full)

    def scores(self, space: Space, allowed: Mask, effort: Effort = EXACT) -> Floats:
        """Exact for the allowed rows, or if `effort` is quick, for a shortlist of them."""
        normaliser, size = normaliser_of(space), _shortlist_size(space)
        exact = partial(self.exact, normaliser, space)
        if not (normaliser.columns or self.phrase):
            return exact(slice(None))
        if effort.quick or not needs_shortlist(space, allowed):
            rough = partial(normaliser.along, space, self._summary(normaliser))
            return through_shortlist(exact, rough, allowed, size, leads=effort.leads)
        blocks = []
        for start in range(0, len(space), size):
            effort.progress("Looking inside every photo", start, len(space))
            blocks.append(exact(slice(start, start + size)))
        return np.concatenate(blocks)

    def sample_scores(self, normaliser: Normaliser) -> Floats:
        """Of the files that stand for the library."""
        return self.point_scores(normaliser.sample) - self.shortfalls(normaliser.sampled)

    def point_scores(self, points: Points) -> Floats:
        """But for the phrase's shortfalls."""
        best = points.region_scores(self.region).max(axis=1)
        return points.whole @ self.whole + np.where(np.isfinite(best), best - self.offset, 0)

    def exact(self, normaliser: Normaliser, space: Space, rows: Ints | slice) -> Floats:
        files, whole = space.take(rows), normaliser.along(space, self.whole, rows)
        best, _ = normaliser.best_regions(files, self.region)
        whole += np.nan_to_num(best - self.offset) - self.shortfalls(files)
        return whole

    def _summary(self, normaliser: Normaliser) -> Floats:
        """A whole vector is much like a mean of its regions, so it answers to their direction.

        It shows only a little of any one region, so that direction counts several times.
        """
        direction = self.whole.copy()
        for name, columns in normaliser.columns.items():
            if len(block := direction[normaliser.sampled.blocks[name]]) == len(
                self.region[columns]
            ):
                block += _REGION_GAIN * self.region[columns]
        return direction
