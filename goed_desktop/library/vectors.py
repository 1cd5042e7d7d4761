"""The cache of one feature's vectors: joblib files of many photos each, read memory-mapped."""

import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from goed_desktop.arrays import Floats, Ints, Lookup, Mask
from goed_desktop.library import sealed
from goed_desktop.library.features import Feature
from goed_desktop.places import cache_folder

_FULL_BYTES = 16 << 20
_MOST_SMALL_FILES = 16
_ROWS_A_COPY = 8192
_ABANDONED_SECONDS = 3600


class VectorCache:
    """Files are never changed, only added and merged, so processes need no lock to share them."""

    def __init__(self, feature: Feature) -> None:
        self._folder = cache_folder() / "vectors" / f"{feature.name}-{feature.version}"

    def files(self) -> frozenset[Path]:
        return frozenset(self._folder.glob("*.joblib"))

    def contents(self) -> Ints:
        """Every photo that has a vector."""
        parts = [np.array(contents) for contents, _ in self._read_all()]
        return np.concatenate([np.empty(0, np.int64), *parts])

    def has(self, contents: Ints) -> Mask:
        return Lookup(self.contents()).first(contents) >= 0

    def fill(self, contents: Ints, out: Floats) -> Mask:
        """Copy each photo's vector into its row of `out`, and say which rows had one."""
        lookup, found = Lookup(contents), np.zeros(len(contents), bool)
        for stored, vectors in self._read_all():
            rows, sources = lookup.find(stored)
            for start in range(0, len(rows), _ROWS_A_COPY):
                part = slice(start, start + _ROWS_A_COPY)
                out[rows[part]] = vectors[sources[part]]
            found[rows] = True
        return found

    def add(self, contents: Ints, vectors: Floats) -> None:
        self._write(contents, vectors)
        with suppress(FileNotFoundError):  # Another process is merging them right now.
            small = [file for file in self.files() if file.stat().st_size < _FULL_BYTES]
            if len(small) > _MOST_SMALL_FILES:
                self._merge(small)

    def discard(self, unwanted: Ints) -> None:
        for file in self.files():
            shard = sealed.read_arrays(file, mapped=False)
            if shard and not (kept := ~np.isin(shard[0], unwanted)).all():
                if kept.any():
                    self._write(shard[0][kept], shard[1][kept])
                _remove(file)

    def _write(self, contents: Ints, vectors: Floats) -> None:
        shard = np.asarray(contents, np.int64), np.asarray(vectors, np.float32)
        sealed.write_arrays(self._folder / f"{uuid.uuid4().hex}.joblib", shard)

    def _merge(self, files: list[Path]) -> None:
        if shards := [shard for file in files if (shard := sealed.read_arrays(file, mapped=False))]:
            self._write(*map(np.concatenate, zip(*shards, strict=True)))
        for file in files:
            _remove(file)
        for scratch in self._folder.glob("*.tmp"):
            if time.time() - scratch.stat().st_mtime > _ABANDONED_SECONDS:
                _remove(scratch)

    def _read_all(self) -> Iterator[tuple[Ints, Floats]]:
        # Listing again picks up what a concurrent merge moved into a new file.
        seen: set[Path] = set()
        while unread := self.files() - seen:
            seen |= unread
            for file in unread:
                if shard := sealed.read_arrays(file, mapped=True):
                    yield shard


def _remove(file: Path) -> None:
    with suppress(OSError):  # On Windows it may be mapped; a duplicate does no harm.
        file.unlink()
