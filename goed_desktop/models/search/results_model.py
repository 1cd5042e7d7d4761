"""Keeps the results in step with the open search and the library."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from goed_desktop.arrays import Ints
from goed_desktop.base.progress import Progress
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.search.session_model import Job, SessionModel
from goed_desktop.models.search.snapshot import Snapshot
from goed_desktop.search.display.gallery import gallery
from goed_desktop.search.display.results import (
    Arrangement,
    Results,
    Show,
    arranged,
    browse,
)
from goed_desktop.search.display.tiles import Sort
from goed_desktop.search.index import Index
from goed_desktop.search.members import astray, members, suggested, suggested_hashes
from goed_desktop.search.query.follow import moves_of
from goed_desktop.search.query.query import Query
from goed_desktop.search.session import Need, Request, Shown, compute

_SEARCH = "search"


class ResultsModel(SessionModel):
    """The Search tab's session, of one column. It only reads the query."""

    failed = Signal(str)

    def __init__(
        self,
        library: LibraryModel,
        search: SearchModel,
        parent: QObject,
    ) -> None:
        super().__init__(Arrangement(), parent)
        self._library, self._search = library, search
        self._has_news = self._expected = False
        self._matches: tuple[object, object, Ints] = None, None, np.empty(0, int)
        self._heard = search.query
        self._worker.failed.connect(self._failed)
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
        """The rows above the line, as the user sees them; or an album's members."""
        results, query = self.results, self._search.query
        if self._matches[0] is not results or self._matches[1] is not query:
            photos = results.tiles.photos
            rows = members(photos, query).rows if query.is_exact else results.matches_under(query)
            self._matches = results, query, rows
        return self._matches[2]

    @property
    def is_gallery(self) -> bool:
        return self.arrangement.show is Show.ALBUM

    def improve(self) -> None:
        """Leave the gallery for fresh questions, above all the results."""
        self._search.amend(suggests=True)
        self._search.ask_anew()
        self.arrange(show=Show.ALL, sort=Sort.USUAL)

    def show_gallery(self) -> None:
        self.arrange(show=Show.ALBUM)

    def keep_matches(self) -> None:
        """Make the matches on show the open search's list."""
        query, outcome = self._search.query, self.results.outcome
        if outcome and not (query.is_exact or self.session.asking):
            kept = query.keeping(map(outcome.sample, self.matches.tolist()))
            self._search.edit("Save Album", kept, Need.LAYOUT)

    def keep_suggestions(self) -> None:
        """They get no mark, since the user may not have looked at each."""
        query = self._search.query
        if outcome := self.results.outcome:
            kept = query.keeping(map(outcome.sample, suggested(outcome, query).tolist()))
            self._search.edit("Keep All", kept, Need.LAYOUT)

    def stop_suggesting(self) -> None:
        quiet = replace(self._search.query, suggests=False)
        self._search.edit("Stop Suggesting", quiet, Need.LAYOUT)

    def expect_change(self) -> None:
        """The user has moved or trashed photos, and wants to see that wherever they point."""
        self._expected = True

    def note_news(self) -> None:
        """The library holds something that the results do not know of."""
        self._reload(has_news=True)

    def leave_unnamed_gallery(self) -> None:
        """For when saving has been undone."""
        if self.is_gallery and not self._search.name:
            self.arrange(show=Show.ALL)

    def _query_changed(self, need: Need) -> None:
        search, before, self._heard = self._search, self._heard, self._search.query
        if Need.ANOTHER_SEARCH in need:
            show = Show.ALBUM if search.name else Show.ALL
            self.session.arrangement = Arrangement(
                show, Sort.OLDEST if search.query.is_list else Sort.USUAL
            )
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
        assert library.index
        return partial(_answer, request, search.query, library.index, library.snapshot)

    def _received(self) -> None:
        self._search.adopt(self.results)
        self.failed.emit(self.results.problem)

    def _failed(self, message: str) -> None:
        self._clear()
        self.failed.emit(message)


def _answer(
    request: Request, query: Query, index: Index, library: Snapshot, progress: Progress
) -> Shown:
    how, last = request.arrangement, request.last.get(_SEARCH, Results())
    is_gallery = how.show is Show.ALBUM and query.is_exact
    if query.is_empty and not is_gallery:
        photos, scope = library.inventory.photos, query.on_any_drive().scope
        return {} if how.show is Show.ALBUM else {_SEARCH: browse(photos, scope, how.sort)}
    corpus = last.outcome.corpus if last.outcome else index.corpus(words=query.has_words)
    is_anew = not (last.outcome or (is_gallery and request.last))
    moves = (
        moves_of(astray(library.inventory.photos, query)) if library.complete and is_anew else None
    )
    query = query.followed(moves) if moves else query
    if is_gallery and (query.is_list or not query.suggests):
        results = gallery(
            Results(rounds=query.rounds), query, corpus, library.inventory.photos, how
        )
        return {_SEARCH: replace(results, moves=moves)}
    # The open questions may be of photos that have gone, or of another library.
    are_gone = len(corpus) and (corpus.photos.by_hash.first(list(query.questions)) < 0).all()
    if are_gone and (library.complete or not query.questions):
        query = query.next_round()
    results = compute(corpus, query, last, request.need, progress)
    results = replace(results, new=suggested_hashes(results.outcome, query))
    if is_gallery:
        results = gallery(results, query, corpus, library.inventory.photos, how)
    else:
        results = arranged(results, how)
    if results.outcome and results.outcome.estimated:
        index.hurry(results.outcome.candidates())
    return {_SEARCH: replace(results, moves=moves)}
