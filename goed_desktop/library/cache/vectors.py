"""The cache of one feature's vectors: one quantised matrix, in memory-mapped joblib files."""

import threading
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats, Ints, Lookup, Mask
from goed_desktop.arrays.matrix import Matrix
from goed_desktop.arrays.parts import Areas, Parts
from goed_desktop.arrays.quantised import Packed, Quantised
from goed_desktop.base.locations import cache_folder
from goed_desktop.library.cache import checksummed
from goed_desktop.library.features import Description, Feature

_MERGED_AT_ONCE = 8
_FULL_BYTES = 16 << 20
_ABANDONED_SECONDS = 3600
_OPENING = threading.Lock()


class _Shard(NamedTuple):
    """Every file that was processed is here, even one that gave no part."""

    hashes: Ints
    codes: Ints
    scales: Floats
    part_counts: Ints
    part_codes: Ints
    part_scales: Floats
    areas: NDArray[Any]
    """Of no width, in a feature that describes another's parts."""


@dataclass(frozen=True, eq=False)
class _Stored:
    shards: Sequence[_Shard]

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(np.concatenate([np.empty(0, np.int64), *(s.hashes for s in self.shards)]))


class VectorCache:
    """Files are never changed, only added and merged, so processes need no lock to share them."""

    def __init__(self, feature: Feature) -> None:
        self._feature = feature
        self.folder = cache_folder() / "vectors" / f"{feature.key}-parts"

    def files(self) -> frozenset[tuple[Path, int, int]]:
        """With their sizes and times, so that the value changes whenever the vectors may have."""
        found, removed = set(), checksummed.finish_removing(self.folder)
        for path in set(self.folder.glob("*.joblib")) - removed:
            with suppress(FileNotFoundError):  # Another process is merging it right now.
                found.add((path, (status := path.stat()).st_size, status.st_mtime_ns))
        return frozenset(found)

    def index(self) -> Lookup:
        """Finds the files that have been processed."""
        return self._stored().lookup

    def has(self, hashes: Ints) -> Mask:
        return self.index().first(hashes) >= 0

    def read(self, hashes: Ints) -> tuple[Matrix, Parts | None]:
        """These files' vectors, a row each, and their parts if the feature has any."""
        feature, stored = self._feature, self._stored()
        shards, index = stored.shards, stored.lookup.first(hashes).astype(np.int32)
        whole = [Quantised(shard.codes, shard.scales) for shard in shards]
        matrix = Matrix(whole, index, np.zeros(feature.size, np.float32))
        if not feature.part_size:
            return matrix, None
        counts = np.concatenate([*(shard.part_counts for shard in shards), np.zeros(1, np.int32)])
        starts, counts = (np.cumsum(counts) - counts)[index], counts[index]
        areas = Areas([shard.areas for shard in shards], starts, counts)
        if feature.parts_from and (others := VectorCache(feature.parts_from).read(hashes)[1]):
            areas, counts = others.areas, np.where(others.counts == counts, counts, 0)
        packed = [Packed(shard.part_codes, shard.part_scales) for shard in shards]
        return matrix, Parts(packed, starts, counts, feature.part_size, areas)

    def add(self, hashes: Ints, described: Sequence[Description]) -> None:
        areas = np.concatenate([each.areas for each in described])
        self._write(
            _Shard(
                np.asarray(hashes, np.int64),
                *Quantised.of(np.stack([each.whole for each in described]), self._feature.codes),
                np.array([len(each.areas) for each in described], np.int32),
                *Packed.of(np.concatenate([each.parts for each in described])),
                np.empty((len(areas), 0), np.uint8) if self._feature.parts_from else areas,
            )
        )
        self._merge()

    def discard(self, unwanted: Ints) -> None:
        for file, *_ in self.files():
            shard = _read(file)
            if shard and not (kept := ~np.isin(shard.hashes, unwanted)).all():
                masks = [kept] * 4 + [np.repeat(kept, shard.part_counts)] * 3
                self._write(
                    _Shard(*(array[mask] for array, mask in zip(shard, masks, strict=True)))
                )
                del shard
                checksummed.remove(file)

    def _write(self, shard: _Shard) -> None:
        if len(shard.hashes):
            checksummed.write_arrays(self.folder / f"{uuid.uuid4().hex}.joblib", tuple(shard))

    def _merge(self) -> None:
        """Join files of a like size, so that a vector is rewritten only a few times."""
        tiers: dict[int, list[Path]] = {}
        for file, size, _ in self.files():
            if size < _FULL_BYTES:
                tiers.setdefault(max(size.bit_length() // 3, 6), []).append(file)
        for files in (tier for tier in tiers.values() if len(tier) >= _MERGED_AT_ONCE):
            if shards := list(filter(None, map(_read, files))):
                self._write(_Shard(*map(np.concatenate, zip(*shards, strict=True))))
            shards.clear()
            for file in files:
                checksummed.remove(file)
            for scratch in self.folder.glob("*.tmp"):
                with suppress(FileNotFoundError):
                    if time.time() - scratch.stat().st_mtime > _ABANDONED_SECONDS:
                        checksummed.remove(scratch)

    def _stored(self) -> _Stored:
        """Checking a file reads all of it, so each is opened once."""
        with _OPENING:
            opened, last = _opened(self.folder)
            # Listing again picks up what a concurrent merge moved into a new file.
            while (files := self.files()) != opened.keys():
                now = {
                    key: opened[key] if key in opened else _read(key[0]) for key in sorted(files)
                }
                opened.clear()
                opened.update(now)
                last[0] = _Stored([shard for shard in now.values() if shard])
            return last[0]


@lru_cache(maxsize=8)
def _opened(folder: Path) -> tuple[dict[tuple[Path, int, int], _Shard | None], list[_Stored]]:
    return {}, [_Stored([])]


def close_files() -> None:
    """Windows cannot delete a file that is mapped."""
    _opened.cache_clear()


def _read(file: Path) -> _Shard | None:
    arrays = checksummed.read_arrays(file, mapped=True)
    return _Shard(*arrays) if arrays else None
