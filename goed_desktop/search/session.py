"""What is due, what is being computed, and what is shown.

Search, Compare and sorting each have a `Session`, with results for each of their columns. It holds
no query: the owner says that one has changed, and hands the latest to `compute`.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Flag, auto

import numpy as np

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress, silent
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Arrangement, Results
from goed_desktop.search.display.tiles import Tiles, question_tiles
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.query import Query
from goed_desktop.search.ranking import ask, rank

Shown = Mapping[str, Results]
"""By column."""


class Need(Flag):
    """What a change calls for."""

    NOTHING = 0
    """A mark among the results, which hold still until the user asks for an update."""
    LAYOUT = auto()
    RANKING = auto()
    QUESTIONS = auto()
    CORPUS = auto()
    ANOTHER_SEARCH = auto()
    FROM_TOP = auto()
    EXACT = auto()
    """Every region scored. Otherwise a large library is answered from a shortlist."""


@dataclass(frozen=True, eq=False)
class Request:
    """What a worker needs, besides the queries and the photos."""

    need: Need
    arrangement: Arrangement
    last: Shown


class Session:
    """A state machine for one thread. Only the reply to its latest request is ever shown."""

    def __init__(self, arrangement: Arrangement) -> None:
        self.shown: Shown = {}
        self.arrangement = arrangement
        self.due = Need.NOTHING
        """What the next reply must bring."""
        self._waiting = Need.NOTHING
        """What is held back until the user has left the results."""
        self._held = self._unranked = False
        self._computing: Request | None = None
        self._exact: Shown = {}
        """An exact pass that came in while the user was among the results."""

    @property
    def asking(self) -> bool:
        """Whether the questions on show are about to be replaced."""
        return bool(self.due & (Need.QUESTIONS | Need.ANOTHER_SEARCH))

    @property
    def outdated(self) -> bool:
        """Whether `update` would bring in marks or photos that were held back."""
        return self._is_ranked and (self._unranked or bool(self._waiting))

    def say(self, need: Need, *, may_wait: bool = False) -> None:
        """Something has changed. With `may_wait`, it moves nothing under the user."""
        if Need.ANOTHER_SEARCH in need:
            self.arrangement = replace(self.arrangement, opened=frozenset())
        self._unranked |= not need
        is_in_use = self._held or (self._unranked and Need.CORPUS in need)
        if may_wait and is_in_use and self._is_ranked:
            self._waiting |= need
            self._unranked &= Need.CORPUS in need  # An update has been asked for.
        else:
            self._want(need | self._waiting if Need.QUESTIONS in need else need)

    def update(self, need: Need = Need.NOTHING) -> None:
        self._want(need | Need.RANKING | self._waiting)

    def hold(self, held: bool) -> None:
        """Say whether the user is among the results."""
        self._held = held
        if self._waiting and not (held or self._unranked):
            self.update()

    def toggle_stack(self, tiles: Tiles, tile: int) -> None:
        if tiles.outcome and any(each.tiles is tiles for each in self.shown.values()):
            mates = tiles.outcome.corpus.with_stack_mates(tiles.rows[[tile]])
            files, opened = set(tiles.photos.file[mates].tolist()), self.arrangement.opened
            opened = opened - files if tiles.rows[tile] in tiles.opened else opened | files
            self.arrangement = replace(self.arrangement, opened=opened)
            self._want(Need.LAYOUT)

    def request(self) -> Request | None:
        """What to compute now, unless that is under way. When nothing is due, the exact pass."""
        need, last = self.due, self.shown
        if not (need or self._exact) and self._is_provisional:
            need = Need.RANKING | Need.EXACT
        if not need or self._computing:
            return None
        if self._exact and need is not Need.LAYOUT:
            last = self._exact
        self._computing = Request(need, self.arrangement, {} if Need.CORPUS in need else last)
        return self._computing

    def receive(self, request: Request, reply: Shown) -> bool | None:
        """None for a reply that is not to be shown; else whether to show it from the top."""
        if request is not self._computing:
            return None
        if Need.EXACT in request.need and (self._held or self._unranked):
            self._exact, self._computing = reply, None
            self._waiting |= Need.RANKING
            return None
        if request.need is not Need.LAYOUT:
            self._exact = {}
        from_top = self.asking or Need.FROM_TOP in self.due or not self.shown
        self.shown, self.due, self._computing = reply, Need.NOTHING, None
        return from_top

    @property
    def _is_ranked(self) -> bool:
        return any(each.outcome for each in self.shown.values())

    @property
    def _is_provisional(self) -> bool:
        return any(each.outcome and each.outcome.provisional for each in self.shown.values())

    def _want(self, need: Need) -> None:
        """Whatever is on its way is outdated now, so the next request covers that too."""
        self.due, self._computing = self.due | need, None
        self._waiting &= ~self.due
        self._unranked &= Need.RANKING not in self.due


def compute(
    corpus: Corpus,
    query: Query,
    last: Results | None = None,
    need: Need = Need.RANKING | Need.EXACT,
    progress: Progress = silent,
) -> Results:
    """One column's ranking, and its questions: new ones if a round has begun."""
    prepared = prepare(corpus, query)
    results = Results(rounds=query.rounds, waiting_for_words=prepared.lacks_words)
    if prepared.is_empty:
        return results
    last = last if last and last.outcome and last.outcome.corpus is corpus else Results()
    earlier, seconds, begins_round = last.outcome, last.seconds, query.awaits_questions
    try:
        if earlier and need == Need.LAYOUT:  # Marks that were made since must not move anything.
            outcome = earlier.with_cut(query.cut)
        else:
            outcome = rank(prepared, earlier, quick=Need.EXACT not in need, progress=progress)
            began = time.perf_counter()
            if begins_round:
                _, query = ask(outcome, query, query.settings.round_size)
                seconds = outcome.seconds + time.perf_counter() - began
    except UserError as problem:
        return replace(results, problem=str(problem))
    questions = question_tiles(outcome, query.questions)
    if not begins_round:  # An open question keeps its frame.
        rows = np.intersect1d(questions.rows, last.questions.rows)
        rows = rows[corpus.photos.video[rows] & (outcome.answers[rows] == 0)].tolist()
        questions = replace(questions, times={row: last.questions.time_of(row) for row in rows})
    if earlier and earlier.basis.aim == outcome.basis.aim:
        results = replace(results, joined=last.joined, at_round_start=last.at_round_start)
    results = replace(results, questions=questions, rounds=query.rounds, begins_round=begins_round)
    return replace(results, outcome=outcome, seconds=seconds or outcome.seconds)
