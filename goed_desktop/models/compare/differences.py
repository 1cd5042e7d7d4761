"""What sets each column apart. The best results of all methods tend to be the same photos."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self

import numpy as np

from goed_desktop.search.display.reasons import reasons_for
from goed_desktop.search.display.results import Arrangement, Results, Show, arranged
from goed_desktop.search.display.tiles import Tiles

_PAST_THE_LINE = 50
_WELL_ABOVE = 1.25


@dataclass(frozen=True, eq=False)
class Explained(Results):
    """Results that have just begun a round."""

    reasons: Mapping[int, str] = field(default_factory=dict)
    """Why each question was picked, by hash."""

    @classmethod
    def of(cls, results: Results) -> Self:
        parts = {each.name: getattr(results, each.name) for each in fields(results)}
        return cls(**parts, reasons=reasons_for(results))


def beside(results: Results, others: Sequence[Results], how: Arrangement) -> Results:
    """Arranged. Its differences are its lone matches, then what it ranks well above the others.

    A photo that any column has an answer for is none: that would only show who asked.
    """
    own, rivals = results.outcome, [each.outcome for each in others if each.outcome]
    if not (own and rivals):
        return arranged(results, how)
    is_open = np.logical_and.reduce([each.answers == 0 for each in (own, *rivals)])
    lone = is_open & own.is_match & ~np.logical_or.reduce([each.is_match for each in rivals])
    results = arranged(results, how, lone)
    if how.show is not Show.LONE:
        return results
    top = own.order[: own.matches + _PAST_THE_LINE]
    elsewhere = np.min([each.ranks[top] for each in others], axis=0)
    is_raised = elsewhere > _WELL_ABOVE * np.arange(1, len(top) + 1) + 2
    rows = np.concatenate([top[lone[top]], top[is_raised & is_open[top] & ~lone[top]]])
    tiles = Tiles(own.corpus.photos, rows, outcome=own).stacked(own.corpus, 1 * lone, how.opened)
    return replace(results, tiles=tiles, files=len(rows))
