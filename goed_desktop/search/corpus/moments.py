"""Videos in a ranking: each moment is ranked as a photo is, and a video counts as its best."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.library.cache.stills import moment_hash, read_storyboards
from goed_desktop.library.catalogue import catalogue, repairing
from goed_desktop.library.photos import Photos
from goed_desktop.media.preview import Storyboard

T = TypeVar("T", bound=np.generic)

LENGTH_PENALTY = 0.1
"""For each factor of e in a video's number of moments."""


@dataclass(frozen=True, eq=False)
class Moments:
    """Which rows of a space are whose. The files come first, a video as its first moment.

    All later moments follow, video by video.
    """

    files: int
    storyboards: Mapping[int, Storyboard] = field(default_factory=dict)
    """By the file's row, in order."""

    @classmethod
    def load(cls, photos: Photos) -> Self:
        def read() -> dict[int, Storyboard]:
            with catalogue() as db:
                return read_storyboards(db, list(videos.values()))

        videos = {row: int(photos.hash[row]) for row in np.flatnonzero(photos.video).tolist()}
        known = repairing(read) if videos else {}
        found = ((row, known.get(hash)) for row, hash in videos.items())
        return cls(len(photos), {row: each for row, each in found if each and each.times})

    def hashes(self, photos: Photos) -> Ints:
        """What each row's vectors are cached under."""
        hashes = self.spread(photos.hash.copy())
        hashes[self._rows] = [
            moment_hash(int(photos.hash[file]), time)
            for file, storyboard in self.storyboards.items()
            for time in storyboard.times
        ]
        return hashes

    def take(self, files: Ints) -> tuple["Moments", Ints]:
        """Those of some files, and the rows that they had."""
        kept = np.flatnonzero(np.isin(files, self._videos)).tolist()
        later = [self.rows_of(files[file])[1:] for file in kept]
        storyboards = {file: self.storyboards[files[file]] for file in kept}
        return Moments(len(files), storyboards), np.concatenate([files, *later])

    def rows_of(self, file: int) -> Ints:
        video = self._videos.searchsorted(file)
        return self._rows[self._starts[video] :][: self._counts[video]]

    def row_at(self, file: int, time: float) -> int:
        """-1 unless a moment is at just that time."""
        times = self.storyboards[file].times if file in self.storyboards else ()
        return int(self.rows_of(file)[times.index(time)]) if time in times else -1

    def time_of(self, row: int) -> float | None:
        if not (storyboard := self.storyboards.get(file := int(self.file_of[row]))):
            return None
        return storyboard.times[self.rows_of(file).searchsorted(row)]

    def spread(self, by_file: NDArray[T]) -> NDArray[T]:
        return by_file[self.file_of] if self.storyboards else by_file

    @cached_property
    def file_of(self) -> Ints:
        later = np.repeat(self._videos, self._counts - 1)
        return np.concatenate([np.arange(self.files), later]).astype(np.int32)

    def penalised(self, scores: Floats, free: Mask) -> Floats:
        """The best of many moments is high by chance, and must not win for that alone.

        So a moment's distance below the best `free` row grows with its video's length.
        """
        scores = scores.copy()
        gaps = np.maximum(scores.max(where=free, initial=scores.min()) - scores[self._rows], 0)
        scores[self._rows] -= LENGTH_PENALTY * gaps * np.repeat(np.log(self._counts), self._counts)
        return scores

    def best(self, scores: Floats) -> Ints:
        """Each file's row with the highest score."""
        rows = np.arange(self.files, dtype=np.int32)
        if self.storyboards:
            own = scores[self._rows]
            highest = np.repeat(np.maximum.reduceat(own, self._starts), self._counts)
            tops = np.flatnonzero(own == highest)
            rows[self._videos] = self._rows[tops[tops.searchsorted(self._starts)]]
        return rows

    @cached_property
    def _videos(self) -> Ints:
        return np.array(list(self.storyboards), int)

    @cached_property
    def _counts(self) -> Ints:
        return np.array([len(each.times) for each in self.storyboards.values()], int)

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum(self._counts) - self._counts

    @cached_property
    def _rows(self) -> Ints:
        """Every video's rows, video by video."""
        later = self.files + np.arange((self._counts - 1).sum())
        return np.insert(later, self._starts - np.arange(len(self._videos)), self._videos)
