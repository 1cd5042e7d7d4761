"""The library as points."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goed_desktop.arrays import Floats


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
        mean: Floats = np.full(len(self), 1 / len(self), np.float32) @ self.vectors
        return mean

    @cached_property
    def squared_lengths(self) -> Floats:
        lengths: Floats = np.einsum("ij,ij->i", self.vectors, self.vectors)
        return lengths

    @cached_property
    def spread(self) -> float:
        """The mean squared distance to the mean: the library's natural unit, never zero."""
        rounding = 1e-4 * float(self.squared_lengths.mean())
        return max(float(self.squared_distances(self.mean).mean()), rounding) or 1.0

    def squared_distances(self, point: Floats) -> Floats:
        point = point.astype(np.float32)
        distances: Floats = self.vectors @ (-2 * point)
        distances += self.squared_lengths
        distances += point @ point
        return np.maximum(distances, 0, out=distances)
