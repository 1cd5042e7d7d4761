"""What has been said, what is being computed, and what is shown.

Search, Compare and the simulated user each drive one `Session`, and run its requests through
`compute` wherever they like. A session has one query for each column; Search has one column.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Flag, auto

import numpy as np

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress, silent
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Arrangement, Results, arranged, with_news
from goed_desktop.search.display.tiles import Tiles, question_tiles
from goed_desktop.search.query.query import Moves, Query
from goed_desktop.search.search import Search


class Need(Flag):
    """What a change calls for."""

    NOTHING = 0
    """A mark among the results, which hold still until the user asks for an update."""
    LAYOUT = auto()
    RANKING = auto()
    QUESTIONS = auto()
    CORPUS = auto()
    ANOTHER_SEARCH = auto()


@dataclass(frozen=True, eq=False)
class Request:
    """All that a worker needs. Nothing in it changes."""

    number: int
    queries: Mapping[str, Query]
    need: Need
    arrangement: Arrangement | None
    """None if only the ranking and the questions are wanted."""
    last: Mapping[str, Results]
    reads_captions: bool = False
    """Only in Search: methods are compared on what they see."""


@dataclass(frozen=True, eq=False)
class Reply:
    """Each column's results for the request of this number."""

    number: int
    results: Mapping[str, Results]
    moves: Moves | None = None
    """What photos have become, if the corpus was loaded anew."""


class Session:
    """A state machine for one thread. Only the reply to its latest request is ever shown."""

    def __init__(self, arrangement: Arrangement | None = None) -> None:
        self.queries: Mapping[str, Query] = {}
        self.shown: Mapping[str, Results] = {}
        self.arrangement = arrangement
        self.due = Need.NOTHING
        """What the next reply must bring."""
        self._waiting = Need.NOTHING
        """What is held back until the user has left the results."""
        self._held = self._unranked = self._from_top = False
        self._requests = 0
        self._computing: int | None = None

    @property
    def asking(self) -> bool:
        """Whether the questions on show are about to be replaced."""
        return bool(self.due & (Need.QUESTIONS | Need.ANOTHER_SEARCH))

    @property
    def outdated(self) -> bool:
        """Whether `update` would bring in marks or photos that were held back."""
        return self._is_ranked and (self._unranked or bool(self._waiting))

    def say(self, queries: Mapping[str, Query], need: Need, *, may_wait: bool = False) -> None:
        """Take new queries. With `may_wait`, they move nothing under the user."""
        scopes = [{query.scope for query in each.values()} for each in (self.queries, queries)]
        self.queries = queries
        self._from_top |= scopes[0] != scopes[1] or bool(
            need & (Need.QUESTIONS | Need.ANOTHER_SEARCH)
        )
        if Need.ANOTHER_SEARCH in need and self.arrangement:
            self.arrangement = replace(self.arrangement, opened=frozenset())
        self._unranked |= not need
        if (
            may_wait
            and (self._held or (self._unranked and Need.CORPUS in need))
            and self._is_ranked
        ):
            self._waiting |= need
            self._unranked &= Need.CORPUS in need  # An update has been asked for.
        else:
            self._want(need | self._waiting if Need.QUESTIONS in need else need)

    def update(self) -> None:
        self._want(Need.RANKING | self._waiting)

    def hold(self, held: bool) -> None:
        """Say whether the user is among the results."""
        self._held = held
        if self._waiting and not (held or self._unranked):
            self.update()

    def arrange(self, arrangement: Arrangement) -> None:
        self.arrangement, self._from_top = arrangement, True
        self.update()

    def toggle_stack(self, tiles: Tiles, tile: int) -> None:
        assert self.arrangement
        for each in self.shown.values():
            if each.tiles is tiles and each.outcome:
                mates = each.outcome.corpus.with_stack_mates(tiles.rows[[tile]])
                files, opened = set(tiles.photos.file[mates].tolist()), self.arrangement.opened
                opened = opened - files if tiles.rows[tile] in tiles.opened else opened | files
                self.arrangement = replace(self.arrangement, opened=opened)
                self._want(Need.LAYOUT)

    def clear(self) -> None:
        """Show nothing, since the photos are others or could not be ranked."""
        self.shown, self._from_top = {}, True
        self._want(Need.RANKING | Need.CORPUS | self._waiting)

    def request(self) -> Request | None:
        """What to compute now, unless that is already under way."""
        if not self.due or self._computing is not None:
            return None
        self._computing = self._requests = self._requests + 1
        last = {} if Need.CORPUS in self.due else self.shown
        return Request(self._computing, self.queries, self.due, self.arrangement, last)

    def receive(self, reply: Reply) -> bool | None:
        """None for a reply that is late or repeated; else whether to show it from the top."""
        if reply.number != self._computing:
            return None
        self.shown, self.due, self._computing = reply.results, Need.NOTHING, None
        self.queries = {
            column: replace(query, rounds=(self.shown.get(column) or query).rounds)
            for column, query in self.queries.items()
        }
        from_top, self._from_top = self._from_top, not self.shown
        return from_top

    @property
    def _is_ranked(self) -> bool:
        return any(each.outcome for each in self.shown.values())

    def _want(self, need: Need) -> None:
        """Whatever is on its way is outdated now, so the next request covers that too."""
        self.due, self._computing = self.due | need, None
        self._waiting &= ~self.due
        self._unranked &= Need.RANKING not in self.due


