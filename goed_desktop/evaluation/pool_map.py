"""The pool in two dimensions, to show where each selector's questions lie."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import scipy

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.marks import has_both_kinds, unmarked
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.rankers import svm
from goed_desktop.retrieval.settings import Settings

_LINEAR_WITHIN = 0.15


@dataclass(frozen=True, eq=False)
class PoolMap:
    """Where the likeliest photos, the marks and the questions lie."""

    rows: Ints
    positions: Floats
    """An (x, y) for each of `rows`."""
    yes: Mask
    no: Mask
    picks: Mapping[str, Mask]
    """For each selector, which of `rows` it asked about."""
    has_boundary: bool
    """Then x rises with an SVM's score, and its boundary is the line x = 0."""


def map_pool(evidence: Evidence, picks: Mapping[str, Ints], size: int = 500) -> PoolMap:
    """Lay out the top photos, the marks and the picked rows along their main directions.

    No flat projection keeps a curved boundary in sight, so once there is one, the score itself
    is the first direction.
    """
    scores = svm.rank(evidence, Settings()).scores
    pool = best_rows(scores, unmarked(evidence), size)
    inside = evidence.rows >= 0
    shown = [pool, evidence.rows[inside][-size:], *picks.values()]
    rows = np.unique(np.concatenate(shown)).astype(int)
    points = evidence.space.vectors[rows].astype(float)
    points -= points.sum(axis=0) / max(len(rows), 1)
    positions = _main_directions(points)
    if boundary := has_both_kinds(evidence):
        along = scores[rows, None] - scores[rows].sum() / max(len(rows), 1)
        rest = points - along @ np.linalg.lstsq(along, points)[0]
        # The marks lie far out, and on a linear scale would squeeze the pool into a sliver.
        across = np.arcsinh(scores[rows] / _LINEAR_WITHIN)
        positions = np.c_[across, _main_directions(rest)[:, 0]]
    return PoolMap(
        rows,
        positions,
        yes=np.isin(rows, evidence.rows[evidence.relevant]),
        no=np.isin(rows, evidence.rows[~evidence.relevant]),
        picks={label: np.isin(rows, picked) for label, picked in picks.items()},
        has_boundary=boundary,
    )


def _main_directions(points: Floats) -> Floats:
    """The first two principal components of centred points."""
    if len(points) < 2:
        return np.zeros((len(points), 2))
    last_two = [len(points) - 2, len(points) - 1]
    variances, components = scipy.linalg.eigh(points @ points.T, subset_by_index=last_two)
    positions: Floats = (components * np.sqrt(np.maximum(variances, 0)))[:, ::-1]
    return positions
