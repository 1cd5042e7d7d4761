"""Times `auto`'s rounds on a large library, and the exact pass that follows each. Linux only."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.data import large_library, sets
from benchmarks.data.sets import BOTH
from benchmarks.harness import (
    COUNT,
    NUMBER,
    TUNING_FLAG,
    sized,
)
from benchmarks.meters import resident
from goed_desktop import Library
from goed_desktop.evaluation.arena import click_on
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.order import best_rows
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.session import Need, compute

ROUNDS = sized(7, 2)

OPTIONS = TUNING_FLAG | {
    "--size": {"type": int, "default": sized(1_000_000, 100)},
    "--topics": {"type": int, "default": sized(6, 1), "help": "how many to search for"},
}
PRINTS = (rf"a click \| {COUNT} ms \| {COUNT} ms \| .* {NUMBER}%",)


def timed(corpus, query, last, need):
    began = time.perf_counter(), time.process_time()
    results = compute(corpus, query, last, need)
    _ = results.outcome.estimate
    return results, np.subtract((time.perf_counter(), time.process_time()), began)


def played(corpus, query, wanted):
    """Yield each round's seconds and processor seconds, the pass's, memory, and agreement."""
    last = None
    prepare(corpus, query).evidence()  # The text tower is no part of a round.
    for _ in range(ROUNDS):
        query = query.next_round()
        quick, seconds = timed(corpus, query, last, Need.RANKING | Need.QUESTIONS)
        query = replace(query, rounds=quick.rounds)
        last, passing = timed(corpus, query, quick, Need.RANKING | Need.EXACT)
        free = unmarked(last.outcome.evidence)
        same = np.isin(*(best_rows(each.outcome.scores, free, 100) for each in (last, quick)))
        yield *seconds, *passing, resident("RssAnon"), same.mean()
        for row in quick.questions.rows.tolist():
            answer = Answer.YES if wanted[row] else Answer.NO
            query = query.marked([last.outcome.sample(row)], answer)


def main(options):
    photos = large_library.of_size(options.size, options)
    real, truth = sets.scenes(options.data, int(not options.tuning))
    topics = list(truth.topics.items())[:: len(truth.topics) // options.topics][: options.topics]
    starts = {
        "words": [Query(text=name) for name, _ in topics],
        "an example": [Query((real.example(rows[0]),)) for _, rows in topics],
        "a click": [Query((real.example(t[0], click_on(real, t[0], n)),)) for n, t in topics],
    }
    large_library.enter(photos)
    corpus = Library(photos, BOTH).corpus()
    sources = np.load(photos.with_name("sources.npy"))
    print(f"{len(corpus):,} photos, {len(corpus.stacked):,} of them in stacks")
    print(
        "| from | a round | processor time | the exact pass | processor time "
        "| same top 100 before it: first round | later | private memory |"
    )
    for title, queries in starts.items():
        figures = [
            list(played(corpus, query, np.isin(sources[:, 0], rows)))
            for query, (_, rows) in zip(queries, topics, strict=True)
        ]
        *seconds, memory, same = np.array(figures).T
        times = " | ".join(f"{1000 * np.median(each):.0f} ms" for each in seconds)
        shares = f"{same[0].mean():.1%} | {same[1:].mean():.1%}"
        print(f"| {title} | {times} | {shares} | {memory.max():,.0f} MB |", flush=True)
    print(f"Mapped files: {resident('RssFile'):,.0f} MB")