def compute(request: Request, corpora: Mapping[str, Corpus], progress: Progress = silent) -> Reply:
    """Rank and ask in each column that has a corpus, then lay the results out."""
    columns: dict[str, Results] = {}
    for column, corpus in corpora.items():
        progress("Ranking", len(columns), len(corpora))
        query = request.queries[column]
        try:
            if query.is_empty:
                raise UserError("Add an example photo, or choose features that can read words.")
            columns[column] = _ranked(corpus, query, request, request.last.get(column))
        except UserError as problem:
            columns[column] = Results(rounds=query.rounds, problem=str(problem))
    if how := request.arrangement:
        found = [each.outcome.is_match for each in columns.values() if each.outcome]
        alone = np.sum(found, axis=0) == 1 if len(found) > 1 else None
        columns = {column: arranged(each, how, alone) for column, each in columns.items()}
    return Reply(request.number, columns)


def aim_of(query: Query) -> object:
    """What it is after, marks apart."""
    return [(each.hash, each.box) for each in query.examples], query.text, query.avoid, query.scope


def _ranked(corpus: Corpus, query: Query, request: Request, last: Results | None) -> Results:
    earlier = last.outcome if last and last.outcome and last.outcome.corpus is corpus else None
    search = Search(corpus, query, earlier, reads_captions=request.reads_captions)
    seconds = last.seconds if last else 0.0
    if (
        earlier and request.need == Need.LAYOUT
    ):  # Marks that were made since must not move anything.
        outcome = earlier.with_cut(query.cut)
    else:
        outcome, began = search.outcome(), time.perf_counter()
        if query.awaits_questions:
            search.ask_rows()
            seconds = outcome.seconds + time.perf_counter() - began
    questions, rounds = question_tiles(outcome, search.query.questions), search.query.rounds
    if last and earlier and not query.awaits_questions:  # An open question keeps its frame.
        rows = np.intersect1d(questions.rows, last.questions.rows)
        rows = rows[corpus.photos.video[rows] & (outcome.answers[rows] == 0)].tolist()
        questions = replace(questions, times={row: last.questions.time_of(row) for row in rows})
    seconds = seconds or outcome.seconds
    results = Results(questions=questions, rounds=rounds, outcome=outcome, seconds=seconds)
    if not request.arrangement:
        return results
    if not (last and earlier and aim_of(earlier.basis) == aim_of(query)):
        last = Results()
    return with_news(results, last, is_next_round=query.awaits_questions)
