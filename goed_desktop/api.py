"""Where a library meets the user's store and journal: its albums and its people."""

import logging
from contextlib import closing

from goed_desktop.actions.journal import open_journal
from goed_desktop.actions.result import Verb
from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.base.progress import Progress, silent
from goed_desktop.indexing.stages import FACES
from goed_desktop.library.faces import cache
from goed_desktop.library.photos import Photos
from goed_desktop.organise.people.people import People
from goed_desktop.search import library
from goed_desktop.search.box.albums import speaks_of_albums
from goed_desktop.search.index import Index
from goed_desktop.search.query.chip import Chip
from goed_desktop.search.query.query import Query
from goed_desktop.search.search import Search
from goed_desktop.storage.people import erase_people, load_people
from goed_desktop.storage.store import Store, store_path


class Library(library.Library):
    """The photos under one or more folders, which are only ever read.

    Without `features` it uses `visual`, with `words` if the photos have been indexed for it,
    and falls back to `classic` when the network's weights cannot be had. Text and faces are
    indexed only if `features` names them, or for faces if a person is asked for.
    """

    def index(self, progress: Progress = silent, *, moments: bool = True) -> library.IndexReport:
        report = super().index(progress, moments=moments)
        if FACES in self._extras:
            self._load_people(progress)
        return report

    def people(self, progress: Progress = silent) -> People:
        """Finds the faces that have not been found yet, and works out whose they are."""
        self.folders.scan(progress)
        Index(self.folders, []).compute(progress, None, [FACES])
        return self._load_people(progress)

    def resume(self, query: Query, progress: Progress = silent, *, quick: bool = False) -> Search:
        if query.scope.chips and _has_uncached_names():
            self._described(progress)
        if goes_by_faces := query.scope.goes_by_faces:
            try:
                self.people(progress)
            except ModelUnavailable as error:
                logging.getLogger(__name__).warning("%s. Using only the names known so far.", error)
                self._load_people(progress)
        search = super().resume(query, progress, quick=quick)
        if FACES in self._extras and not goes_by_faces:
            self._load_people(progress)
        return search

    def _described(self, progress: Progress) -> Photos:
        photos = super()._described(progress)
        if cache.revision() or _has_uncached_names():  # A word may be someone's name.
            self._load_people(progress)
        return photos

    def _albums_in(self, typed: str) -> tuple[Chip, ...]:
        if not (store_path().exists() and speaks_of_albums(typed)):
            return ()
        with closing(Store()) as store:
            return store.albums_in(typed)

    def _load_people(self, progress: Progress) -> People:
        with closing(Store()) as store:
            return load_people(store, self.inventory().photos, progress)


def _has_uncached_names() -> bool:
    """As after the cache has been cleared."""
    if cache.revision() or not store_path().exists():
        return False
    with closing(Store()) as store, store.explained():
        return bool(list(store.read("SELECT 1 FROM people LIMIT 1")))


def erase_faces(store: Store) -> None:
    """Every face and name that the program holds. Indexing must have been stopped first."""
    cache.erase()
    with open_journal() as journal:
        journal.erase(Verb.NAMES)
    erase_people(store)
