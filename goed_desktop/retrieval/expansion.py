"""Scoring a library by a weighted sum of kernels, through a shortlist when it is large."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.kernels import Kernel
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.space import Space

EXACT_UP_TO = 20_000
SHORTLIST = 5_000
SHORTLIST_SHARE = 0.015
_SAMPLE = 500
_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σᵢ weightᵢ k(x, centreᵢ) + offset"""

    kernel: Kernel
    centres: Floats
    weights: Floats
    offset: float

    def __call__(self, vectors: Floats) -> Floats:
        weights = self.weights.astype(np.float32)
        sums = in_blocks(lambda block: self.kernel(block, self.centres) @ weights, vectors)
        return sums + self.offset

    def scores(self, space: Space, allowed: Mask) -> Floats:
        """f for every row: exact in a small library, and at the top of a large one.

        One pass of the kernel's linear approximation picks a shortlist, which is scored exactly.
        The other rows keep the approximation, brought to f's scale on a sample.
        """
        if len(space) <= EXACT_UP_TO:
            return self(space.vectors)
        rough = self.kernel.tangent(space, self.centres, self.weights)
        rows = np.sort(best_rows(rough, allowed, max(SHORTLIST, int(SHORTLIST_SHARE * len(space)))))
        sample = slice(None, None, len(space) // _SAMPLE)
        scores = _rescaled(rough, rough[sample], self(space.vectors[sample]))
        if len(rows):
            exact = self(space.vectors[rows])
            # A guess must never outrank the best of the exact scores.
            np.minimum(scores, np.quantile(exact, 0.8), out=scores)
            scores[rows] = exact
        return scores


def in_blocks(score: Callable[[Floats], Floats], vectors: Floats) -> Floats:
    """Score a few rows at a time, so that temporary arrays stay in the processor's cache."""
    starts = range(0, len(vectors), _BLOCK)
    return np.concatenate([score(vectors[start : start + _BLOCK]) for start in starts])


def _rescaled(values: Floats, sample: Floats, target: Floats) -> Floats:
    """Map `values` by the rising line that gives `sample` the mean and deviation of `target`."""
    gain = float(target.std()) / (float(sample.std()) or 1)
    rescaled: Floats = (values - sample.mean()) * gain + target.mean()
    return rescaled
