"""The indexed photos of a library, as points that methods can work on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.arrays.matrix import Joined, Matrix
from goed_desktop.arrays.parts import Parts
from goed_desktop.arrays.quantised import Quantised, stacked
from goed_desktop.library.cache.estimates import with_estimates
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import FEATURES, Feature, feature_key
from goed_desktop.library.photos import Photos
from goed_desktop.retrieval.phrase import Phrase
from goed_desktop.retrieval.space import Space
from goed_desktop.search.corpus.describe import Described, described
from goed_desktop.search.corpus.moments import Moments
from goed_desktop.search.corpus.stacks import find_stacks
from goed_desktop.search.query.sample import REGIONS, Box, Sample

_OF_THE_PICTURE = ("hash", "format", "width", "height", "measurements", "video", "duration")


@dataclass(frozen=True, eq=False)
class Corpus:
    """A snapshot of a library's indexed files: their facts, vectors and stacks, row for row."""

    photos: Photos
    space: Space
    """A row a file, and then the videos' further moments."""
    moments: Moments
    offset: Floats
    scale: Floats
    """A point is (raw vector − offset) / scale."""
    stacks: Ints
    """For each row, the lowest row among its copies, burst or RAW+JPEG pair."""
    estimated: Mask
    """The files whose `words` vectors are only estimated so far."""
    _described: dict[tuple[int, Box | None, str], Described] = field(default_factory=dict)
    """By hash, box and feature, for samples that are no plain row."""

    @classmethod
    def load(cls, photos: Photos, features: Sequence[Feature]) -> Self:
        """From the cache: the photos that the first feature has reached."""
        indexed = photos.ready & VectorCache(features[0]).has(photos.hash)
        photos = photos if indexed.all() else photos.take(indexed)
        moments = Moments.load(photos)
        hashes = moments.hashes(photos)
        read = {feature.name: with_estimates(feature, hashes) for feature in features}
        corpus = cls._of(photos, {name: matrix for name, (matrix, _, _) in read.items()})
        space = replace(corpus.space, parts={name: p for name, (_, p, _) in read.items() if p})
        first: Any = read[features[0].name][0].take(slice(len(photos)))
        stacks = find_stacks(photos, first) if len(photos) else corpus.stacks
        for *_, rows in read.values():
            corpus.estimated[moments.file_of[rows]] = True
        return replace(corpus, space=space, moments=moments, stacks=stacks)

    @classmethod
    def of_vectors(cls, raw: Mapping[str, Floats]) -> Self:
        """From arrays that have no files, by feature name."""
        rows = np.arange(len(next(iter(raw.values()))))
        matrices = {
            name: Matrix(
                [Quantised.of(vectors, _kind(name))], rows, np.zeros_like(vectors[0], "f4")
            )
            for name, vectors in raw.items()
        }
        return cls._of(Photos.unnamed(len(rows)), matrices)

    @classmethod
    def _of(cls, photos: Photos, matrices: Mapping[str, Matrix]) -> Self:
        scaled = [_scaled(name, matrix) for name, matrix in matrices.items()]
        ends = np.cumsum([0, *(len(matrix.fill) for matrix in scaled)]).tolist()
        blocks = dict(zip(matrices, map(slice, ends, ends[1:]), strict=True))
        offset = np.concatenate([np.zeros_like(each.fill) + each.offset for each in scaled])
        scale = np.concatenate([np.zeros_like(each.fill) + each.scale for each in scaled])
        space, count = Space.of(Joined(scaled), blocks), len(photos)
        stacks, estimated = np.arange(count), np.zeros(count, bool)
        return cls(photos, space, Moments(count), offset, scale, stacks, estimated)

    def __len__(self) -> int:
        return len(self.photos)

    def subset(self, rows: Ints | Mask) -> Self:
        _, first, stack = np.unique(self.stacks[rows], return_index=True, return_inverse=True)
        moments, with_moments = self.moments.take(np.arange(len(self))[rows])
        photos, space = self.photos.take(rows), self.space.take(with_moments)
        taken = replace(self, photos=photos, space=space, moments=moments)
        return replace(taken, stacks=first[stack], estimated=self.estimated[rows])

    def unlabelled(self) -> Self:
        """With only what the pictures show: no folder, name or fact can give a topic away."""
        kept = {name: getattr(self.photos, name) for name in _OF_THE_PICTURE}
        return replace(self, photos=replace(Photos.unnamed(len(self)), **kept))

    @cached_property
    def stacked(self) -> Ints:
        """The rows that share a stack with another."""
        return np.flatnonzero(np.bincount(self.stacks)[self.stacks] > 1)

    def with_stack_mates(self, rows: Ints) -> Ints:
        mates = self.stacked[np.isin(self.stacks[self.stacked], self.stacks[rows])]
        return np.union1d(rows, mates)

    def one_a_stack(self, chosen: Mask) -> Mask:
        """Of the chosen rows, only the first of each stack."""
        chosen, stacked = chosen.copy(), self.stacked[chosen[self.stacked]]
        chosen[stacked] = False
        chosen[stacked[np.unique(self.stacks[stacked], return_index=True)[1]]] = True
        return chosen

    def example(self, row: int, click: tuple[float, float] | None = None) -> Sample:
        """A sample that brings its vectors, and so works on a corpus that lacks it."""
        sample = Sample.at(self.photos, row)
        if self.space.parts:
            return self.carrying([sample.clicked(*click) if click else sample])[0]
        vector = self.space.vectors[row] * self.scale + self.offset
        blocks = self.space.blocks.items()
        return replace(sample, vectors={feature_key(name): vector[at] for name, at in blocks})

    def carrying(self, samples: Sequence[Sample]) -> list[Sample]:
        """The same samples, each bringing all the vectors that are known of it."""
        carrying = list(samples)
        for name in self.space.blocks:
            key = feature_key(name)
            for n, (whole, regions) in enumerate(self._describe(samples, name)):
                known = {key: whole, key + REGIONS: regions and regions.to_bytes()}
                vectors = {key: each for key, each in known.items() if each is not None}
                carrying[n] = replace(carrying[n], vectors={**carrying[n].vectors, **vectors})
        return carrying

    def locate(self, samples: Sequence[Sample]) -> tuple[Floats, Ints, Mask]:
        """Each sample's point, its row or -1, and whether anything is known of it at all."""
        rows, others = self._rows_and_others(samples)
        points, known = np.tile(self.space.mean, (len(samples), 1)), rows >= 0
        points[known] = self.space.vectors[rows[known]]
        for name, columns in self.space.blocks.items():
            for n, each in zip(
                others, self._describe([samples[n] for n in others], name), strict=True
            ):
                if each.whole is not None:
                    points[n, columns] = (each.whole - self.offset[columns]) / self.scale[columns]
                    known[n] = True
        return points, rows, known

    def regions_of(self, samples: Sequence[Sample]) -> dict[str, Parts]:
        """By feature: all of a sample's regions, or those that its box means."""
        rows, others = self._rows_and_others(samples)
        found = {}
        for name, parts in self.space.parts.items():
            own = [each.regions for each in self._describe([samples[n] for n in others], name)]
            taken = parts.take(rows)
            taken.counts[others] = counts = [len(each.codes) if each else 0 for each in own]
            stored = sum(len(shard.codes) for shard in parts.shards)
            taken.starts[others] = stored + np.cumsum(counts) - counts
            added = [stacked(list(filter(None, own)))] if any(own) else []
            found[name] = replace(taken, shards=[*parts.shards, *added])
        most = np.max([np.zeros(len(rows), int), *(each.counts for each in found.values())], axis=0)
        for each in found.values():  # Described on two computers, a photo's regions may differ.
            each.counts[each.counts < most] = 0
        return found

    def direction_of(self, phrase: Phrase | None) -> Floats | None:
        if phrase is None:
            return None
        direction = np.zeros(len(self.offset), np.float32)
        direction[self.space.blocks["words"]] = phrase.direction
        return direction

    def _rows_and_others(self, samples: Sequence[Sample]) -> tuple[Ints, list[int]]:
        rows = self.photos.by_hash.first([sample.hash for sample in samples])
        for n, sample in enumerate(samples):
            if sample.time is not None:
                rows[n] = self.moments.row_at(int(rows[n]), sample.time)
        return rows, [n for n, sample in enumerate(samples) if sample.box or rows[n] < 0]

    def _describe(self, samples: Sequence[Sample], name: str) -> list[Described]:
        new = [
            each for each in samples if (each.picture_hash, each.box, name) not in self._described
        ]
        for sample, found in zip(new, described(new, name), strict=True):
            if found.whole is not None:
                self._described[sample.picture_hash, sample.box, name] = found
        nothing = Described(None, None)
        return [
            self._described.get((each.picture_hash, each.box, name), nothing) for each in samples
        ]


def _kind(name: str) -> type[np.int8 | np.int16]:
    return FEATURES[name].codes if name in FEATURES else np.int16


def _scaled(name: str, matrix: Matrix) -> Matrix:
    """Z-scored if the feature asks for it, with the mean in rows that it has yet to reach."""
    is_standardised = name in FEATURES and FEATURES[name].standardised
    if not ((is_standardised or (matrix.index < 0).any()) and len(sample := matrix.sample())):
        return matrix
    mean, spread = sample.mean(axis=0, dtype=float).astype("f4"), sample.std(axis=0, dtype=float)
    if not is_standardised:
        return replace(matrix, fill=mean)
    return replace(
        matrix, fill=mean, offset=mean, scale=np.where(spread > 1e-4, spread, 1).astype("f4")
    )
