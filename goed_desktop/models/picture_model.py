"""One large picture, for the viewer and for drawing a box."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from goed_desktop.errors import UserError
from goed_desktop.library.decode import PhotoInfo, decode, open_preview
from goed_desktop.library.previews import PreviewCache
from goed_desktop.library.walk import is_placeholder
from goed_desktop.models.thumbnails import to_qimage
from goed_desktop.models.worker import Worker
from goed_desktop.search.sample import Sample


@dataclass(frozen=True)
class Picture:
    image: QImage
    info: PhotoInfo | None = None
    file_bytes: int | None = None
    problem: str = ""


class PictureModel(QObject):
    loaded = Signal(Picture)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def load(self, sample: Sample, short_side: int, *, preview_first: bool = True) -> None:
        def then_original(picture: Picture) -> None:
            self._worker.submit(lambda _: _original(sample, short_side), self.loaded.emit)
            self.loaded.emit(picture)

        if preview_first:
            self._worker.submit(lambda _: _preview(sample), then_original)
        else:
            self._worker.submit(lambda _: _original(sample, short_side), self.loaded.emit)

    def stop(self) -> None:
        self._worker.cancel()


def _preview(sample: Sample, problem: str = "") -> Picture:
    cached = PreviewCache().get(sample.content)
    jpeg = sample.preview or (cached and cached.jpeg)
    image = to_qimage(open_preview(jpeg)) if jpeg else QImage()
    return Picture(image, cached.info if cached else None, problem=problem)


def _original(sample: Sample, short_side: int) -> Picture:
    problem = "The original is offline, so this is its small preview"
    if sample.path != Path():
        with suppress(OSError):
            status = sample.path.stat()
            try:
                if not is_placeholder(status):
                    decoded = decode(sample.path, short_side)
                    return Picture(to_qimage(decoded.image), decoded.info, status.st_size)
            except UserError as error:
                problem = str(error)
    return _preview(sample, problem)
