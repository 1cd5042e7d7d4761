"""Keeps the results in step with the open search and the library."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from goed_desktop.arrays import Ints
from goed_desktop.base.progress import Progress
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.search.session_model import SessionModel
from goed_desktop.models.search.snapshot import Snapshot
from goed_desktop.search.display.results import Arrangement, Results, Show, browse, looked_at
from goed_desktop.search.display.tiles import Sort
from goed_desktop.search.index import Index
from goed_desktop.search.query.follow import moves_of
from goed_desktop.search.session import Need, Reply, Request, compute
from goed_desktop.storage.store import Store

_SEARCH = "search"


class ResultsModel(SessionModel):
    """The Search tab's session, of one column."""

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
        self._started = self._next_reload = 0.0
        self._worker.failed.connect(self._failed)
        self.changed.connect(self.note_look)
        search.changed.connect(self._query_changed)
        library.opened.connect(self._library_opened)
        library.changed.connect(self.note_news)
        library.status_changed.connect(self._reload)
        self._query_changed(Need.ANOTHER_SEARCH | Need.RANKING)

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
        self._search.amend(rounds=self._search.query.asked_anew().rounds)
        self.session.say({_SEARCH: self._search.query}, Need.QUESTIONS)
        self.arrange(show=Show.ALL, sort=Sort.USUAL)

    def show_gallery(self) -> None:
        self.session.say(self.session.queries, Need.CORPUS)  # For what has been seen meanwhile.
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
            self._store.see(
                search, np.setdiff1d(looked_at(outcome), np.fromiter(self._waiting, np.int64))
            )

    def _set_seen(self, search: int, seen: Ints) -> Reversal:
        before = self._store.seen(search)
        self._store.set_seen(search, seen)
        self.session.say(self.session.queries, Need.CORPUS | Need.RANKING)
        self._send()
        return partial(self._set_seen, search, before)

    def _query_changed(self, need: Need) -> None:
        search, outcome, before = self._search, self.results.outcome, self.session.queries
        if Need.ANOTHER_SEARCH in need:
            show = Show.ALBUM if search.name else Show.ALL
            self.session.arrangement = Arrangement(
                show, Sort.OLDEST if search.query.is_list else Sort.USUAL
            )
            self._waiting = frozenset()
        elif outcome:
            search.amend(cut=outcome.held_cut(search.query))
        if not before or search.query.has_words != before[_SEARCH].has_words:
            need |= Need.CORPUS
        self._library.look_at(search.query.scope.folder)
        self.session.say({_SEARCH: search.query}, need)
        self._send()

    def _library_opened(self) -> None:
        self._next_reload = 0
        self._clear()

    def _reload(self, *, has_news: bool = False) -> None:
        self._has_news |= has_news
        # While indexing, new photos come faster than a large corpus can be built.
        is_growing = self._library.indexing and not self._library.paused
        is_early = time.monotonic() < self._next_reload or (
            self.busy and Need.CORPUS in self.session.due
        )
        if self._has_news and not (is_growing and is_early):
            need, may_wait = Need.CORPUS | Need.RANKING, not self._expected
            self._has_news, self._expected = False, self._expected and not self._library.complete
            self.session.say(self.session.queries, need, may_wait=may_wait)
            self._send()

    def _can_compute(self) -> bool:
        return bool(self._library.index)

    def _job(self, request: Request) -> Callable[[Progress], Reply]:
        how, search = self.arrangement, self._search
        if Need.CORPUS in request.need:
            self._started = time.monotonic()
            if search.name and search.id is not None:
                how = self.session.arrangement = replace(how, seen=self._store.seen(search.id))
        request = replace(request, queries={_SEARCH: search.query}, arrangement=how)
        assert self._library.index
        return partial(_answer, request, self._library.index, self._library.snapshot)

    def _store_reply(self, reply: Reply) -> None:
        if reply.moves:
            self._search.follow(reply.moves)
        # A list of no photos was slow only because the program was starting.
        if self._started and (len(self.results.tiles.photos) or not self._search.query.is_empty):
            self._next_reload = time.monotonic() + 10 * (time.monotonic() - self._started)
        self._started = 0
        self._search.amend(rounds=self.results.rounds)
        self.failed.emit(self.results.problem)

    def _failed(self, message: str) -> None:
        self._clear()
        self.failed.emit(message)


def _answer(request: Request, index: Index, library: Snapshot, progress: Progress) -> Reply:
    query, last = request.queries[_SEARCH], request.last.get(_SEARCH, Results()).outcome
    if query.is_empty:
        assert request.arrangement
        if request.arrangement.show is Show.ALBUM:
            return Reply(request.number, {})
        scope, sort = replace(query.scope, offline=True), request.arrangement.sort
        return Reply(request.number, {_SEARCH: browse(library.inventory.photos, scope, sort)})
    corpus = last.corpus if last else index.corpus(words=query.has_words)
    moves = moves_of(query) if library.complete and not last else None
    query = (query.followed(moves) if moves else query).on_any_drive()
    if waiting := query.has_words and "words" not in corpus.space.blocks:
        query = replace(query, text="", avoid="")
    results = Results(rounds=query.rounds)
    if len(corpus) and not query.is_empty:
        # The open questions may be of photos that have gone, or of another library.
        are_gone = (corpus.photos.by_hash.first(list(query.questions)) < 0).all()
        if are_gone and (library.complete or not query.questions):
            query = query.next_round()
        request = replace(request, queries={_SEARCH: query}, reads_captions=True)
        results = compute(request, {_SEARCH: corpus}, progress).results[_SEARCH]
    if results.outcome and results.outcome.estimated:
        index.hurry(results.outcome.candidates())
    return Reply(request.number, {_SEARCH: replace(results, waiting_for_words=waiting)}, moves)
