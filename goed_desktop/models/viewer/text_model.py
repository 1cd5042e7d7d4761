"""What is written in the library's photos: reading it in the background, and showing it."""

import os
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.base.progress import Progress
from goed_desktop.indexing.text import Coverage, TextJob
from goed_desktop.library.photos import Photos
from goed_desktop.library.written import cache
from goed_desktop.library.written.highlight import Highlight, highlight
from goed_desktop.models.library.index_status import IndexStatus
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.worker import Worker
from goed_desktop.storage.store import Store
from goed_desktop.vision.ocr.line import Line


class TextModel(QObject):
    """Reads once indexing has ended, and only while no other worker has a job.

    Its threads keep their rank: a starved one would hold up the rest, by the interpreter's lock.
    """

    status_changed = Signal()
    found_more = Signal()
    """The open search's words are in a photo that has just been read."""
    highlighted = Signal()
    failed = Signal(str)
    _saved = Signal(object)

    def __init__(
        self, store: Store, library: LibraryModel, search: SearchModel, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._store, self._library, self._search = store, library, search
        self.status, self.coverage = IndexStatus(), Coverage()
        self.sought: tuple[str, ...] = ()
        self._photos: Photos | None = None
        self._highlights: dict[int, Highlight | None] = {}
        self._wanted: set[int] = set()
        self._reader, self._marker, self._loader = Worker(self), Worker(self), Worker(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._find_highlights)
        self._reader.progressed.connect(self._progressed)
        self._reader.failed.connect(self.failed)
        self._reader.failed.connect(lambda: self._ended(self.coverage))
        self._saved.connect(self._note_saved)
        library.opened.connect(self._restart)
        library.changed.connect(self._read)
        library.status_changed.connect(self._read)
        search.changed.connect(self._query_changed)
        self._query_changed()

    @property
    def is_on(self) -> bool:
        return bool(self._store.preference("text", True))

    def turn_on(self, wanted: bool) -> None:
        self._store.prefer("text", wanted)
        self._restart()

    def highlight(self, hash: int) -> Highlight | None:
        """The lines that hold the search's words. It never waits: `highlighted` tells of more."""
        if self.sought and hash not in self._highlights and hash not in self._wanted:
            self._wanted.add(hash)
            self._soon.start()
        return self._highlights.get(hash)

    def load(self, hash: int, then: Callable[[list[Line], Highlight | None], object]) -> None:
        def show(lines: list[Line]) -> None:
            then(lines, highlight(lines, self.sought))

        self._loader.submit(lambda _: cache.lines_of(hash), show)

    def stop_loading(self) -> None:
        self._loader.cancel()

    def _restart(self) -> None:
        self._reader.cancel()
        self._photos = None
        self._ended(Coverage())
        self._read()

    def _read(self) -> None:
        library, photos, is_on = self._library, self._library.inventory.photos, self.is_on
        if library.indexing or photos is self._photos or not len(photos):
            return

        def job(progress: Progress) -> Coverage:
            reading, threads = TextJob(photos), max(1, (os.cpu_count() or 1) // 4)
            if is_on:
                reading.run(progress, threads, self._must_wait, self._saved.emit)
            return reading.coverage

        self._photos = photos
        self._reader.submit(job, self._ended)

    def _must_wait(self) -> bool:
        return self._library.paused or self._reader.has_company()

    def _progressed(self, stage: str, done: int, total: int) -> None:
        self.coverage = Coverage(done, total)
        self.status.update(stage, done, total)
        self.status_changed.emit()

    def _ended(self, coverage: Coverage) -> None:
        self.status, self.coverage = IndexStatus(), coverage
        self.status_changed.emit()

    def _note_saved(self, photos: Mapping[int, Sequence[Line]]) -> None:
        if any(highlight(lines, self.sought) for lines in photos.values()):
            for hash in photos:
                self._highlights.pop(hash, None)
            self.found_more.emit()
            self.highlighted.emit()

    def _query_changed(self) -> None:
        query = self._search.query
        sought = tuple(filter(None, [query.text, *(query.scope.mentions or "").split()]))
        if sought != self.sought:
            self._marker.cancel()
            self.sought, self._highlights, self._wanted = sought, {}, set()

    def _find_highlights(self) -> None:
        hashes, sought = set(self._wanted), self.sought

        def job(_: Progress) -> dict[int, Highlight | None]:
            return {hash: highlight(cache.lines_of(hash), sought) for hash in hashes}

        def keep(found: dict[int, Highlight | None]) -> None:
            self._highlights |= found
            self._wanted -= found.keys()
            if any(found.values()):
                self.highlighted.emit()

        self._marker.submit(job, keep)
