"""Quantised matrices that stay in memory-mapped files, and are decoded a few rows at a time."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, Self

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.arrays.quantised import Quantised, Rows, stacked

_THREADS = min(os.cpu_count() or 1, 8)
_ROWS_A_PRODUCT = 1 << 15
_SAMPLE = 1 << 14


def in_blocks(compute: Callable[[Any], Floats], items: Any, size: int = 1024) -> Floats:
    """`compute` for `size` items at a time, joined. The default keeps temporaries in the cache."""
    starts = range(0, max(len(items), 1), size)
    return _joined(lambda start: compute(items[start : start + size]), starts)


def _joined(compute: Callable[[Any], Floats], jobs: Sequence[Any]) -> Floats:
    """NumPy releases the GIL, and unlike BLAS's own threads these do not spin while they wait."""
    if len(jobs) == 1:
        return compute(jobs[0])
    with ThreadPoolExecutor(_THREADS) as threads:
        return np.concatenate(list(threads.map(compute, jobs)))


@dataclass(frozen=True, eq=False)
class Matrix:
    """Chosen rows of some shards, as one matrix of (vector − offset) / scale."""

    shards: Sequence[Quantised]
    index: Ints
    """Each row's place among all the shards' rows, or -1 for one that holds `fill`."""
    fill: Floats
    offset: Floats | float = 0
    scale: Floats | float = 1

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, rows: Rows) -> Floats:
        vectors = self._gathered(self.index[rows], lambda each: each.decoded(), self.fill)
        return vectors if np.isscalar(self.scale) else (vectors - self.offset) / self.scale

    def __matmul__(self, weights: Floats) -> Floats:
        """With one column of weights, or a few."""
        columns = (np.atleast_2d(weights.T) / self.scale).astype(np.float32)
        products = self._each(lambda rows: rows.times(columns), _ROWS_A_PRODUCT)
        if not np.isscalar(self.scale):
            products -= columns @ self.offset
        return products if weights.ndim > 1 else products[:, 0]

    def take(self, rows: Rows) -> Self:
        return replace(self, index=self.index[rows])

    def sample(self) -> Floats:
        """Rows from all over, of those that are there."""
        there = np.flatnonzero(self.index >= 0)
        return self[there[:: len(there) // _SAMPLE + 1]]

    @cached_property
    def mean(self) -> Floats:
        sample = self.sample()
        return sample.sum(axis=0, dtype=float).astype(np.float32) / max(len(sample), 1)  # type: ignore[no-any-return]

    @cached_property
    def squared_lengths(self) -> Floats:
        def lengths(rows: Quantised) -> Floats:
            if np.isscalar(self.scale):
                return rows.squared_lengths()[:, None]
            vectors = (rows.decoded() - self.offset) / self.scale
            return np.einsum("ij,ij->i", vectors, vectors)[:, None]  # type: ignore[no-any-return]

        return self._each(lengths, _ROWS_A_PRODUCT if np.isscalar(self.scale) else 1024)[:, 0]

    def _each(self, compute: Callable[[Quantised], Floats], size: int) -> Floats:
        """A few numbers for every row."""
        filled = compute(Quantised(self.fill[None], np.ones(1, "f4")))  # type: ignore[arg-type]
        if len(self) <= self._ends[-1] // 4 or not self.shards:  # Most rows are other libraries'.
            return in_blocks(lambda at: self._gathered(at, compute, filled[0]), self.index, size)
        pieces = [
            shard.at(slice(start, start + size))
            for shard in self.shards
            for start in range(0, len(shard.codes), size)
        ]
        return np.concatenate([_joined(compute, pieces), filled]).take(self.index, axis=0)

    def _gathered(
        self, places: Ints, compute: Callable[[Quantised], Floats], filled: Floats
    ) -> Floats:
        found = [(self.shards[n].at(rows), at) for n, rows, at in by_shard(self._ends, places)]
        values = np.empty((len(places), len(filled)), np.float32)
        values[places < 0] = filled
        for _, alike in groupby(found, lambda each: type(each[0])):
            pieces, where = zip(*alike, strict=True)
            values[np.concatenate(where)] = compute(stacked(pieces))
        return values

    @cached_property
    def _ends(self) -> Ints:
        return np.cumsum([0, *(len(shard.codes) for shard in self.shards)])


def by_shard(ends: Ints, places: Ints) -> Iterator[tuple[int, Ints, Ints]]:
    """Each shard that holds some places: its number, their rows in it, and which they are."""
    numbers = (ends.searchsorted(places, "right") - 1).astype(np.int16)
    order = np.argsort(numbers, kind="stable")
    bounds = numbers[order].searchsorted(np.arange(len(ends)))
    for number in np.flatnonzero(np.diff(bounds)).tolist():
        chosen = order[bounds[number] : bounds[number + 1]]
        yield number, places[chosen] - ends[number], chosen


@dataclass(frozen=True, eq=False)
class Joined:
    """Several features' matrices side by side. Like an array, it has rows and products."""

    matrices: Sequence[Matrix]

    def __len__(self) -> int:
        return len(self.matrices[0])

    def __getitem__(self, rows: Rows | int) -> Floats:
        if isinstance(rows, int | np.integer):
            return self[[rows]][0]  # type: ignore[no-any-return]
        return np.hstack([matrix[rows] for matrix in self.matrices])

    def __matmul__(self, weights: Floats) -> Floats:
        shares = np.split(weights, np.cumsum([len(each.fill) for each in self.matrices[:-1]]))
        products = (m @ w for m, w in zip(self.matrices, shares, strict=True) if w.any())
        return sum(products, np.zeros((len(self), *weights.shape[1:]), np.float32))
