"""What every feature offers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats
from goed_desktop.arrays.parts import AREA
from goed_desktop.base.progress import Progress, silent
from goed_desktop.vision.networks.model import Model

if TYPE_CHECKING:
    from PIL.Image import Image


class Description(NamedTuple):
    """What a feature makes of one file: a vector for all of it, and zero or more parts."""

    whole: Floats
    parts: Floats
    areas: NDArray[Any]
    """Where each part is, as `AREA` records."""


@dataclass(frozen=True)
class Feature:
    """One way to turn a picture into numbers."""

    name: str
    title: str
    summary: str
    version: str
    """Keys the cache: change it whenever the numbers would change."""
    size: int
    standardised: bool
    """True for raw values, to be z-scored over the library; False for unit vectors."""
    describe: Callable[..., Floats | Description]
    """Takes a picture. A bare vector is a description with no parts."""
    model: Model | None = None
    side: int | None = None
    """The short side that it needs, read from the original. None takes the cached preview."""
    part_size: int = 0
    parts_from: Feature | None = None
    """The feature whose parts it describes: `describe` is also given their areas."""
    searched_by: str = "example"
    seconds: float = 0.005
    """Of one core for one picture, roughly. Only the estimate of the time left uses it."""

    @property
    def key(self) -> str:
        """Vectors are comparable only under the same key."""
        return f"{self.name}-{self.version}"

    @property
    def codes(self) -> type[np.int8 | np.int16]:
        """Standardising magnifies small values, which eight bits would have rounded away."""
        return np.int16 if self.standardised else np.int8

    @property
    def download_bytes(self) -> int:
        return self.model.download_bytes if self.model else 0

    def is_ready(self) -> bool:
        return all(each.model is None or each.model.is_ready() for each in self.with_sources())

    def with_sources(self) -> list[Feature]:
        """The features to compute for this one, in order."""
        return [self.parts_from, self] if self.parts_from else [self]

    def prepare(self, progress: Progress = silent) -> None:
        """Download and convert the model, unless that is done. Raises `ModelUnavailable`."""
        for each in self.with_sources():
            if each.model:
                each.model.prepare(progress)

    def extract(self, pictures: Sequence[Image]) -> Floats:
        """Only the whole vectors, a row each."""
        return np.reshape([self.description(each).whole for each in pictures], (-1, self.size))

    def description(self, picture: Image, areas: NDArray[Any] | None = None) -> Description:
        """Of an RGB picture, computed on the calling thread alone.

        `areas` are the regions that `parts_from` found in it, if that is known.

        Photos go through one by one: 8-bit scales are set per run, so in a batch each vector
        would depend on the other photos.
        """
        if self.parts_from and areas is None:
            areas = self.parts_from.description(picture).areas
        described = self.describe(picture, areas) if self.parts_from else self.describe(picture)
        return described if isinstance(described, Description) else self.without_parts(described)

    def without_parts(self, whole: Floats) -> Description:
        no_parts = np.empty((0, self.part_size), np.float32)
        return Description(np.asarray(whole, np.float32), no_parts, np.empty(0, AREA))
