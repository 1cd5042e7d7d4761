"""Stand-ins for the `words` vectors that photos still lack: a linear map of their `visual` ones.

The map is learnt from the library's own photos that have both. It is applied as rows are read, so
estimates take little memory and never reach the cache.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask, distinct
from goed_desktop.arrays.matrix import Matrix
from goed_desktop.arrays.parts import Parts
from goed_desktop.arrays.quantised import Quantised
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import Feature

SAMPLE = 600
"""The photos that are indexed first, for the map to be learnt from."""
NOISE = 1
GAIN = 1.35
"""Regression shrinks towards the mean. Without this, no estimated photo would outrank an indexed
one or be counted as a match. `benchmarks/auto/quick.py` measures both."""

_MOST_FITTED = 1000
_MOST_COPIED = 50_000
_PLANES = 10


def sample_of(hashes: Ints, feature: Feature) -> Ints:
    """The hashes that the feature must reach before it can be estimated for the others."""
    assert feature.parts_from
    cache = VectorCache(feature.parts_from)
    hashes = distinct(hashes[cache.has(hashes)])
    return hashes[_varied(hashes, cache.read(hashes)[0])[:SAMPLE]]


def with_estimates(feature: Feature, hashes: Ints) -> tuple[Matrix, Parts | None, Mask]:
    """As `VectorCache.read`, with the gaps filled if they can be; and which rows were."""
    whole, parts = VectorCache(feature).read(hashes)
    is_real, none = whole.index >= 0, np.zeros(len(hashes), bool)
    if not (feature.parts_from and parts) or is_real.all():
        return whole, parts, none
    source, regions = VectorCache(feature.parts_from).read(hashes)
    pairs = np.flatnonzero((parts.counts > 0) & (source.index >= 0))
    estimated = ~is_real & (source.index >= 0)
    if not (regions and len(pairs) and estimated.any()):
        return whole, parts, none
    pairs = pairs[_varied(hashes[pairs], source.take(pairs))[:_MOST_FITTED]]

    shards, rows = source.shards, source.index
    if np.count_nonzero(estimated) <= _MOST_COPIED:  # Products go through every row of a shard.
        shards, rows = [Quantised.of(source[estimated])], np.cumsum(estimated) - 1
    mapped = _mapped(shards, source[pairs], whole[pairs])
    index = np.where(estimated, _rows_in(whole.shards) + rows, whole.index)
    whole = replace(whole, shards=[*whole.shards, *mapped], index=index)

    mapped = _mapped(regions.shards, regions.of(pairs)[:], parts.of(pairs)[:])
    starts = np.where(estimated, _rows_in(parts.shards) + regions.starts, parts.starts)
    counts = np.where(estimated, regions.counts, parts.counts)
    parts = replace(parts, shards=[*parts.shards, *mapped], starts=starts, counts=counts)
    return whole, parts, estimated


def _varied(hashes: Ints, vectors: Matrix) -> Ints:
    """The rows in an order that takes one from each cell of some random planes, then a second.

    Unlike a farthest-first order it does not favour oddities, and new photos hardly change it.
    """
    planes = np.random.default_rng(0).standard_normal((len(vectors.fill), _PLANES))
    cells = (vectors @ planes > 0) @ (1 << np.arange(_PLANES))
    rows = np.lexsort((hashes, cells))
    turns = np.arange(len(rows)) - cells[rows].searchsorted(cells[rows])
    return rows[np.lexsort((hashes[rows], turns))]


def _mapped(shards: Sequence[Quantised], inputs: Floats, targets: Floats) -> list[Quantised]:
    """The shards, seen through the ridge regression of the targets on the inputs."""
    centred, kind = inputs - inputs.mean(axis=0), type(shards[0])
    scatter = centred.T @ centred + NOISE * np.eye(centred.shape[1], dtype="f4")
    slopes = GAIN * np.linalg.solve(scatter, centred.T @ targets)
    intercept = targets.mean(axis=0) - inputs.mean(axis=0) @ slopes

    class Mapped(Quantised):
        def decoded(self) -> Floats:
            vectors: Floats = kind(*self).decoded() @ slopes + intercept
            return vectors

        def squared_lengths(self) -> Floats:
            return np.square(self.decoded()).sum(axis=1)  # type: ignore[no-any-return]

        def times(self, weights: Floats) -> Floats:
            products: Floats = kind(*self).times(weights @ slopes.T) + weights @ intercept
            return products

    return [Mapped(*shard) for shard in shards]


def _rows_in(shards: Sequence[Quantised]) -> int:
    return sum(len(shard.codes) for shard in shards)
