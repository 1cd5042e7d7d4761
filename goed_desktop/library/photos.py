"""A library's photos as columns, compact enough for a million."""

import os
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats, Ints, Lookup, Mask
from goed_desktop.base.paths import absolute
from goed_desktop.base.text import photos_and_videos
from goed_desktop.library.facts.finder import Columns, Finder
from goed_desktop.library.facts.index import term_index
from goed_desktop.library.walk import is_within

COLUMNS = {
    "folder": "i4", "name": "S1", "modified": "f8", "ready": "?", "offline": "?",
    "hash": "i8", "format": "S4", "width": "i4", "height": "i4", "taken": "f8",
    "camera": "u4", "fingerprint": "i8", "digest": "i8", "measurements": "i8",
    "video": "?", "duration": "f4",
    "has_facts": "?", "date": "f8", "dated_by": "i1", "latitude": "f4", "longitude": "f4",
    "rating": "i1", "terms": "i4", "copy_group": "i8", "file": "i8",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Photos:
    """One row a file, sorted by folder and name. Byte copies share their `hash`.

    Until a file is `ready`, the columns that need its pixels are zero.
    """

    folders: Sequence[str]
    folder: Ints
    name: NDArray[np.bytes_]
    modified: Floats
    ready: Mask
    offline: Mask
    hash: Ints
    format: NDArray[np.bytes_]
    width: Ints
    height: Ints
    taken: Floats
    """By the camera's clock, and so the same for all files with these bytes."""
    camera: Ints
    fingerprint: Ints
    digest: Ints
    """A hash of the pixels."""
    measurements: Ints
    """Packed: see `measurements.py`."""
    video: Mask
    duration: Floats
    has_facts: Mask
    date: Floats
    """The best of all sources, as seconds on a clock at the scene."""
    dated_by: Ints
    """A `DateSource`."""
    latitude: Floats
    longitude: Floats
    rating: Ints
    terms: Ints
    """The number of its set of places, names and texts."""
    copy_group: Ints
    """Shared by copies and by nothing else: not by edits, bursts or RAW+JPEG pairs."""
    file: Ints
    """A hash of the path, to find the same file in another table."""

    @classmethod
    def unnamed(cls, count: int) -> Self:
        """Rows for vectors that have no files."""
        columns: dict[str, Any] = {name: np.zeros(count, kind) for name, kind in COLUMNS.items()}
        for name in ("taken", "latitude", "longitude"):
            columns[name][:] = np.nan
        rows = np.arange(count)
        columns.update(dict.fromkeys(("hash", "digest", "copy_group", "file"), rows))
        columns.update(name=rows.astype("S9"), ready=np.ones(count, bool))
        return cls(folders=[""], **columns)

    def __len__(self) -> int:
        return len(self.folder)

    def path(self, row: int) -> Path:
        return Path(self.folders[self.folder[row]], os.fsdecode(self.name[row]))

    def row_of(self, path: str | os.PathLike[str]) -> int | None:
        row = self._row_at(os.fspath(path))  # On Windows, respelling a path asks the disk.
        return self._row_at(absolute(path)) if row is None else row

    def _row_at(self, path: str) -> int | None:
        folder, name = os.path.split(path)
        number = bisect_left(self.folders, folder)
        if number == len(self.folders) or self.folders[number] != folder:
            return None
        start, stop = np.searchsorted(self.folder, np.array([number, number + 1], "i4"))
        row = int(start + np.searchsorted(self.name[start:stop], os.fsencode(name)))
        return row if row < stop and self.name[row] == os.fsencode(name) else None

    def take(self, rows: Ints | Mask) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in COLUMNS})

    def counts(self) -> tuple[int, int]:
        """How many photos and how many videos have been read, on the drives that are there."""
        there = self.ready & ~self.offline
        return int((there & ~self.video).sum()), int((there & self.video).sum())

    def counted(self, rows: Ints) -> str:
        videos = int(np.count_nonzero(self.video[rows]))
        return photos_and_videos(len(rows) - videos, videos)

    def within(self, folder: str) -> Mask:
        return np.array([is_within(path, [folder]) for path in self.folders], bool)[self.folder]

    @cached_property
    def by_hash(self) -> Lookup:
        return Lookup(self.hash)

    @cached_property
    def finder(self) -> Finder:
        columns = Columns(*(getattr(self, name) for name in Columns._fields))
        return Finder(term_index(), columns)


@dataclass(frozen=True)
class Skipped:
    """A file or folder that cannot be searched, and why."""

    path: Path
    reason: str


class Listed(NamedTuple):
    """One folder's share of an inventory."""

    revision: tuple[object, ...]
    rows: slice
    skipped: Sequence[Skipped]


@dataclass(frozen=True, eq=False)
class Inventory:
    """All that the catalogue knows of some folders, at one revision."""

    photos: Photos = field(default_factory=lambda: Photos.unnamed(0))
    skipped: Sequence[Skipped] = ()
    revision: int = 0
    listed: Sequence[Listed] = ()
    unsaved: int = 0
    """How many rows have been read since a snapshot was last saved."""
