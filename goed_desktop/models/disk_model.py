"""The disk space that the cache and the models take."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from goed_desktop.library.housekeeping import bytes_in, clear
from goed_desktop.models.library_model import LibraryModel
from goed_desktop.models.worker import Worker
from goed_desktop.places import cache_folder, models_folder


class DiskModel(QObject):
    measured = Signal(object, object)
    """The bytes of the cache, and of the models."""
    _cleared = Signal()

    def __init__(self, library: LibraryModel, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._worker = library, Worker(self)
        self._cleared.connect(self.measure)

    def measure(self) -> None:
        self._worker.submit(
            lambda _: (bytes_in(cache_folder()), bytes_in(models_folder())),
            lambda sizes: self.measured.emit(*sizes),
        )

    def clear_cache(self) -> None:
        self._library.tidy(partial(self._clear, cache_folder()))

    def clear_models(self) -> None:
        self._library.use_words(False)
        self._library.tidy(partial(self._clear, models_folder()))

    def _clear(self, folder: Path) -> None:
        clear(folder)
        self._cleared.emit()
