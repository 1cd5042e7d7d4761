"""One large picture, for the viewer and for drawing a box."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from goed_desktop.arrays import Mask
from goed_desktop.arrays.parts import masks_of
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.library.cache.previews import PreviewCache
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import FEATURES
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.decode import decode
from goed_desktop.media.photo.info import PhotoInfo
from goed_desktop.media.preview import open_preview
from goed_desktop.models.library.thumbnails import to_qimage
from goed_desktop.models.viewer.details import Details, read_details
from goed_desktop.models.viewer.player_model import PlayerModel
from goed_desktop.models.worker import Worker
from goed_desktop.search.query.sample import Sample


@dataclass(frozen=True)
class LoadedPhoto:
    """The original or its preview; `problem` says why it is not the original."""

    image: QImage
    info: PhotoInfo | None = None
    file_bytes: int | None = None
    problem: str = ""


class PictureModel(QObject):
    """Loads a photo's cached preview, and then its original."""

    loaded = Signal(LoadedPhoto)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker, self._reader, self._outliner = Worker(self), Worker(self), Worker(self)
        self.player = PlayerModel(self)

    def load(self, sample: Sample, short_side: int) -> None:
        def then_original(preview: LoadedPhoto) -> None:
            self.load_original(sample, short_side)
            self.loaded.emit(preview)

        self._worker.submit(lambda _: _preview(sample), then_original)

    def load_original(self, sample: Sample, short_side: int) -> None:
        self._worker.submit(lambda _: _original(sample, short_side), self.loaded.emit)

    def load_details(self, photos: Photos, row: int, then: Callable[[Details], object]) -> None:
        self._reader.submit(lambda _: read_details(photos, row), then)

    def load_regions(self, hash: int, then: Callable[[Mask], object]) -> None:
        """A row of cells for each region, or none if the photo has not been indexed for them."""

        def read(_: Progress) -> Mask:
            parts = VectorCache(FEATURES["visual"]).read(np.array([hash]))[1]
            assert parts
            return masks_of(parts.areas.of([0]))

        self._outliner.submit(read, then)

    def stop(self) -> None:
        self._outliner.cancel()
        self.player.stop()
        self._reader.cancel()
        self._worker.cancel()


def _preview(sample: Sample, problem: str = "") -> LoadedPhoto:
    cached = PreviewCache().get(sample.hash)
    jpeg = sample.uncropped() or (cached and cached.jpeg)
    image = to_qimage(open_preview(jpeg)) if jpeg else QImage()
    return LoadedPhoto(image, cached.info if cached else None, problem=problem)


def _original(sample: Sample, short_side: int) -> LoadedPhoto:
    problem = "The original is offline, so this is its small preview"
    if sample.path != Path():
        with suppress(OSError):
            status = sample.path.stat()
            try:
                if not is_placeholder(status):
                    known = PreviewCache().get(sample.hash)
                    if known and known.info.duration is not None:
                        return replace(_preview(sample), file_bytes=status.st_size)
                    decoded = decode(sample.path, short_side)
                    return LoadedPhoto(to_qimage(decoded.image), decoded.info, status.st_size)
            except UserError as error:
                problem = str(error)
    return _preview(sample, problem)
