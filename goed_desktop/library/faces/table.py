"""A library's faces as columns, each in its group."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from goed_desktop.arrays import Floats, Ints, Lookup, Mask, sums_by
from goed_desktop.base.progress import Progress, silent
from goed_desktop.library.cache.stills import moment_hash, read_storyboards
from goed_desktop.library.catalogue import catalogue
from goed_desktop.library.faces import cache
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.vision.faces.description import FOUND, Records, vectors_of
from goed_desktop.vision.faces.grouping import grouped
from goed_desktop.vision.faces.pictures import area

FACE = np.dtype([("key", "<i8"), ("hash", "<i8"), ("time", "<f8"), ("date", "<f8"), *FOUND.descr])
"""`key` stands for the file's `hash`, the `time` in a video and the box. NaN is no time or date."""

_MIXERS = np.random.RandomState(0).randint(2**62, size=5, dtype=np.int64) * 2 + 1


class Face(NamedTuple):
    """A face in a file."""

    key: int
    hash: int
    path: Path
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, as shares of the upright picture."""
    time: float | None
    """In a video. None is its first frame, or a photo."""


def placed(found: Records, hashes: Ints | int, times: Floats | float, dates: Floats) -> Records:
    """What was found, as `FACE`s."""
    faces = np.zeros(len(found), FACE)
    for name in ("box", "weight", "code"):
        faces[name] = found[name]
    faces["hash"], faces["time"], faces["date"] = hashes, times, dates
    faces["key"] = pictures_of(faces) + np.rint(faces["box"] * 1e4).astype(np.int64) @ _MIXERS[1:]
    return faces


def pictures_of(faces: Records) -> Ints:
    """Equal for the faces of one photo, or of one frame."""
    milliseconds = np.nan_to_num(np.rint(faces["time"] * 1000), nan=-1).astype(np.int64)
    pictures: Ints = faces["hash"] + milliseconds * _MIXERS[0]
    return pictures


def dates_of(photos: Photos, rows: Ints) -> Floats:
    """When a file was last saved says nothing of how old a face is."""
    return np.where(photos.dated_by[rows] < DateSource.UPLOADED, photos.date[rows], np.nan)


@dataclass(frozen=True, eq=False)
class Faces:
    """One row a face: the found ones by date, then any that were boxed by hand or by other tools.

    Byte copies of a file share their rows.
    """

    photos: Photos
    records: Records
    vectors: Floats
    group: Ints
    """From 0."""
    found: int
    origin: object = field(default_factory=object)
    """Shared with the tables that `with_more` makes of it, in which its rows stay as they are."""

    @classmethod
    def load(cls, photos: Photos, progress: Progress = silent) -> Self:
        """Those in the cache, after putting the new ones into groups."""
        files, times, keys = _pictures(photos)
        pictures, found, numbers = cache.faces_of(by_key := Lookup(keys))
        which = by_key.first(pictures)
        rows = files[which]
        records = placed(found, photos.hash[rows], times[which], dates_of(photos, rows))
        order = np.lexsort((photos.modified[rows], records["date"]))  # Like faces come together.
        records, numbers = records[order], numbers[order]
        vectors, is_new = vectors_of(records), numbers < 0
        group = np.full(len(records), -1)
        old, group[~is_new] = np.unique(numbers[~is_new], return_inverse=True)
        if is_new.any():
            group = grouped(vectors, records["weight"], pictures[order], group, progress)
            fresh = np.random.default_rng().integers(2**63, size=int(is_new.sum()))
            now, back = np.append(old, fresh)[group], np.argsort(order)
            is_changed = np.isin(pictures, pictures[order][now != numbers])
            cache.store_groups(pictures[is_changed], now[back][is_changed])
            group = np.unique(group, return_inverse=True)[1]
        return cls(photos, records, vectors, group, len(records))

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, row: int) -> Face:
        key, hash, time, _, box, *_ = self.records[row].item()
        left, top, right, bottom = (round(side, 4) for side in box.tolist())
        path = self.photos.path(int(self.file[row]))
        return Face(key, hash, path, (left, top, right, bottom), time if time >= 0 else None)

    def with_more(self, records: Records) -> Self:
        """Each in a group of its own."""
        if not len(records):
            return self
        group = self.group.max(initial=-1) + 1 + np.arange(len(records))
        return replace(
            self,
            records=np.append(self.records, records),
            vectors=np.vstack([self.vectors, vectors_of(records)]),
            group=np.append(self.group, group),
        )

    def records_of(self, faces: Iterable[Face]) -> Records:
        rows = self.by_key.first([face.key for face in faces])
        return self.records[rows[rows >= 0]]

    def at(self, faces: Records) -> Ints:
        """For each of some other faces, the row of the found one in its place, or -1."""
        rows, places = self.by_hash.find(faces["hash"])
        is_there = (pictures_of(self.records[rows]) == pictures_of(faces)[places]) & (
            rows < self.found
        )
        rows, places = rows[is_there], places[is_there]
        one, other = self.records["box"][rows], faces["box"][places]
        common = area(np.c_[np.maximum(one, other)[:, :2], np.minimum(one, other)[:, 2:]])
        # Other tools box the whole head, or only the eyes and the mouth.
        shares = common / np.maximum(area(one), area(other))
        order = np.argsort(shares)
        is_same = (common > np.minimum(area(one), area(other)) / 2) & (shares > 0.12)
        best, order = np.full(len(faces), -1), order[is_same[order]]
        best[places[order]] = rows[order]
        return best

    @cached_property
    def by_key(self) -> Lookup:
        return Lookup(self.records["key"])

    @cached_property
    def by_hash(self) -> Lookup:
        return Lookup(self.records["hash"])

    @cached_property
    def by_group(self) -> Lookup:
        return Lookup(self.group)

    @cached_property
    def weight(self) -> Floats:
        return np.ascontiguousarray(self.records["weight"])

    @cached_property
    def file(self) -> Ints:
        """Its row in `photos`: of byte copies, one whose drive is there."""
        photos = self.photos
        rows = np.argsort(photos.offline, kind="stable")
        return rows[Lookup(photos.hash[rows]).first(self.records["hash"])]

    @cached_property
    def picture(self) -> Ints:
        """Numbers from 0 for the photos and frames."""
        return np.unique(pictures_of(self.records), return_inverse=True)[1]

    @cached_property
    def is_counted(self) -> Mask:
        """One face of each group in each photo, so that copies and frames count once."""
        is_first = np.zeros(len(self), bool)
        keys = self.photos.copy_group[self.file] + self.group * _MIXERS[0]
        is_first[np.unique(keys, return_index=True)[1]] = True
        return is_first

    @cached_property
    def group_sums(self) -> tuple[Floats, Floats, Floats]:
        """Each group's weight and its sum's length; each face's cosine with the rest of its own."""
        sums = sums_by(self.group, self.vectors, self.weight)
        squares, weight = np.vecdot(sums, sums), self.weight
        dots = np.vecdot(self.vectors, sums[self.group])
        rest = np.maximum(squares[self.group] - 2 * weight * dots + weight**2, 1e-4) ** 0.5
        return (
            np.bincount(self.group, weight).astype(float),
            np.maximum(squares, 1e-9) ** 0.5,
            (dots - weight) / rest,
        )


def _pictures(photos: Photos) -> tuple[Ints, Floats, Ints]:
    """For each photo and each moment of a video: the file's row, the time, and the hash."""
    rows = np.flatnonzero(photos.ready)
    with catalogue() as db:
        storyboards = read_storyboards(db, photos.hash[photos.ready & photos.video].tolist())
    moments = [(video, at) for video, each in storyboards.items() for at in each.times]
    return (
        np.append(rows, photos.by_hash.first([video for video, _ in moments])),
        np.append(np.full(len(rows), np.nan), [at for _, at in moments]),
        np.append(photos.hash[rows], np.array([moment_hash(*each) for each in moments], np.int64)),
    )
