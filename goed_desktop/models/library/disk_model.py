"""The disk space that the cache and the models take."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from goed_desktop.indexing import housekeeping
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.worker import Worker


class DiskModel(QObject):
    """Measures and clears them in the background."""

    measured = Signal(object, object)
    """The bytes of the cache, and of the models."""
    _cleared = Signal()

    def __init__(self, library: LibraryModel, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._worker = library, Worker(self)
        self._cleared.connect(self.measure)

    def measure(self) -> None:
        self._worker.submit(
            lambda _: (housekeeping.cache_bytes(), housekeeping.model_bytes()),
            lambda sizes: self.measured.emit(*sizes),
        )

    def clear_cache(self) -> None:
        self._library.tidy(partial(self._clear, housekeeping.clear_cache))

    def clear_models(self) -> None:
        self._library.use_words(False)
        self._library.use_extra("faces", False)
        self._library.tidy(partial(self._clear, housekeeping.clear_models))

    def _clear(self, clear: Callable[[], None]) -> None:
        clear()
        self._cleared.emit()
