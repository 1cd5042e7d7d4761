"""What is written in the library's photos: how much has been read, and the lines to show."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.base.progress import Progress
from goed_desktop.indexing.stage import Coverage
from goed_desktop.indexing.stages import TEXT
from goed_desktop.library.written import cache
from goed_desktop.library.written.phrase import Highlight, highlight
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.worker import Worker
from goed_desktop.storage.store import Store
from goed_desktop.vision.ocr.boxes import Line


class TextModel(QObject):
    """Finds the open search's words in the photos that are shown."""

    status_changed = Signal()
    found_more = Signal()
    """The open search's words are in a photo that has just been read."""
    highlighted = Signal()
    failed = Signal(str)

    def __init__(
        self, store: Store, library: LibraryModel, search: SearchModel, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._library, self._search = library, search
        self.coverage = Coverage()
        self.sought: tuple[str, ...] = ()
        self._highlights: dict[int, Highlight | None] = {}
        self._wanted: set[int] = set()
        self._counter, self._marker, self._loader = Worker(self), Worker(self), Worker(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._find_highlights)
        self._counter.failed.connect(self.failed)
        library.saved.connect(self._note_saved)
        library.changed.connect(self._count)
        library.status_changed.connect(self._count)
        search.changed.connect(self._query_changed)
        self._query_changed()

    @property
    def is_on(self) -> bool:
        return TEXT in self._library.extras

    def turn_on(self, wanted: bool) -> None:
        self._library.use_extra(TEXT.name, wanted)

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

    def _count(self) -> None:
        library, photos = self._library, self._library.inventory.photos
        if coverage := library.status.stage.coverage.get(TEXT.searched_by):
            self._counter.cancel()
            self._counted(coverage)
        elif not library.working:
            self._counter.submit(lambda _: TEXT.coverage(photos), self._counted)

    def _counted(self, coverage: Coverage) -> None:
        if coverage != self.coverage:
            self.coverage = coverage
            self.status_changed.emit()

    def _note_saved(self, stage: str, photos: Mapping[int, Sequence[Line]]) -> None:
        if stage == TEXT.name and any(highlight(lines, self.sought) for lines in photos.values()):
            for hash in photos:
                self._highlights.pop(hash, None)
            self.found_more.emit()
            self.highlighted.emit()

    def _query_changed(self) -> None:
        query = self._search.query
        sought = tuple(filter(None, [query.text, *query.scope.written]))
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
