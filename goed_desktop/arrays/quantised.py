"""Rows of numbers in 16, 8 or 2 bits each, and their products with a few directions."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask

Rows = Ints | Mask | slice | list[int]

_SHIFTS = np.array([[0], [2], [4], [6]], np.uint8)
_ROWS_IN_CACHE = 4096


class Quantised(NamedTuple):
    """Row i is codes[i] × scales[i]."""

    codes: Ints
    scales: Floats

    @classmethod
    def of(cls, vectors: Floats, kind: type[np.integer[Any]] = np.int8) -> Self:
        scales = np.abs(vectors, dtype="f4").max(axis=1, initial=1e-20) / np.iinfo(kind).max
        return cls(np.rint(vectors / scales[:, None]).astype(kind, order="C"), scales)

    def at(self, rows: Rows) -> Self:
        is_listed = isinstance(rows, np.ndarray) and rows.dtype != bool
        codes = self.codes.take(rows, axis=0) if is_listed else self.codes[rows]  # type: ignore[arg-type]
        return type(self)(codes, self.scales[rows])

    def decoded(self) -> Floats:
        return self.codes * self.scales[:, None]

    def squared_lengths(self) -> Floats:
        import simsimd

        if self.codes.dtype != np.int8 or not self.codes.size:
            return np.square(self.decoded()).sum(axis=1)  # type: ignore[no-any-return]
        sums = np.asarray(simsimd.dot(self.codes, self.codes), np.float32)
        return sums * self.scales**2

    def times(self, weights: Floats) -> Floats:
        """`decoded() @ weights.T`. Each weight is two bytes, so that integer products serve."""
        if self.codes.dtype != np.int8 or not self.codes.size:
            return self.decoded() @ weights.T
        coarse = Quantised.of(weights)
        both = stacked([coarse, Quantised.of(weights - coarse.decoded())])
        mix = np.tile(np.eye(len(weights), dtype="f4"), (2, 1)) * both.scales[:, None]
        products: Floats = _products(self.codes, both.codes) @ mix * self.scales[:, None]
        return products


class Packed(Quantised):
    """Two bits a number: row i is (levels[i] − 1.5) × scales[i]. Its width is a multiple of 4.

    A byte holds the levels at one place in each quarter of the row. Keeping every number coarsely
    loses far less than keeping a quarter of them well, and needs no fitting to any photos.
    """

    @classmethod
    def of(cls, vectors: Floats, kind: type[np.integer[Any]] = np.uint8) -> Self:
        count, width = vectors.shape
        squares = np.vecdot(vectors, vectors)
        # For normally distributed numbers, the best step is their standard deviation.
        steps = np.sqrt(squares / max(width, 1)) + 1e-20
        levels = np.clip(np.floor(vectors / steps[:, None]) + 2, 0, 3)
        # This scale leaves products with the row unbiased (Gao and Long's RaBitQ, 2024).
        scales = squares / (np.vecdot(vectors, levels - 1.5) + 1e-20)
        quarters = levels.astype(kind).reshape(count, 4, width // 4)
        codes = quarters << _SHIFTS
        return cls(codes.sum(axis=1, dtype=kind), scales.astype(np.float16))

    @classmethod
    def from_bytes(cls, data: Ints, width: int) -> Self:
        """Raises `ValueError` unless they are whole rows of this width, with finite scales."""
        rows = np.frombuffer(data, [("codes", np.uint8, (width // 4,)), ("scale", "<f2")])
        if not np.isfinite(rows["scale"]).all():
            raise ValueError("a region's vector is damaged")
        return cls(rows["codes"], rows["scale"])

    def to_bytes(self) -> Ints:
        return np.hstack([self.codes, self.scales.astype("<f2")[:, None].view(np.uint8)]).ravel()

    def decoded(self) -> Floats:
        levels = self.codes[:, None] >> _SHIFTS & 3
        vectors = levels.reshape(len(levels), 4 * self.codes.shape[1]).astype(np.float32)
        vectors -= 1.5
        vectors *= self.scales[:, None].astype(np.float32)
        return vectors

    def times(self, weights: Floats) -> Floats:
        """One byte a weight is ample here. Masks pick out each level where it lies, unshifted."""
        rounded = Quantised.of(weights)
        quarters = [np.ascontiguousarray(each) for each in np.split(rounded.codes, 4, axis=1)]
        sums = np.zeros((len(self.codes), len(weights)), np.float32)
        for start in range(0, len(sums), _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            signed = (self.codes[rows] ^ 0x80).view(np.int8)  # The last level is now 2 too low.
            for mask, quarter in zip((3, 12, 48, -64), quarters, strict=True):
                sums[rows] += _products(signed & mask, quarter) / (mask & -mask)
        sums += 2 * quarters[3].sum(axis=1) - 1.5 * rounded.codes.sum(axis=1)
        products: Floats = sums * rounded.scales * self.scales[:, None]
        return products


def stacked(pieces: Sequence[Quantised]) -> Quantised:
    return type(pieces[0])(*map(np.concatenate, zip(*pieces, strict=True)))


def _products(left: Ints, right: Ints) -> Floats:
    import simsimd

    return np.asarray(simsimd.cdist(left, right, "dot", out_dtype="float32"))
