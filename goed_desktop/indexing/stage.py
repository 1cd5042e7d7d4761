"""What a stage of indexing is, and the picture that it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from PIL.Image import Image

from goed_desktop.arrays import Floats, Ints, Lookup, Mask
from goed_desktop.base.progress import Progress
from goed_desktop.library.photos import Photos
from goed_desktop.media.decode import decode
from goed_desktop.media.original import Original
from goed_desktop.media.photo.info import PhotoInfo
from goed_desktop.media.preview import open_preview

Result = TypeVar("Result")


@dataclass
class Picture:
    """A photo or a video's moment, on its way through the stages that share it."""

    hash: int
    jpeg: bytes
    """The cached preview."""
    path: Path | None = None
    """None for a moment, which has only its preview."""
    info: PhotoInfo | None = None
    results: dict[str, Any] = field(default_factory=dict)
    """By the stage's name."""

    def image(self, side: int | None = None) -> Image:
        """The preview, or with `side` the original at that short side, where there is one."""
        return decode(self.path, side).image if side and self.path else open_preview(self.jpeg)

    @cached_property
    def original(self) -> Original:
        """For stages that share its decoding."""
        assert self.path
        return Original(self.path)


class Coverage(NamedTuple):
    """How many of a library's files a stage has read, of those that it can."""

    read: int = 0
    photos: int = 0


class Stage(ABC, Generic[Result]):
    """Something that is computed once for each picture, and cached by the picture's hash."""

    name: str
    searched_by: str
    """It ends the phrase "search by"."""
    cache: str
    """Its file or folder within the cache folder. A new name outdates the old one."""
    seconds: float
    seconds_a_megapixel = 0.0
    """Of one core for one picture. Only the estimate of the time left uses these two."""
    side: int | None = None
    """The short side that it needs of the original. None takes the preview."""
    on_videos = True
    """Whether it is also given videos' first frames and moments."""
    most_threads = 256
    sample_size = 0
    """How many pictures it must compute before the others can be estimated, if they can be."""

    @abstractmethod
    def done(self) -> Lookup:
        """Finds the hashes that need no work."""

    @abstractmethod
    def start(self, hashes: Ints, give_way: Callable[[], None]) -> Callable[[Picture], Result]:
        """The function that many threads will call for these pictures, and for new ones.

        Between long steps it should call `give_way`, which blocks to pause and raises to stop.
        """

    @abstractmethod
    def save(self, results: Mapping[int, Result]) -> None:
        """By hash."""

    @abstractmethod
    def forget(self, kept: Lookup, forgotten: Ints) -> None:
        """Erase all but the `kept` hashes, or at least those that the user wants `forgotten`."""

    def prepare(self, progress: Progress) -> None:
        """Fetch its model, if it has one."""

    def priority(self, hashes: Ints) -> Floats:
        """The highest go first."""
        return np.zeros(len(hashes), np.float32)

    def sample(self, hashes: Ints) -> Ints:
        """Which `sample_size` of these to compute first."""
        return hashes[: self.sample_size]

    def pending(self, photos: Photos) -> Mask:
        return self._applies(photos) & ~photos.offline & ~self._has(photos)

    def coverage(self, photos: Photos) -> Coverage:
        applies, has = self._applies(photos), self._has(photos)
        return Coverage(int((applies & has).sum()), int((applies & (has | ~photos.offline)).sum()))

    def _has(self, photos: Photos) -> Mask:
        return photos.ready & (self.done().first(photos.hash) >= 0)

    def _applies(self, photos: Photos) -> Mask:
        return ~photos.video | self.on_videos
