"""Scoring a library by a weighted sum of kernels, through a shortlist when it is large."""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.arrays.matrix import Joined, in_blocks
from goed_desktop.retrieval.kernels import Kernel
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.space import Space

EXACT_UP_TO = 20_000
SHORTLIST = 5_000
SHORTLIST_SHARE = 0.015
_WATCHED = 500
_SAMPLE = 500


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σᵢ weightᵢ k(x, centreᵢ) + offset"""

    kernel: Kernel
    centres: Floats
    weights: Floats
    offset: float

    def __call__(self, vectors: Floats | Joined) -> Floats:
        weights = self.weights.astype(np.float32)
        sums = in_blocks(lambda block: self.kernel(block, self.centres) @ weights, vectors)
        return sums + self.offset

    def scores(self, space: Space, allowed: Mask, guide: Floats | None = None) -> Floats:
        """f for every row: exact in a small library, and at the top of a large one.

        One pass of the kernel's linear approximation picks a shortlist, which is scored exactly.
        The other rows keep the approximation, brought to f's scale on a sample. The scores of
        a similar function are a better `guide`, and need a shorter list.
        """
        if len(space) <= EXACT_UP_TO:
            return self(space.vectors)
        size = max(SHORTLIST, int(SHORTLIST_SHARE * len(space)))
        if guide is None:
            guide = self.kernel.tangent(space, self.centres, self.weights)
        else:
            size //= 2
        sample = slice(None, None, len(space) // _SAMPLE)
        scores = _rescaled(guide, guide[sample], self(space.vectors[sample]))
        rows, exact = self._shortlist(space, best_rows(guide, allowed, 8 * size), size)
        if len(rows):
            # A guess must never outrank the best of the exact scores.
            np.minimum(scores, np.quantile(exact, 0.8), out=scores)
            scores[rows] = exact
        return scores

    def _shortlist(self, space: Space, likely: Ints, size: int) -> tuple[Ints, Floats]:
        """Score the first `size` likely rows, and twice as many while the last half pays off."""
        exact = np.empty(0, np.float32)
        while len(exact) < len(likely):
            more = likely[len(exact) : size]
            exact = np.append(exact, in_blocks(lambda rows: self(space.vectors[rows]), more))
            if np.count_nonzero(np.argsort(-exact)[:_WATCHED] >= size // 2) <= _WATCHED // 100:
                break
            size *= 2
        return likely[: len(exact)], exact


def _rescaled(values: Floats, sample: Floats, target: Floats) -> Floats:
    """Map `values` by the rising line that gives `sample` the mean and deviation of `target`."""
    gain = float(target.std()) / (float(sample.std()) or 1)
    rescaled: Floats = (values - sample.mean()) * gain + target.mean()
    return rescaled
