"""How well the shortlist's top 100 agree with the exact ranking's, at 100,000 photos.

The library is Corel's `visual` vectors, drawn again and again with noise added.
"""

from unittest.mock import patch

import numpy as np

from benchmarks.data.sets import corpus_of
from benchmarks.harness import (
    NUMBER,
    sized,
)
from goed_desktop.evaluation.truth import Truth
from goed_desktop.retrieval import shortlist
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search

SIZE, SEARCHES, NOISE = sized(100_000, 25_000), sized(20, 1), 0.02

PRINTS = (rf"goed: {NUMBER} of the top 100", rf"svm-active: {NUMBER} of the top 100")


def top_100(corpus, query):
    outcome = Search(corpus, query).outcome()
    return outcome.order[outcome.answers[outcome.order] == 0][:100]


def main(options):
    real, random = corpus_of(options.data / "corel80", "visual"), np.random.default_rng(0)
    topics = list(Truth.from_folders(real.photos).topics.values())
    sources = random.integers(len(real), size=SIZE)
    vectors = real.space.vectors[sources]
    vectors += NOISE * random.standard_normal(vectors.shape, np.float32)
    corpus = Corpus.of_vectors({"visual": vectors / np.linalg.norm(vectors, axis=1, keepdims=True)})
    for method in ("goed", "svm-active"):
        shared = []
        for number in range(SEARCHES):
            # One to three topics at once, with 20 to 200 marks from among the top 5%.
            chosen = random.choice(len(topics), 1 + number % 3, replace=False)
            wanted = np.isin(sources, np.concatenate([topics[n] for n in chosen]))
            examples = random.choice(np.flatnonzero(wanted), 3, replace=False)
            search = Search(corpus, Query(tuple(map(corpus.example, examples)), method=method))
            count = (20, 200)[number % 2]
            marked = random.choice(search.outcome().order[: SIZE // 20], count, replace=False)
            search.mark_rows(marked[wanted[marked]], Answer.YES)
            search.mark_rows(marked[~wanted[marked]], Answer.NO)
            quick = top_100(corpus, search.query)
            with patch.object(shortlist, "EXACT_UP_TO", SIZE):
                shared.append(len(np.intersect1d(quick, top_100(corpus, search.query))))
        print(f"{method}: {np.mean(shared):.1f} of the top 100 agree; at worst {min(shared)}")
