"""The library as points."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.blocks import in_blocks

_BLOCK = 25_000


@dataclass(frozen=True, eq=False)
class Space:
    """One float32 row a photo. It may fill most of the memory, so nothing copies it whole.

    Each feature type is a block of columns. A network's block has unit length; a hand-made
    feature's has zero mean and unit variance in each column. A photo that a later block has not
    reached yet holds that block's mean.
    """

    vectors: Floats
    blocks: Mapping[str, slice]

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def mean(self) -> Floats:
        shares = np.full(_BLOCK, 1 / len(self), np.float32)
        parts = in_blocks(lambda block: shares[None, : len(block)] @ block, self.vectors, _BLOCK)
        mean: Floats = parts.sum(axis=0)
        return mean

    @cached_property
    def squared_lengths(self) -> Floats:
        return in_blocks(lambda block: np.vecdot(block, block), self.vectors, _BLOCK)

    @cached_property
    def spread(self) -> float:
        """The mean squared distance to the mean: the library's natural unit, never zero."""
        rounding = 1e-4 * float(self.squared_lengths.mean())
        return max(float(self.squared_distances(self.mean).mean()), rounding) or 1.0

    def product(self, weights: Floats) -> Floats:
        """`vectors @ weights`, on all cores when the library is large."""
        weights = weights.astype(np.float32)
        return in_blocks(lambda block: block @ weights, self.vectors, _BLOCK)

    def squared_distances(self, point: Floats) -> Floats:
        distances = self.product(-2 * point)
        distances += self.squared_lengths
        distances += point @ point
        return np.maximum(distances, 0, out=distances)
