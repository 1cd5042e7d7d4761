"""The shortlist that large libraries are scored through."""

import tracemalloc
from functools import cache

import numpy as np
import pytest

from goed_desktop.retrieval import shortlist
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings
from tests.retrieval.cases import clusters, evidence_of

SIZE = 100_000


@cache
def library():
    return clusters(SIZE, topics=200, width=64, noise=1.2)


def search_for(topics, allowed=None):
    """200 marks on the photos nearest the examples, of which some are look-alikes."""
    space, topic = library()
    near = np.argsort(-(space.vectors @ space.vectors[topics].T).max(axis=1))[:600:3]
    wanted = np.isin(topic[near], topics)
    return evidence_of(space, near[wanted], near[~wanted], allowed=allowed)


@pytest.mark.parametrize(
    ("name", "chosen", "topics", "every"),
    [
        ("goed", {}, [0], 1),
        ("goed", {"gamma": 0.5}, [6, 7], 1),
        ("goed", {"kernel": "polynomial"}, [0], 1),
        ("goed", {}, [8, 9, 10], 1),
        ("svm-active", {}, [0], 1),
        ("svm-active", {}, [1, 2, 3], 1),
        ("lsrr", {}, [4, 5], 97),
    ],
)
def test_the_top_100_agree_with_the_exact_ranking(monkeypatch, name, chosen, topics, every):
    evidence = search_for(topics, allowed=np.arange(SIZE) % every == 0)
    quick = METHODS[name].ranker(evidence, Settings(**chosen)).scores
    monkeypatch.setattr(shortlist, "EXACT_UP_TO", SIZE)
    exact = METHODS[name].ranker(evidence, Settings(**chosen)).scores
    assert not np.allclose(quick, exact, atol=1e-3)
    tops = [best_rows(scores, unmarked(evidence), 100) for scores in (quick, exact)]
    assert len(np.intersect1d(*tops)) >= 99
    assert np.corrcoef(quick, exact)[0, 1] > 0.9


def test_passes_in_blocks_give_what_whole_passes_do():
    space, _ = library()
    vectors = space.vectors.astype(float)
    np.testing.assert_allclose(space.mean, vectors.mean(axis=0), atol=1e-5)
    expected = np.square(vectors - vectors[7]).sum(axis=1)
    np.testing.assert_allclose(space.squared_distances(vectors[7]), expected, atol=1e-5)


def test_a_filter_that_allows_nothing_is_harmless():
    evidence = search_for([0], allowed=np.zeros(SIZE, bool))
    assert np.isfinite(METHODS["goed"].ranker(evidence, Settings()).scores).all()


@pytest.mark.parametrize("name", [name for name in METHODS if name != "auto"])
def test_no_method_copies_the_library(name):
    evidence, method = search_for([0]), METHODS[name]
    method.ranker(evidence, Settings())  # Imports and cached columns do not count.
    tracemalloc.start()
    ranking = method.ranker(evidence, Settings())
    method.selector(evidence, ranking, unmarked(evidence), 10, Settings())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.75 * evidence.space.vectors.nbytes
