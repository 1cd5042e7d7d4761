"""What every feature offers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats
from goed_desktop.library.features.networks.model import Model
from goed_desktop.progress import Progress, silent

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Feature:
    name: str
    title: str
    summary: str
    version: str
    """Keys the cache: change it whenever the numbers would change."""
    size: int
    standardised: bool
    """True for raw values, to be z-scored over the library; False for unit vectors."""
    describe: Callable[[Image], Floats]
    model: Model | None = None

    @property
    def download_bytes(self) -> int:
        return self.model.download_bytes if self.model else 0

    def is_ready(self) -> bool:
        return self.model is None or self.model.is_ready()

    def prepare(self, progress: Progress = silent) -> None:
        """Download and convert the model, unless that is done. Raises `ModelUnavailable`."""
        if self.model:
            self.model.prepare(progress)

    def extract(self, previews: Sequence[Image]) -> NDArray[np.float32]:
        """One row for each RGB preview, computed on the calling thread alone.

        Photos go through one by one: 8-bit scales are set per run, so in a batch each vector
        would depend on the other photos.
        """
        vectors = np.empty((len(previews), self.size), np.float32)
        for row, preview in enumerate(previews):
            vectors[row] = self.describe(preview)
        return vectors
