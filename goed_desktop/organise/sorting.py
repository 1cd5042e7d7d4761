"""Sorting into several albums at once: a session with a column for each, and shared questions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.progress import Progress, silent
from goed_desktop.organise.album import usable_on
from goed_desktop.retrieval import several
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Results
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.search import Search
from goed_desktop.search.session import Reply, Request

FEWEST_ALBUMS, MOST_ALBUMS = 2, 9
QUESTIONS = 8


def answered(query: Query, samples: Sequence[Sample], answer: Answer) -> Query:
    """With an ordinary mark, in a round of the usual size."""
    *past, last = [*filter(None, query.rounds)] or [()]
    has_room = len(last) < query.settings.round_size and all(map(query.answer_to, last))
    hash = samples[0].hash
    rounds = (*past, (*last, hash)) if has_room else (*past, last, (hash,))
    query = query if hash in last else replace(query, rounds=rounds)
    return query.added(samples) if answer is Answer.YES else query.marked(samples, answer)


def compute(
    request: Request, corpus: Corpus, pending: Iterable[int] = (), progress: Progress = silent
) -> Reply:
    """Rank each album, and choose questions for all that go well after the `pending` hashes."""
    outcomes: dict[str, Outcome] = {}
    for column, query in request.queries.items():
        progress("Ranking", len(outcomes), len(request.queries))
        last = request.last.get(column, Results()).outcome
        search = Search(corpus, usable_on(corpus, query), last, reads_captions=True)
        outcomes[column] = outcome = search.outcome()
        _ = outcome.is_match  # Here, and not on the window's thread.
    rows = corpus.photos.by_hash.first(list(pending))
    questions = _ask(list(outcomes.values()), rows[rows >= 0])
    columns = {
        column: Results(questions=questions, rounds=query.rounds, outcome=outcomes[column])
        for column, query in request.queries.items()
    }
    return Reply(request.number, columns)


def _ask(outcomes: list[Outcome], pending: Ints) -> Tiles:
    corpus = outcomes[0].corpus
    candidates = np.logical_or.reduce([o.allowed & (o.answers == 0) for o in outcomes])
    candidates[corpus.with_stack_mates(pending)] = False
    candidates = corpus.one_a_stack(candidates)
    offered = np.zeros(len(corpus.space), bool)
    for outcome in outcomes:  # Of a video, the moment that fits each album best.
        offered[outcome.best] = candidates
    with one_thread():
        rows = several.select(
            [(each.evidence, each.ranking) for each in outcomes], offered, QUESTIONS, pending
        )
    times: dict[int, float | None] = {}
    for row in rows.tolist():
        times.setdefault(int(corpus.moments.file_of[row]), corpus.moments.time_of(row))
    return Tiles(corpus.photos, np.array(list(times), int), times=times)
