"""The library as points."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.arrays.matrix import Joined
from goed_desktop.arrays.parts import Parts
from goed_desktop.arrays.quantised import Rows

_DECODED_UP_TO = 1 << 24
"""Numbers: 64 MB. Kernel methods read all of a small library at every round."""


@dataclass(frozen=True, eq=False)
class Space:
    """One row a file, and for some features the files' parts. Nothing copies it whole.

    Each feature type is a block of columns. A network's block has unit length; a hand-made
    feature's has zero mean and unit variance in each column. A photo that a later block has not
    reached yet holds that block's mean.
    """

    vectors: Floats | Joined
    """Use only `len`, rows and `@`."""
    blocks: Mapping[str, slice]
    parts: Mapping[str, Parts] = field(default_factory=dict)

    @classmethod
    def of(cls, vectors: Joined, blocks: Mapping[str, slice]) -> Self:
        is_small = len(vectors) * max(block.stop for block in blocks.values()) <= _DECODED_UP_TO
        return cls(vectors[:] if is_small else vectors, blocks)

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def without_parts(self) -> "Space":
        return Space(self.vectors, self.blocks) if self.parts else self

    @property
    def part_counts(self) -> Ints:
        """A feature has either all of a file's parts, or none yet."""
        return np.max([np.zeros(len(self), int), *(p.counts for p in self.parts.values())], axis=0)  # type: ignore[no-any-return]

    def take(self, rows: Rows) -> "Space":
        if isinstance(rows, slice) and rows == slice(None):
            return self
        parts = {name: each.take(rows) for name, each in self.parts.items()}
        if isinstance(self.vectors, Joined):
            return Space(Joined([m.take(rows) for m in self.vectors.matrices]), self.blocks, parts)
        return Space(self.vectors[rows], self.blocks, parts)

    def narrowed(self, chosen: Ints) -> "Space":
        """With just this one of each file's parts."""
        parts = {
            name: replace(each, starts=each.starts + chosen, counts=np.minimum(each.counts, 1))
            for name, each in self.parts.items()
        }
        return replace(self, parts=parts)

    def block(self, name: str) -> "Space":
        """One feature's columns."""
        if len(self.blocks) == 1:
            return self
        if isinstance(self.vectors, Joined):
            return Space(Joined([self.vectors.matrices[list(self.blocks).index(name)]]), {})
        return Space(self.vectors[:, self.blocks[name]], {})

    @cached_property
    def mean(self) -> Floats:
        if isinstance(self.vectors, Joined):
            return np.concatenate([each.mean for each in self.vectors.matrices])
        mean: Floats = np.full(len(self), 1 / len(self), np.float32) @ self.vectors
        return mean

    @cached_property
    def squared_lengths(self) -> Floats:
        if isinstance(self.vectors, Joined):
            return np.add.reduce([each.squared_lengths for each in self.vectors.matrices])  # type: ignore[no-any-return]
        lengths: Floats = np.vecdot(self.vectors, self.vectors)
        return lengths

    @cached_property
    def spread(self) -> float:
        """The mean squared distance to the mean: the library's natural unit, never zero."""
        rounding = 1e-4 * float(self.squared_lengths.mean())
        return max(float(self.squared_distances(self.mean).mean()), rounding) or 1.0

    def product(self, weights: Floats) -> Floats:
        return self.vectors @ weights.astype(np.float32)

    def squared_distances(self, point: Floats) -> Floats:
        distances = self.product(-2 * point)
        distances += self.squared_lengths
        distances += point @ point
        return np.maximum(distances, 0, out=distances)
