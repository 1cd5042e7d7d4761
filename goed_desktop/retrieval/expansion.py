"""Scoring a library by a weighted sum of kernels, through a shortlist when it is large."""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.arrays.matrix import Joined, in_blocks
from goed_desktop.retrieval.kernels import Kernel
from goed_desktop.retrieval.shortlist import through_shortlist
from goed_desktop.retrieval.space import Space

SHORTLIST = 5_000
SHORTLIST_SHARE = 0.015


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

        One pass of the kernel's linear approximation picks the shortlist. The scores of a similar
        function are a better `guide`, and need a shorter list.
        """

        def exact(rows: Ints | slice) -> Floats:
            listed = np.arange(len(space))[rows]
            return in_blocks(lambda some: self(space.vectors[some]), listed)

        def rough() -> Floats:
            return (
                self.kernel.tangent(space, self.centres, self.weights) if guide is None else guide
            )

        size = max(SHORTLIST, int(SHORTLIST_SHARE * len(space))) // (1 if guide is None else 2)
        return through_shortlist(exact, rough, allowed, size, doublings=3)
