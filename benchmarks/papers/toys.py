"""The papers' synthetic sets. None gives its points or settings, so these are reconstructions."""

from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.harness import (
    sized,
)
from goed_desktop.evaluation.protocols import PAPERS_SETTINGS
from goed_desktop.evaluation.truth import Truth
from goed_desktop.retrieval.kernels import kernel_for
from goed_desktop.retrieval.rankers import svm
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search

PAPERS = Settings.of(PAPERS_SETTINGS)
INNER, OUTER, PICKS = 30, 30, 8


def ring(count, radius):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return radius * np.c_[np.cos(angles), np.sin(angles)]


def seven_gaussians():
    """One class in the middle and six around it, four standard deviations apart."""
    centres = np.repeat([[0, 0], *ring(6, 4)], 100, axis=0)
    points = centres + np.random.default_rng(0).normal(size=centres.shape)
    truth = Truth.of({f"class {n}": range(100 * n, 100 * n + 100) for n in range(7)})
    return Corpus.of_vectors({"points": points}), truth


def unstable_boundary(draws=100):
    """Fig. 4: how many of 10 questions survive one and two more yeses, after three of each kind."""
    kept, panels = {"svm-active": [], "goed": []}, []
    for seed in range(draws):
        points = np.random.default_rng(seed).normal(size=(200, 2))
        points[:100, 0] += 2
        corpus = Corpus.of_vectors({"points": points})
        for method, shares in kept.items():
            questions = []
            for yeses in (3, 4, 5):
                search = Search(corpus, Query(method=method, settings=PAPERS))
                search.mark_rows(range(5), Answer.UNSURE)  # The same candidates each time.
                search.mark_rows(range(yeses), Answer.YES)
                search.mark_rows(range(100, 103), Answer.NO)
                questions.append(search.ask_rows(10))
                if seed == 0 and method == "svm-active":
                    panels.append(_boundary_panel(search.outcome().evidence, questions[-1]))
            shares.append([np.isin(later, questions[0]).mean() for later in questions[1:]])
    return {"kept": kept, "panels": panels}


def _boundary_panel(evidence, asked):
    kernel = kernel_for(evidence.points, evidence.space, Settings())
    machine = svm.fit(kernel, evidence.points, evidence.relevant, Settings().cost)
    grid = np.stack(np.meshgrid(np.linspace(-3.5, 5.5, 90), np.linspace(-3.5, 3.5, 70)), axis=-1)
    heights = machine(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    points = evidence.space.vectors
    yes, no = evidence.points[evidence.relevant], evidence.points[~evidence.relevant]
    return {
        "grid": grid,
        "heights": heights,
        "all": points,
        "yes": yes,
        "no": no,
        "asked": points[asked],
    }


def two_circles(fresh=40):
    """Fig. 5: find the settings nearest the figure on three draws, and try them on fresh ones."""
    grid = list(product((0.03, 0.1, 0.3, 1, 3, 10), (0.1, 1, 100), (0.1, 0.5, 1)))
    tried = [
        replace(PAPERS, width=w, sparsity=sparsity, gamma=gamma)
        for w, sparsity, gamma in sized(grid, grid[20:22])
    ]
    counts = np.array([[_inner(seed, settings) for seed in range(3)] for settings in tried])
    misses = abs(counts - [PICKS, PICKS // 2]).sum(axis=2).mean(axis=1)
    best = tried[misses.argmin()]
    seeds = range(100, 100 + fresh)
    return {
        "best": best,
        "pictures": {"nearest": _picks(0, best), "default": _picks(0, PAPERS)},
        "counts": {
            f"all {len(tried)} searched": counts.reshape(-1, 2),
            "nearest to the figure": [_inner(seed, best) for seed in seeds],
            "default": [_inner(seed, PAPERS) for seed in seeds],
        },
    }


def _inner(seed, settings):
    return [int((picks < INNER).sum()) for picks in _picks(seed, settings)[1]]


def _picks(seed, settings):
    """The points, and the rows that TED and GOED pick."""
    points = np.concatenate([ring(INNER, 0.5), ring(OUTER, 1)])
    points += np.random.default_rng(seed).normal(0, 0.03, points.shape)
    corpus = Corpus.of_vectors({"points": points})
    queries = [Query(method=method, settings=settings) for method in ("ted", "goed")]
    return points, [Search(corpus, query).ask_rows(PICKS) for query in queries]
