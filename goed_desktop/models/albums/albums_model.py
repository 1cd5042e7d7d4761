"""What each album holds, and changes to albums whether or not they are open."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.models.albums import counting
from goed_desktop.models.albums.saved_model import SavedModel
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.search.results_model import ResultsModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.worker import Worker
from goed_desktop.organise.album import Album
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.members import members, typical_first
from goed_desktop.search.query.query import Query
from goed_desktop.storage.store import Store

_PAUSES_WHILE_INDEXING = 30
"""In lengths of the last ranking, so that indexing keeps nearly all of the processor."""


class AlbumsModel(QObject):
    """Members are only looked up, so counts come at once. Suggestions follow, on another worker."""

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
        self._ranked: counting.Ranked = {}
        self.on_show: Sequence[int] = ()
        """Those that another model ranks for now."""
        self.worker, self.ranker = Worker(self), Worker(self)
        self._seconds, self._is_due, self._was_working = 0.0, False, False
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._rank)
        library.status_changed.connect(self._status_changed)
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

    def edit(self, title: str, edits: Mapping[int, Callable[[Query], Query]]) -> None:
        """Change several albums in one step."""
        before = {album: self._store.load(album) for album in edits}
        after = {album: edit(before[album]) for album, edit in edits.items()}
        self._history.record(title, self._apply(before, after))

    def recount(self) -> None:
        if self._albums and self._library.index:
            photos = self._library.inventory.photos
            job = partial(counting.listed, photos, list(self._albums), self._store.loaded())
            self.worker.submit(job, self._receive_members)
        self._rank_soon()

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
        self.ranker.cancel()
        self._albums, self._ranked, self._seconds = {}, {}, 0
        self._list()

    def _status_changed(self) -> None:
        was_working, self._was_working = self._was_working, self._library.working
        if was_working and not self._was_working:
            self._rank_soon()

    def _update(self, id: int, **parts: Any) -> None:
        if album := self.get(id):
            self._albums[id] = replace(album, **parts)

    def _show_open(self) -> None:
        album, results = self.get(self._search.id), self._results.results
        if not album:
            return
        self._update(album.id, query=(query := self._search.query))
        is_current = not self._results.session.asking
        if is_current and results.outcome:
            self._update(album.id, suggestions=results.new)
        if is_current and query.is_exact and len(photos := results.tiles.photos):
            # While photos are being indexed, a ranking may lack some members.
            if self._results.is_gallery or len(photos) == len(self._library.inventory.photos):
                self._update(album.id, matches=members(photos, query))
            else:
                self.recount()
        elif is_current and results.outcome:
            self._update(album.id, matches=typical_first(results.outcome, self._results.matches))
        self.changed.emit()

    def _receive_members(self, listed: Mapping[int, tuple[Query, Tiles | None]]) -> None:
        for id, (query, matches) in listed.items():
            if id == self._search.id and query != self._search.query:
                continue  # It has been changed meanwhile, and is counted as it is shown.
            self._update(id, query=query, **({} if matches is None else {"matches": matches}))
        self.changed.emit()

    def _rank_soon(self) -> None:
        if self.ranker.busy:
            self._is_due = True
        elif not self._library.indexing:
            self._rank()
        elif not self._later.isActive():
            self._later.start(int(1000 * min(_PAUSES_WHILE_INDEXING * self._seconds, 600)))

    def _rank(self) -> None:
        self._later.stop()
        self._is_due, library = False, self._library
        shown = {self._search.id, *self.on_show}
        due = [a.id for a in self._albums.values() if not (a.id in shown and a.query.is_exact)]
        if due and (index := library.index) and len(library.inventory.photos):
            is_indexed = library.complete and not library.indexing
            state = counting.Indexed(is_indexed, is_indexed and not library.working)
            job = partial(counting.ranked, index, due, self._ranked, state)
            self.ranker.submit(job, partial(self._receive_rankings, time.monotonic()))

    def _receive_rankings(self, started: float, ranked: counting.Ranked) -> None:
        self._ranked, self._seconds = ranked, time.monotonic() - started
        have_lists = False
        for id, fresh in ranked.items():
            if album := self.get(id):
                self._update(id, suggestions=fresh.suggestions)
                if not album.query.is_exact:
                    self._update(id, matches=fresh.matches)
                if not album.query.is_exact and fresh.query.is_exact:
                    self._update(id, query=self._store.load(id))
                    have_lists = True
        if have_lists:
            self._search.refresh()
            self.recount()
        elif self._is_due:
            self._rank_soon()
        self.changed.emit()
