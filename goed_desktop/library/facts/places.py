"""Where each file was taken: by its own word, or by the photos just before and after it."""

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.library.facts.index import TermIndex
from goed_desktop.library.facts.terms import Field
from goed_desktop.media.metadata.dates import DAY, HOUR
from goed_desktop.media.metadata.fields import DateSource

_CLOSE, _SAME_DAY = HOUR, 12 * HOUR


class Places:
    """A file without a place is in those that its two neighbours in time share.

    One neighbour is enough if it alone is within an hour. Otherwise both must be within twelve.
    """

    def __init__(self, index: TermIndex, term_sets: Ints, dates: Floats, dated_by: Ints) -> None:
        self._index, self._sets = index, term_sets
        self._is_place = index.field == Field.PLACE
        self._has_own = index.sets_with(np.flatnonzero(self._is_place))[term_sets]
        has_clock = (dated_by < DateSource.UPLOADED) & (dates % DAY > 0)
        placed = np.flatnonzero(has_clock & self._has_own)
        rows = np.flatnonzero(has_clock & ~self._has_own & bool(len(placed)))
        placed = placed[np.argsort(dates[placed])]
        times = np.r_[-np.inf, dates[placed], np.inf]
        sets = np.r_[0, term_sets[placed], 0]
        after = np.searchsorted(times, dates[rows])
        back, ahead = dates[rows] - times[after - 1], times[after] - dates[rows]
        is_near = (np.minimum(back, ahead) <= _CLOSE) | (np.maximum(back, ahead) <= _SAME_DAY)
        self._rows = rows[is_near]
        self._before = sets[after - 1 + ((ahead <= _CLOSE) & (back > _CLOSE))][is_near]
        self._after = sets[after - ((back <= _CLOSE) & (ahead > _CLOSE))][is_near]

    def having(self, terms: Ints) -> Mask:
        sets = self._index.sets_with(terms)
        found = sets[self._sets]
        found[self._rows] = sets[self._before] & sets[self._after]
        return found

    @property
    def known(self) -> Mask:
        """Which files are in some place."""
        known = self._has_own.copy()
        known[self._rows] = self._index.share(self._before, self._after, self._is_place)
        return known

    def inferred(self, row: int) -> list[str]:
        """The places of a file that names none itself, the smallest first."""
        at = np.flatnonzero(self._rows == row)
        if not len(at):
            return []
        before, after = (self._index.terms_in(sets[at[0]]) for sets in (self._before, self._after))
        return [self._index.text[t] for t in before if self._is_place[t] and t in after]

    def counts(self, files: Mask) -> Ints:
        """For each term, how many of these files have it, or are inferred to be there."""
        chosen = files[self._rows]
        shared = self._index.shared_counts(self._before[chosen], self._after[chosen])
        counts: Ints = self._index.counts(self._sets[files]) + shared * self._is_place
        return counts
