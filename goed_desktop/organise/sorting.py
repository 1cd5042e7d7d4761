"""Sorting into several albums at once: a session with a column for each, and shared questions."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.progress import Progress, silent
from goed_desktop.retrieval import several
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Results
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.query.scope import Scope
from goed_desktop.search.ranking import askable, rank
from goed_desktop.search.session import Shown

FEWEST_ALBUMS, MOST_ALBUMS = 2, 9
QUESTIONS = 8
RECENT = 20
"""How many answers must have moved few photos for sorting to be done."""
_FEW, _PATIENCE = 0.05, 40
"""Few is this share of the sorted photos. Past so many answers it grows, as some never settle."""


class Steadiness:
    """How far recent answers have moved the photos that were not asked about."""

    def __init__(self) -> None:
        self._past: deque[tuple[int, list[Ints]]] = deque()
        self.moved: int | None = None
        """How many have joined or left an album; None until there have been enough answers."""
        self.is_steady = False

    def note(self, answers: int, outcomes: Sequence[Outcome]) -> None:
        past, now = self._past, [each.corpus.photos.hash[each.is_match] for each in outcomes]
        while past and past[-1][0] >= answers:  # Answers have been undone.
            past.pop()
        past.append((answers, now))
        while len(past) > 1 and past[1][0] <= answers - RECENT:
            past.popleft()
        self.moved, self.is_steady = None, False
        if past[0][0] <= answers - RECENT and len(past[0][1]) == len(now):
            self.moved = sum(
                len(np.setdiff1d(np.setxor1d(old, new), list(outcome.basis.marks)))
                for old, new, outcome in zip(past[0][1], now, outcomes, strict=True)
            )
            has_examples = all(each.evidence.relevant.any() or each.absent for each in outcomes)
            few = _FEW * max(1, answers / _PATIENCE) * sum(map(len, now))
            self.is_steady = has_examples and self.moved <= few


def among(photos: Scope, query: Query) -> Query:
    """What an album has learnt, as a search of just the photos that are being sorted."""
    marks = {hash: replace(mark, round=mark.round or 1) for hash, mark in query.marks.items()}
    return replace(query, scope=photos, marks=marks, members=None)


def answered(query: Query, samples: Sequence[Sample], answer: Answer) -> Query:
    """With an ordinary mark, in a round of the usual size."""
    *past, last = [*filter(None, query.rounds)] or [()]
    has_room = len(last) < query.settings.round_size and all(map(query.answer_to, last))
    hash = samples[0].hash
    rounds = (*past, (*last, hash)) if has_room else (*past, last, (hash,))
    query = query if hash in last else replace(query, rounds=rounds)
    return query.added(samples) if answer is Answer.YES else query.marked(samples, answer)


def compute(
    corpus: Corpus,
    albums: Mapping[str, Query],
    last: Shown,
    pending: Iterable[int] = (),
    progress: Progress = silent,
    *,
    quick: bool = False,
) -> Shown:
    """Rank each album, and choose questions for all that go well after the `pending` hashes."""
    outcomes: list[Outcome] = []
    for column, query in albums.items():
        progress("Ranking", len(outcomes), len(albums))
        earlier = last.get(column, Results()).outcome
        outcomes.append(rank(prepare(corpus, query), earlier, quick=quick, progress=progress))
        _ = outcomes[-1].is_match  # Here, and not on the window's thread.
    asked = corpus.photos.by_hash.first(list(pending))
    asked, searches = asked[asked >= 0], [(each.evidence, each.ranking) for each in outcomes]
    with one_thread():
        rows = several.select(searches, askable(outcomes, asked), QUESTIONS, asked)
    times: dict[int, float | None] = {}
    for row in rows.tolist():
        times.setdefault(int(corpus.moments.file_of[row]), corpus.moments.time_of(row))
    questions = Tiles(corpus.photos, np.array(list(times), int), times=times)
    return {
        column: Results(questions=questions, outcome=outcome)
        for column, outcome in zip(albums, outcomes, strict=True)
    }
