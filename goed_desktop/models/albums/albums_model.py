"""What each album holds, and changes to albums whether or not they are open."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.models.albums.saved_model import SavedModel
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.search.results_model import ResultsModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.worker import Worker
from goed_desktop.organise.album import Album
from goed_desktop.search.display.results import looked_at, new_matches
from goed_desktop.search.index import Index
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.follow import signatures_for
from goed_desktop.search.query.query import Query
from goed_desktop.search.ranking import rank
from goed_desktop.storage.store import Store

_PAUSES_WHILE_INDEXING = 30
"""In lengths of the last count, so that indexing keeps nearly all of the processor."""
_Counted = Mapping[int, tuple[object, Album]]
"""Each album, with all that its ranking depended on."""


class AlbumsModel(QObject):
    """The open album is counted as it is shown. The others are ranked on a worker."""

    changed = Signal()
    edited = Signal()
    """The marks of some have changed."""

    def __init__(
        self,
        store: Store,
        history: History,
        library: LibraryModel,
        search: SearchModel,
        results: ResultsModel,
        saved: SavedModel,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._store, self._history, self._library = store, history, library
        self._search, self._results = search, results
        self._albums: dict[int, Album] = {}
        self._counted: _Counted = {}
        self.on_show: Sequence[int] = ()
        """Those that another model ranks for now, and will `show`."""
        self.worker, self._seconds, self._is_due = Worker(self), 0.0, False
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._count)
        library.opened.connect(self._start_over)
        library.changed.connect(self.recount)
        saved.changed.connect(self._list)
        results.changed.connect(self._show_open)
        search.changed.connect(self._show_open)
        self._list()

    @property
    def all(self) -> list[Album]:
        return sorted(self._albums.values(), key=lambda album: album.name.casefold())

    @property
    def is_counted(self) -> bool:
        is_behind = self.worker.busy or self._results.busy
        return not is_behind and all(each.matches is not None for each in self._albums.values())

    def get(self, album: int | None) -> Album | None:
        return self._albums.get(album or 0)

    def named(self, name: str) -> Album | None:
        return next((each for each in self.all if each.name.casefold() == name.casefold()), None)

    def show(self, *albums: Album) -> None:
        self._albums |= {album.id: album for album in albums}
        self.changed.emit()

    def edit(self, title: str, edits: Mapping[int, Callable[[Query], Query]]) -> None:
        """Change several albums in one step."""
        before = {album: self._store.load(album) for album in edits}
        after = {album: edit(before[album]) for album, edit in edits.items()}
        self._history.record(title, self._apply(before, after))

    def recount(self) -> None:
        if self.worker.busy:
            self._is_due = True
        elif not self._library.indexing:
            self._count()
        elif not self._later.isActive():
            self._later.start(int(1000 * min(_PAUSES_WHILE_INDEXING * self._seconds, 600)))

    def _apply(self, before: Mapping[int, Query], after: Mapping[int, Query]) -> Reversal:
        with self._store.writing():
            stored = {
                album: self._store.change(
                    album, partial(Query.merged, before=old, after=after[album])
                )
                for album, old in before.items()
                if album in self._albums
            }
        for album, query in stored.items():
            self._albums[album] = replace(self._albums[album], query=query)
        if self._search.id in stored:
            self._search.refresh()
        self.edited.emit()
        self.changed.emit()
        self.recount()
        return partial(self._apply, after, before)

    def _list(self) -> None:
        known, named = self._albums, [(e.id, e.name) for e in self._store.entries() if e.name]
        self._albums = {
            id: replace(known[id], name=name)
            if id in known
            else Album(id, name, self._store.load(id))
            for id, name in named
        }
        self._show_open()
        self.changed.emit()
        self.recount()

    def _start_over(self) -> None:
        self.worker.cancel()
        self._albums, self._counted, self._seconds = {}, {}, 0
        self._list()

    def _is_shown(self, album: int) -> bool:
        """An open album that is narrowed to a folder shows only a part of itself."""
        query = self._search.query
        return album in self.on_show or (album == self._search.id and query == query.anywhere())

    def _show_open(self) -> None:
        album, results = self.get(self._search.id), self._results.results
        session = self._results.session
        if not album or session.asking or (session.due and not results.outcome):
            return
        album = replace(album, query=self._search.query)
        if self._is_shown(album.id):
            album = album.ranked_as(results.outcome, self._results.matches)
            self.show(replace(album, new=results.new))
        else:
            self.show(album)
            self.recount()

    def _count(self) -> None:
        self._later.stop()
        self._is_due = False
        due = [album for album in self._albums.values() if not self._is_shown(album.id)]
        if due and (index := self._library.index) and len(self._library.inventory.photos):
            job = partial(_count, index, due, self._counted, self._library.complete)
            self.worker.submit(job, partial(self._receive, time.monotonic()))

    def _receive(self, started: float, counted: _Counted) -> None:
        self._counted, self._seconds = counted, time.monotonic() - started
        for id, (_, fresh) in counted.items():
            if (album := self.get(id)) and not self._is_shown(id):
                query = album.query if self._is_due else fresh.query
                self._albums[id] = replace(fresh, name=album.name, query=query)
        if self._is_due:
            self.recount()
        self.changed.emit()


def _count(
    index: Index, albums: list[Album], earlier: _Counted, is_complete: bool, progress: Progress
) -> _Counted:
    counted: dict[int, tuple[object, Album]] = {}
    version = index.version()
    with closing(Store()) as store:
        for album in albums:
            progress("Counting", len(counted), len(albums))
            query, seen = store.load(album.id), store.seen(album.id)
            basis = version, query, len(seen), is_complete
            if album.id in earlier and earlier[album.id][0] == basis:
                counted[album.id] = earlier[album.id]
                continue
            if (moves := signatures_for(query.samples, time.time())).samples:
                query = store.change(album.id, partial(Query.followed, moves=moves), quietly=True)
            prepared = prepare(index.corpus(words=query.has_words), query.anywhere())
            album = Album(album.id, album.name, query).ranked_as(None)
            with suppress(UserError):  # It needs features that this library lacks.
                if not prepared.is_empty:
                    outcome = rank(prepared)
                    album = replace(album.ranked_as(outcome), new=new_matches(outcome, seen))
                    if is_complete and not len(seen) and not prepared.lacks_words:
                        store.set_seen(album.id, looked_at(outcome))  # It was never opened.
            counted[album.id] = basis, album
    return counted
