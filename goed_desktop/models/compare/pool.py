"""The map of the pool, for this round's questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from goed_desktop.evaluation.pool_map import PoolMap, map_pool
from goed_desktop.models.compare.charts import Drawing
from goed_desktop.models.compare.columns import Column, titles_of
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.selectors import boundary
from goed_desktop.search.display.results import Results
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.comparison import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def viewpoint(ranked: Mapping[Column, Results]) -> Column:
    """The column whose features and marks lay the map out: one that hugs the boundary, if any."""
    return max(ranked, key=lambda each: METHODS[each.method].selector is boundary.select)


def pool_of(
    ranked: Mapping[Column, Results], comparison: Comparison, columns: Sequence[Column]
) -> PoolMap:
    """As things stood when the questions were chosen, since answers to them move the boundary."""
    results = ranked[viewpoint(ranked)]
    outcome = results.outcome
    assert outcome
    since = {
        *results.rounds[-1],
        *(c for c, when in comparison.marked.items() if when == comparison.round),
    }
    marks = {hash: mark for hash, mark in outcome.basis.marks.items() if hash not in since}
    evidence = prepare(outcome.corpus, replace(outcome.basis, marks=marks)).evidence()
    picks = [
        outcome.best[ranked[column].questions.rows] if column in ranked else np.empty(0, int)
        for column in columns
    ]
    return map_pool(evidence, dict(zip(titles_of(columns), picks, strict=True)))


def pool_drawing(
    ranked: Mapping[Column, Results], comparison: Comparison, columns: Sequence[Column]
) -> Drawing:
    pool = cache(
        lambda: pool_of(ranked, comparison, columns)
    )  # It is drawn again at each new size.

    def draw(figure: Figure) -> None:
        from goed_desktop.evaluation.plots import draw_pool

        draw_pool(figure, pool())

    return draw
