"""Groups found in the library, for someone who does not know where to start."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from goed_desktop.base.text import counted
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.album import Album
from goed_desktop.organise.subjects import find_subjects
from goed_desktop.organise.trips import find_trips
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.index import Index
from goed_desktop.search.query.period import Period
from goed_desktop.search.query.query import Query

MOST = 12


class Group(NamedTuple):
    """A suggestion as it is shown. The first of its `photos` is the cover."""

    title: str
    detail: str
    query: Query
    photos: Tiles


_Found = tuple[list[Group], list[Group]]
"""Trips and subjects."""


class SuggestionsModel(QObject):
    """Works only when asked, and only if the library or the list of albums has changed."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._library, self._albums = workspace.library, workspace.albums
        self.trips: list[Group] = []
        self.subjects: list[Group] = []
        self.worker = Worker(self)
        self._basis: object = None
        self._library.opened.connect(self._forget)

    def refresh(self) -> None:
        library, albums = self._library, self._albums.all
        # While photos are being indexed, each time that there are four times as many.
        indexed = int(np.count_nonzero(library.inventory.photos.ready)).bit_length() // 2
        state = indexed if library.indexing else library.snapshot.version
        basis = state, [album.id for album in albums]
        if library.index and basis != self._basis and self._albums.is_counted:
            self._basis = basis
            self._step(_find(library.index, albums), not self.subjects, ([], []))

    def _step(self, steps: Iterator[_Found], shows_each: bool, found: _Found) -> None:
        """The first groups appear one by one. Later ones replace them all at once."""

        def receive(more: _Found | None) -> None:
            if more:
                self._step(steps, shows_each, more)
            if shows_each or not more:
                self._show(more or found)

        self.worker.submit(lambda _: next(steps, None), receive)

    def _forget(self) -> None:
        self.worker.cancel()
        self._basis = None
        self._show(([], []))

    def _show(self, groups: _Found) -> None:
        self.trips, self.subjects = groups
        self.changed.emit()


def _find(index: Index, albums: list[Album]) -> Iterator[_Found]:
    photos = index.folders.inventory().photos
    saved = {(album.query.scope.since, album.query.scope.until) for album in albums}
    trips = []
    for scope, name, _ in find_trips(photos, MOST + len(albums)):
        if (period := Period(scope.since, scope.until)) not in saved:
            query = Query(scope=scope)
            rows = np.flatnonzero(query.on_any_drive().scope.allows(photos))
            count, cover_first = counted(len(rows), "photo"), np.roll(rows, len(rows) // 2)
            detail = f"{period.label} · {count}"
            trips.append(Group(name, detail, query, Tiles(photos, cover_first)))
    subjects: list[Group] = []
    yield trips[:MOST], []
    corpus = index.corpus()
    known = np.zeros(len(corpus), bool)
    for held in (album.matches for album in albums if album.matches and not album.query.is_list):
        known |= np.isin(corpus.photos.hash, held.photos.hash[held.rows])
    for name, query, matches in islice(find_subjects(corpus, known), MOST):
        count = f"About {counted(len(matches), 'photo')}"
        subjects.append(Group(name, count, query, Tiles(corpus.photos, matches)))
        yield trips[:MOST], subjects.copy()
