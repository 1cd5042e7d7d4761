"""Reads what is typed in the search box against the library, off the window's thread."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from goed_desktop.library.faces.names import called
from goed_desktop.library.features import FEATURES
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.results_model import ResultsModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.worker import Worker
from goed_desktop.search.box.enter import Draft, as_typed, only_avoids, read, reworded
from goed_desktop.search.box.offers import Suggestion
from goed_desktop.search.box.suggestions import alternatives, saved_searches, suggest
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.scope import Scope, Within
from goed_desktop.search.session import Need
from goed_desktop.storage.store import Store


class Earlier(NamedTuple):
    """The search that was open when the user typed."""

    id: int
    query: Query
    matches: Within


class BoxModel(QObject):
    """Suggests as the user types, and hands what was entered to the open search."""

    suggested = Signal(object)
    understood = Signal(object)
    """The box's contents as a query, before anything is done with it."""
    applied = Signal()
    """What was entered has been dealt with."""
    other_meanings = Signal(object)
    """The chips that the open search's words might have meant, as suggestions."""
    needs_model = Signal(object)
    """With what to call if the user agrees to download the model for words."""
    offered = Signal(bool)
    """`earlier` has changed; true if a new search has already taken its place."""
    failed = Signal(str)

    def __init__(
        self, store: Store, library: LibraryModel, search: SearchModel, results: ResultsModel
    ) -> None:
        super().__init__(search)
        self._store, self._library, self._search, self._results = store, library, search, results
        self.earlier: Earlier | None = None
        search.changed.connect(self._query_changed)
        self._suggester, self._parser, self._adviser = Worker(self), Worker(self), Worker(self)
        self._parser.failed.connect(self.failed)
        self._known: dict[Scope, Vocabulary] = {}
        self._people: set[Chip] = set()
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

    def note_typing(self, text: str) -> None:
        now = self._search.query
        is_new = text.strip() not in ("", now.text, as_typed(now)) and not only_avoids(text, now)
        if is_new:
            self.other_meanings.emit([])
        self._offer(self._open_search() if is_new else None)

    def enter(self, draft: Draft, then: Callable[[Query], None] | None = None) -> None:
        """`then` is `search_within` or `reword`, if the words are not to start a search."""
        known, now = self._vocabulary(Scope()), self._search.query
        has_network = self._library.has_words or FEATURES["words"].is_ready()
        draft = draft._replace(albums=self._store.albums_in(draft.text))
        self.stop_suggesting()

        def understand(_: object) -> Query:
            typed = read(draft, now, known, has_network=has_network)
            leaves = (leaf for chip in typed.scope.chips for leaf in chip.leaves)
            self._people |= {c for c in leaves if c.kind is Kind.TAG and known.is_person(c.value)}
            return typed

        def use(typed: Query) -> None:
            self.understood.emit(typed)
            self._use(then, typed, may_use_words=has_network)
            self.applied.emit()

        self._parser.submit(understand, use)

    def is_person(self, chip: Chip) -> bool:
        """Of a tag, without waiting for the library's names to load."""
        return chip.kind is Kind.TAG and (chip in self._people or bool(called(chip.value)))

    def search_within(self, typed: Query) -> None:
        if earlier := self.earlier:
            self._search.start(replace(typed, scope=replace(typed.scope, within=earlier.matches)))

    def reword(self, typed: Query) -> None:
        if earlier := self.earlier:
            self._search.reword(earlier.id, earlier.query, reworded(typed, earlier.query))

    def _use(self, then: Callable[[Query], None] | None, typed: Query, may_use_words: bool) -> None:
        if typed.has_words and not may_use_words:
            self.needs_model.emit(partial(self._use, then, typed, True))
            return
        if typed.has_words and not self._library.has_words:
            self._library.use_words(True)
        if then and not typed.marks:
            then(typed)
            return
        earlier, search = self._open_search(), self._search
        search.enter(typed)
        is_new = earlier and search.id != earlier.id and (typed.text or search.query.examples)
        self._offer(earlier if is_new else None, entered=True)

    def _open_search(self) -> Earlier | None:
        if (search := self._search).id is None:
            return None
        hashes = self._results.results.tiles.photos.hash[self._results.matches]
        return Earlier(search.id, search.query, Within(search.title, tuple(hashes.tolist())))

    def _offer(self, earlier: Earlier | None, *, entered: bool = False) -> None:
        self.earlier = earlier
        self.offered.emit(entered)

    def _query_changed(self, need: Need) -> None:
        if need & (Need.ANOTHER_SEARCH | Need.QUESTIONS):  # Not at a mark: the photos would move.
            self._offer(None)
            self._advise()

    def _advise(self) -> None:
        """Only until the first answer, by which the user has shown what they meant."""
        query = self._search.query
        self._adviser.cancel()
        self.other_meanings.emit([])
        if query.words and not query.marks:
            known = self._vocabulary(query.scope)
            self._adviser.submit(lambda _: alternatives(query, known), self.other_meanings.emit)

    def _vocabulary(self, scope: Scope) -> Vocabulary:
        for old in self._known.keys() - {scope, Scope()}:
            del self._known[old]
        if scope not in self._known:
            self._known[scope] = Vocabulary(self._library.inventory.photos, scope, date.today())
        return self._known[scope]
