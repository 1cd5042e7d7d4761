"""The list of stored searches."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.actions import write_new
from goed_desktop.base.progress import Progress
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.search.results_model import ResultsModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.worker import Worker
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.index import Index
from goed_desktop.search.query.follow import moves_of
from goed_desktop.search.query.query import Query
from goed_desktop.storage.exchange import export_search, import_search
from goed_desktop.storage.store import Entry, Store


class SavedModel(QObject):
    """Names, copies, deletes, imports and exports searches."""

    changed = Signal()
    noticed = Signal(str)

    def __init__(
        self,
        store: Store,
        history: History,
        library: LibraryModel,
        search: SearchModel,
        results: ResultsModel,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._store, self._history, self._library, self._search = store, history, library, search
        self._results = results
        self._follower, self._exporter = Worker(self), Worker(self)
        self._exporter.failed.connect(self.noticed)
        self._follower.failed.connect(self.noticed)
        self._soon = QTimer(self, singleShot=True, interval=300)
        self._soon.timeout.connect(self._follow)
        library.changed.connect(self._soon.start)
        library.opened.connect(self._follower.cancel)
        search.stored.connect(self.changed)

    def entries(self) -> list[Entry]:
        return self._store.entries()

    def create(self, name: str, query: Query) -> int:
        search = self._store.add(query, self._library.folders, name)
        self._history.record("New Album", partial(self._deleted, search))
        self.changed.emit()
        return search

    def save_list(self, name: str) -> None:
        """Keep the exact list in view as an album."""
        with self._history.as_one("Save Album"):
            self._search.open(self.create(name, replace(self._search.query, takes_all=True)))

    def rename(self, search: int, name: str) -> None:
        """The open search becomes an album of the matches on show. Another takes its own."""
        is_new = search == self._search.id and not self._search.name
        with self._history.as_one("Save Album" if is_new else "Name Search"):
            if is_new:
                self._results.keep_matches()
            self._history.record("Name Search", self._named(search, name))

    def duplicate(self, search: int) -> None:
        if entry := self._store.entry(search):
            name = f"{entry.name or entry.text or 'Search'} copy"
            copy = self._store.add(self._store.load(search), entry.folders, name)
            self._search.open(copy)

    def delete(self, search: int) -> None:
        self._history.record("Delete Search", self._deleted(search))

    def import_from(self, path: Path) -> None:
        name, query = import_search(path)
        self._search.open(self._store.add(query, self._library.folders, name or path.stem))

    def export_to(self, search: int, path: Path) -> None:
        entry, query = self._store.entry(search), self._store.load(search)
        library = self._library.index

        def job(_: Progress) -> str:
            assert entry and library
            corpus = library.corpus(words=query.has_words)
            text = export_search(entry.name or path.stem, query, corpus)
            written = write_new(text.encode(), path)
            return f"Exported to {written.name}. It holds no pictures and no file names."

        if entry and library:
            self._exporter.submit(job, self.noticed.emit)

    def _named(self, search: int, name: str | None) -> Reversal:
        entry = self._store.entry(search)
        self._store.rename(search, name)
        self.changed.emit()
        return partial(self._named, search, entry.name if entry else None)

    def _deleted(self, search: int) -> Reversal:
        store, entry, was_open = self._store, self._store.entry(search), search == self._search.id
        if not entry:
            return partial(self._deleted, search)
        query = store.load(search)
        reopen = self._search.leave() if was_open else None
        store.delete(search)
        self.changed.emit()

        def restore() -> Reversal:
            if store.entry(search):  # Another window has gone on with it.
                store.change(search, lambda now: now.merged(Query(), query))
                store.rename(search, entry.name)
            else:
                store.add(query, entry.folders, entry.name, search)
            if reopen:
                reopen()
            self.changed.emit()
            return partial(self._deleted, search)

        return restore

    def _follow(self) -> None:
        library, opened = self._library.index, self._search.id
        if self._library.indexing:
            self._soon.start()
        elif library and self._library.complete:
            self._follower.submit(partial(_follow, library, opened), lambda _: self.changed.emit())


def _follow(library: Index, opened: int | None, progress: Progress) -> None:
    """Move the closed searches' marks and members along with their photos."""
    with one_thread():  # Both are slow the first time: get that done before the first search.
        library.corpus()
    with closing(Store()) as store:
        for entry in store.entries():
            progress("Following", 0, 0)
            if entry.id != opened:
                moves = moves_of(store.load(entry.id))
                store.change(entry.id, partial(Query.followed, moves=moves), quietly=True)
