"""Keeps the results in step with the open search and the library."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from goed_desktop.arrays import Ints
from goed_desktop.base.progress import Progress
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.search.session_model import Job, SessionModel
from goed_desktop.models.search.snapshot import Snapshot
from goed_desktop.search.display.results import (
    Arrangement,
    Results,
    Show,
    arranged,
    browse,
    looked_at,
)
from goed_desktop.search.display.tiles import Sort
from goed_desktop.search.index import Index
from goed_desktop.search.query.follow import moves_of
from goed_desktop.search.query.query import Query
from goed_desktop.search.session import Need, Request, Shown, compute
from goed_desktop.storage.store import Store

_SEARCH = "search"


class ResultsModel(SessionModel):
    """The Search tab's session, of one column. It only reads the query."""

    failed = Signal(str)

    def __init__(
        self,
        store: Store,
        history: History,
        library: LibraryModel,
        search: SearchModel,
        parent: QObject,
    ) -> None:
        super().__init__(Arrangement(), parent)
        self._store, self._library, self._search = store, library, search
        self._history, self._has_news, self._expected = history, False, False
        self._waiting: frozenset[int] = frozenset()
        """The new matches of the gallery. Looking at them does not make them old."""
        self._matches: tuple[object, object, Ints] = None, None, np.empty(0, int)
        self._heard = search.query
        self._worker.failed.connect(self._failed)
        self.changed.connect(self.note_look)
        search.changed.connect(self._query_changed)
        library.opened.connect(self._clear)
        library.changed.connect(self.note_news)
        library.status_changed.connect(self._reload)
        self._query_changed(Need.ANOTHER_SEARCH | Need.CORPUS | Need.RANKING)

    @property
    def results(self) -> Results:
        return self.session.shown.get(_SEARCH) or Results()

    @property
    def matches(self) -> Ints:
        """The rows above the line, as the user sees them."""
        results, query = self.results, self._search.query
        if self._matches[0] is not results or self._matches[1] is not query.marks:
            self._matches = results, query.marks, results.matches_under(query)
        return self._matches[2]

    @property
    def is_gallery(self) -> bool:
        return self.arrangement.show is Show.ALBUM

    def improve(self) -> None:
        """Leave the gallery for fresh questions, above all the results."""
        self._search.ask_anew()
        self.arrange(show=Show.ALL, sort=Sort.USUAL)

    def show_gallery(self) -> None:
        self.session.say(Need.CORPUS)  # For what has been seen meanwhile.
        self.arrange(show=Show.ALBUM)

    def keep_new(self) -> None:
        """They stop being new but get no mark, since the user may not have looked at each."""
        if (search := self._search.id) is not None:
            seen = np.union1d(self._store.seen(search), np.fromiter(self.results.new, np.int64))
            self._history.record("Keep All", self._set_seen(search, seen))

    def expect_change(self) -> None:
        """The user has moved or trashed photos, and wants to see that wherever they point."""
        self._expected = True

    def note_news(self) -> None:
        """The library holds something that the results do not know of."""
        self._reload(has_news=True)

    def note_look(self) -> None:
        """Remember what a saved search shows now, to tell later what is new."""
        search, outcome = self._search.id, self.results.outcome
        if self.is_gallery and not self._search.name:  # Its naming has been undone.
            self.arrange(show=Show.ALL)
        elif search is not None and outcome and self._search.name and not self.session.due:
            self._waiting = self.results.new if self.is_gallery else self._waiting
            self._store.see(search, looked_at(outcome, self._waiting))

    def _set_seen(self, search: int, seen: Ints) -> Reversal:
        before = self._store.seen(search)
        self._store.set_seen(search, seen)
        self.session.say(Need.CORPUS | Need.RANKING)
        self._send()
        return partial(self._set_seen, search, before)

    def _query_changed(self, need: Need) -> None:
        search, before, self._heard = self._search, self._heard, self._search.query
        if Need.ANOTHER_SEARCH in need:
            show = Show.ALBUM if search.name else Show.ALL
            self.session.arrangement = Arrangement(
                show, Sort.OLDEST if search.query.is_list else Sort.USUAL
            )
            self._waiting = frozenset()
        elif outcome := self.results.outcome:
            search.hold_cut(outcome)
        if search.query.has_words != before.has_words:
            need |= Need.CORPUS
        if search.query.scope != before.scope:
            need |= Need.FROM_TOP
        self._library.look_at(search.query.scope.folder)
        self.session.say(need)
        self._send()

    def _reload(self, *, has_news: bool = False) -> None:
        self._has_news |= has_news
        is_growing = self._library.indexing and not self._library.paused
        is_early = time.monotonic() < self._next_reload or (
            self.busy and Need.CORPUS in self.session.due
        )
        if self._has_news and not (is_growing and is_early):
            need, may_wait = Need.CORPUS | Need.RANKING, not self._expected
            self._has_news, self._expected = False, self._expected and not self._library.complete
            self.session.say(need, may_wait=may_wait)
            self._send()

    def _can_compute(self) -> bool:
        return bool(self._library.index)

    def _job(self, request: Request) -> Job:
        search, library = self._search, self._library
        if Need.CORPUS in request.need and search.name and search.id is not None:
            self.session.arrangement = replace(self.arrangement, seen=self._store.seen(search.id))
        assert library.index
        request = replace(request, arrangement=self.arrangement)
        return partial(_answer, request, search.query, library.index, library.snapshot)

    def _received(self) -> None:
        self._search.adopt(self.results)
        self.failed.emit(self.results.problem)

    def _failed(self, message: str) -> None:
        self._clear()
        self.failed.emit(message)


def _answer(request: Request, query: Query, index: Index, library: Snapshot, _: Progress) -> Shown:
    how, last = request.arrangement, request.last.get(_SEARCH, Results())
    if query.is_empty:
        photos, scope = library.inventory.photos, query.on_any_drive().scope
        return {} if how.show is Show.ALBUM else {_SEARCH: browse(photos, scope, how.sort)}
    corpus = last.outcome.corpus if last.outcome else index.corpus(words=query.has_words)
    moves = moves_of(query) if library.complete and not last.outcome else None
    query = query.followed(moves) if moves else query
    # The open questions may be of photos that have gone, or of another library.
    are_gone = len(corpus) and (corpus.photos.by_hash.first(list(query.questions)) < 0).all()
    if are_gone and (library.complete or not query.questions):
        query = query.next_round()
    results = arranged(compute(corpus, query, last, request.need), how)
    if results.outcome and results.outcome.estimated:
        index.hurry(results.outcome.candidates())
    return {_SEARCH: replace(results, moves=moves)}
