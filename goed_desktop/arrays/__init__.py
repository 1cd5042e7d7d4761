"""The kinds of array that the packages pass around, and a way to search one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def ranges(starts: Ints, counts: Ints) -> Ints:
    """`arange(start, start + count)` for each pair, end to end."""
    shifts: Ints = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return np.arange(len(shifts)) + shifts


def distinct(values: Ints) -> Ints:
    """As `np.unique`, which would hold Python's lock and stall the window."""
    values = np.sort(values)
    is_first = np.ones(len(values), bool)
    is_first[1:] = values[1:] != values[:-1]
    return values[is_first]


def sums_by(labels: Ints, vectors: Floats, weights: Floats) -> Floats:
    """Row n is the weighted sum of the vectors that have the label n."""
    from scipy.sparse import csr_array

    shape = int(labels.max(initial=-1)) + 1, len(labels)
    indices = labels, np.arange(len(labels))
    sums: Floats = csr_array((weights.astype(vectors.dtype), indices), shape) @ vectors
    return sums


class Lookup:
    """Finds where keys stand in a long array, in which they may repeat."""

    def __init__(self, keys: Ints) -> None:
        self._rows = np.argsort(keys)
        self._keys = keys[self._rows]

    def find(self, wanted: Ints | list[int]) -> tuple[Ints, Ints]:
        """Every row that holds a wanted key, and for each the key's index in `wanted`."""
        keys = np.asarray(wanted, np.int64)
        in_order = np.argsort(keys)  # Searching in order is several times kinder to the cache.
        first, last = np.empty((2, len(keys)), np.intp)
        first[in_order] = np.searchsorted(self._keys, keys[in_order], "left")
        last[in_order] = np.searchsorted(self._keys, keys[in_order], "right")
        counts = last - first
        indices = np.repeat(np.arange(len(keys)), counts)
        return self._rows[ranges(first, counts)], indices

    def first(self, wanted: Ints | list[int]) -> Ints:
        """The lowest row that holds each wanted key, or -1."""
        rows, indices = self.find(wanted)
        lowest = np.full(len(wanted), len(self._keys))
        np.minimum.at(lowest, indices, rows)
        return np.where(lowest < len(self._keys), lowest, -1)
