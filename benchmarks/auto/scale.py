"""Times `auto` on a large library with words, and compares it with an exact pass. Linux only."""

import time
from unittest.mock import patch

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
from goed_desktop.retrieval import auto, linear
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.order import best_rows
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search

ROUNDS, COMPARED = sized(7, 2), (0, 2, 6)

OPTIONS = TUNING_FLAG | {
    "--size": {"type": int, "default": sized(1_000_000, 100)},
    "--topics": {"type": int, "default": sized(6, 1), "help": "how many to search for"},
}
PRINTS = (rf"a click \| {COUNT} ms \| {COUNT} ms \| {NUMBER}%",)


def played(corpus, query, wanted):
    """Yield each round's seconds, processor seconds, private memory and agreement."""
    search = Search(corpus, query)
    search.outcome()  # The text tower is no part of a round.
    search = Search(corpus, query)
    for number in range(ROUNDS):
        began = time.perf_counter(), time.process_time()
        asked, outcome = search.ask_rows(), search.outcome()
        _ = outcome.estimate
        seconds = np.subtract((time.perf_counter(), time.process_time()), began)
        memory, same = resident("RssAnon"), np.nan
        if number in COMPARED:
            with patch.object(linear, "SHORTLIST", len(corpus)):
                exact = auto.rank(outcome.evidence, query.settings).scores
            free = unmarked(outcome.evidence)
            same = np.isin(*(best_rows(each, free, 100) for each in (exact, outcome.scores))).mean()
        yield *seconds, memory, same
        search.mark_rows(asked[wanted[asked]].tolist(), Answer.YES)
        search.mark_rows(asked[~wanted[asked]].tolist(), Answer.NO)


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
    print("| from | a round | processor time | same top 100 | least | private memory |")
    for title, queries in starts.items():
        figures = []
        for query, (_, rows) in zip(queries, topics, strict=True):
            figures += played(corpus, query, np.isin(sources[:, 0], rows))
        seconds, busy, memory, same = np.array(figures).T
        times = f"{1000 * np.median(seconds):.0f} ms | {1000 * np.median(busy):.0f} ms"
        shares = f"{np.nanmean(same):.1%} | {np.nanmin(same):.0%}"
        print(f"| {title} | {times} | {shares} | {memory.max():,.0f} MB |", flush=True)
    print(f"Mapped files: {resident('RssFile'):,.0f} MB")
