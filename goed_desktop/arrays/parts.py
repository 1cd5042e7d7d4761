"""The parts of files: the regions of a photo, or of a video's moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats, Ints, Mask, ranges
from goed_desktop.arrays.matrix import Matrix, by_shard
from goed_desktop.arrays.quantised import Quantised, Rows

GRID = 14
"""A region is a set of cells in this many rows and columns, stretched over the upright picture."""

AREA = np.dtype([("mask", np.uint8, -(-GRID * GRID // 8))])


def areas_of(masks: Mask) -> NDArray[Any]:
    """From a row of cells for each part."""
    areas = np.empty(len(masks), AREA)
    areas["mask"] = np.packbits(masks, axis=1)
    return areas


def masks_of(areas: NDArray[Any]) -> Mask:
    return np.unpackbits(areas["mask"], axis=1, count=GRID * GRID).astype(bool)


@dataclass(frozen=True, eq=False)
class Areas:
    """Where the parts of some files are. A file has `counts` of them, from `starts` on."""

    shards: Sequence[NDArray[Any]]
    starts: Ints
    counts: Ints

    def take(self, files: Rows) -> Self:
        return replace(self, starts=self.starts[files], counts=self.counts[files])

    def of(self, files: Rows) -> NDArray[Any]:
        """File after file."""
        index = ranges(self.starts[files], self.counts[files])
        areas = np.empty(len(index), AREA)
        for number, rows, chosen in by_shard(np.cumsum([0, *map(len, self.shards)]), index):
            areas[chosen] = self.shards[number][rows]
        return areas


@dataclass(frozen=True, eq=False)
class Parts:
    """One feature's vectors for the parts of some files, laid out as their areas are."""

    shards: Sequence[Quantised]
    starts: Ints
    counts: Ints
    width: int
    areas: Areas

    def take(self, files: Rows) -> Self:
        starts, counts = self.starts[files], self.counts[files]
        return replace(self, starts=starts, counts=counts, areas=self.areas.take(files))

    def of(self, files: Rows) -> Matrix:
        """File after file."""
        index = ranges(self.starts[files], self.counts[files])
        return Matrix(self.shards, index, np.zeros(self.width, np.float32))

    def best(self, weights: Floats, files: Rows = slice(None)) -> Floats:
        """Each file's highest product of a part with the weights; −∞ where it has no part."""
        counts, products = self.counts[files], self.of(files) @ weights
        best = np.full((len(counts), *weights.shape[1:]), -np.inf, np.float32)
        best[counts > 0] = np.maximum.reduceat(products, (np.cumsum(counts) - counts)[counts > 0])
        return best
