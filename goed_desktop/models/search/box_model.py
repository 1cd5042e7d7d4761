"""Reads what is typed in the search box against the library, off the window's thread."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import QObject, Signal

from goed_desktop.library.features import FEATURES
from goed_desktop.library.photos import Photos
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.worker import Worker
from goed_desktop.search.box.parser import Parsed, parse
from goed_desktop.search.box.suggestions import Suggestion, saved_searches, suggest
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.scope import Scope
from goed_desktop.storage.store import Store


class BoxModel(QObject):
    """Suggests as the user types, and splits the text into chips and words at Enter."""

    suggested = Signal(object)
    failed = Signal(str)

    def __init__(self, store: Store, library: LibraryModel, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._library = store, library
        self._suggester, self._parser = Worker(self), Worker(self)
        self._parser.failed.connect(self.failed)
        self._known: dict[Scope, Vocabulary] = {}
        library.changed.connect(self._known.clear)
        library.opened.connect(self._known.clear)

    def suggest(self, text: str, scope: Scope) -> None:
        """With no text, only get ready: a large library's names take a second to load."""
        known = self._vocabulary(scope)
        saved = saved_searches(text, [(e.id, e.name, e.marks) for e in self._store.entries()])

        def offers(_: object) -> list[Suggestion]:
            return saved + suggest(text, known.loaded())

        self._suggester.submit(offers, self.suggested.emit)

    def stop_suggesting(self) -> None:
        self._suggester.cancel()
        self.suggested.emit([])

    def parse(self, text: str, plain: str, then: Callable[[Parsed], object]) -> None:
        known, has_network = (
            self._vocabulary(Scope()),
            self._library.has_words or FEATURES["words"].is_ready(),
        )
        self.stop_suggesting()
        self._parser.submit(lambda _: parse(text, known, plain, has_network=has_network), then)

    def _vocabulary(self, scope: Scope) -> Vocabulary:
        photos: Photos = self._library.inventory.photos
        for old in self._known.keys() - {scope, Scope()}:
            del self._known[old]
        if scope not in self._known:
            self._known[scope] = Vocabulary(photos, scope, date.today())
        return self._known[scope]
