"""Ranks a prepared query by its method, and chooses what to ask next."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from goed_desktop.arrays import Ints, Mask
from goed_desktop.base.progress import Progress, silent
from goed_desktop.retrieval import prior
from goed_desktop.retrieval.evidence import Effort
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.methods import method_named
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.prepare import Prepared
from goed_desktop.search.query.comparison import Comparison
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.ready_made import ready_made

_LEADS = 2_000


def rank(
    prepared: Prepared,
    last: Outcome | None = None,
    *,
    quick: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """`last` is used again if only the questions or the user's line have changed since.

    With `quick`, a large library's outcome is `provisional`.
    """
    corpus, cut = prepared.corpus, prepared.query.cut
    basis = replace(prepared.query, rounds=(), cut=None, comparison=Comparison())
    effort = Effort(quick, progress=progress)
    if last and last.corpus is corpus:
        if last.basis == basis and (quick or not last.provisional):
            return last.with_cut(cut)
        if quick:
            leads = best_rows(last.ranking.scores, last.evidence.allowed, _LEADS)
            effort = replace(effort, leads=leads)
    method = method_named(basis.method).under(basis.settings)
    evidence = replace(prepared.evidence(), effort=effort)
    ranker = method.ranker
    if measured := ready_made(basis.text):
        ranker = partial(prior.rank, corpus.moments.spread(measured.log_odds(corpus.photos)))
    with one_thread(*method.modules):
        began, ranking = time.perf_counter(), ranker(evidence, basis.settings)
    if corpus.moments.storyboards:
        scores = corpus.moments.penalised(ranking.scores, unmarked(evidence))
        ranking = replace(ranking, scores=scores)
    seconds, described = time.perf_counter() - began, prepared.described(evidence.allowed)
    return Outcome(corpus, evidence, ranking, prepared.answers(), basis, seconds, described, cut)


def ask(outcome: Outcome, query: Query, count: int) -> tuple[Ints, Query]:
    """The rows most worth an answer, and the query with them as its open round."""
    corpus, method = outcome.corpus, method_named(query.method).under(query.settings)
    asked, _ = corpus.photos.by_hash.find([each for past in query.rounds for each in past])
    offered = askable([outcome], asked)
    if not (count := min(count, int(np.count_nonzero(offered)))):
        return np.empty(0, int), query
    select = prior.select if isinstance(outcome.ranking, prior.LogOdds) else method.selector
    with one_thread(*method.modules):
        rows = select(outcome.evidence, outcome.ranking, offered, count, query.settings)
    rows = corpus.moments.file_of[rows]
    hashes = tuple(corpus.photos.hash[rows].tolist())
    return rows, replace(query, rounds=(*filter(None, query.rounds), hashes))


def askable(outcomes: Sequence[Outcome], asked: Ints) -> Mask:
    """The rows of the space that one of the searches has no answer for: one from each stack."""
    corpus = outcomes[0].corpus
    files = np.logical_or.reduce([each.allowed & (each.answers == 0) for each in outcomes])
    files[asked] = False
    answered = np.flatnonzero(np.logical_and.reduce([each.answers for each in outcomes]))
    fresh = files.copy()
    fresh[corpus.with_stack_mates(np.union1d(asked, answered))] = False
    files = corpus.one_a_stack(fresh if fresh.any() else files)  # A burst's other frames come last.
    offered = np.zeros(len(corpus.space), bool)
    for outcome in outcomes:  # Of a video, the moment that fits each search best.
        offered[outcome.best] = files
    return offered
