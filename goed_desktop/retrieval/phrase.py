"""How well photos fit a text, by the network's own absolute scores, with every word counting.

A phrase's vector is much like a sum of its words', so by itself it finds either a dog or a beach.
"""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.space import Space

WHOLE, BEST_REGION, MEAN_REGION = 0.2, 0.8, 1.4
"""A fit's three terms. The last lifts general words, such as "dog", which captions seldom use."""
SMALL_THING = 1.45
"""A thing in one corner has only its best region to show, which then counts this much."""
COMPOUND = 0.03
"""A phrase that beats all its pieces by more than this is a name of its own, as "hot dog" is."""
MISSING_WORD, SLACK = 2.5, 0.005
"""How hard it is held against a photo that it fits a phrase better with a word left out, by
more than the slack."""


@dataclass(frozen=True, eq=False)
class Phrase:
    """A text's `words` direction, and those of its pieces."""

    direction: Floats
    clauses: tuple["Phrase", ...] = ()
    """The things that must all be there: "dog" and "beach"."""
    shortened: tuple["Phrase", ...] = ()
    """The same with one word left out: "red" and "car"."""
    is_understated: bool = False
    """Its fits are low even where it is there. So it is with people, whom captions seldom call
    that, and with clauses, of which only the weakest counts."""

    @property
    def pieces(self) -> list["Phrase"]:
        """Itself first."""
        return [self, *(each for part in self.clauses + self.shortened for each in part.pieces)]

    def fits(self, files: Space) -> tuple[Floats, Floats]:
        """Each file's fit to the text as one vector, and to all that it says."""
        directions = np.array([piece.direction for piece in self.pieces])
        fits = dict(zip(self.pieces, _fits(files, directions).T, strict=True))
        return fits[self], self._combined(fits)

    def _combined(self, fits: dict["Phrase", Floats]) -> Floats:
        if not (pieces := self.clauses or self.shortened):
            return fits[self]
        best = np.max([fits[piece] for piece in pieces], axis=0)
        gain = fits[self] - best
        if self.clauses:
            least = np.min([clause._combined(fits) for clause in self.clauses], axis=0)
        else:
            least = best + MISSING_WORD * np.minimum(gain + SLACK, 0)
        return least + (fits[self] - least) * np.clip(gain / COMPOUND - 1, 0, 1)  # type: ignore[no-any-return]


def _fits(files: Space, directions: Floats) -> Floats:
    """By file and direction. A file without regions is its own only region."""
    whole = files.block("words").product(directions.T)
    best, mean = whole.copy(), whole.copy()
    if (parts := files.parts.get("words")) and (has := parts.counts > 0).any():
        counts, scores = parts.counts[has], parts.of(has) @ directions.T
        starts = np.cumsum(counts) - counts
        best[has] = np.maximum.reduceat(scores, starts)
        mean[has] = np.add.reduceat(scores, starts) / counts[:, None]
    subject = WHOLE * whole + BEST_REGION * best + MEAN_REGION * mean
    fits: Floats = np.maximum(subject, SMALL_THING * best)
    return fits
