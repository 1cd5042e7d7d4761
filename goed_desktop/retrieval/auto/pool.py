"""The photos that get a closer look: all of the top of a ranking, and a survey of the rest."""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.normaliser import normaliser_of
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.space import Space

HEAD = 600
SURVEY = 100
NEIGHBOURS = 10
_MOST_SORTED = 16_384


@dataclass(frozen=True, eq=False)
class Pool:
    """A graph whose nodes are the evidence's points, then `rows`."""

    rows: Ints
    """Unmarked rows, best first, and then those that were set apart."""
    stands_for: Floats
    """How many of the library's rows each of them represents."""
    points: Floats
    cosines: Floats
    links: tuple[Ints, Ints]
    degrees: Floats

    @property
    def marks(self) -> int:
        return len(self.points) - len(self.rows)

    def around(self, values: Floats) -> Floats:
        """For each node, the mean value of its neighbours."""
        sources, targets = self.links
        return np.bincount(sources, values[targets], len(values)) / self.degrees


def draw_pool(space: Space, marked: Floats, scores: Floats, free: Mask, apart: Mask) -> Pool:
    """`marked` are the normalised points learnt from. The rows `apart` get their own survey."""
    rest = free & ~apart
    top = best_rows(scores, rest, HEAD)
    rest[top] = False
    surveyed, shares = _survey(scores, rest, HEAD)
    others, other_shares = _survey(scores, free & apart, SURVEY)
    rows = np.concatenate([top, surveyed, others])
    points = np.concatenate([marked, normaliser_of(space).place(space.vectors[rows])])
    cosines = points @ points.T
    links = _links(cosines)
    degrees = np.maximum(np.bincount(links[0], minlength=len(points)), 1).astype(float)
    stands_for = np.concatenate([np.ones(len(top)), shares, other_shares])
    return Pool(rows, stands_for, points, cosines, links, degrees)


def _survey(scores: Floats, rest: Mask, first_rank: int) -> tuple[Ints, Floats]:
    """Rows at geometrically growing ranks, so that a topic of any size has its edge sampled."""
    rows = np.flatnonzero(rest)
    if not len(rows):
        return rows, np.empty(0)
    stride = len(rows) // _MOST_SORTED + 1
    ordered = rows[::stride][np.argsort(-scores[rows[::stride]])]
    ranks = np.geomspace(first_rank, first_rank + len(rows), SURVEY + 1) - first_rank
    edges = np.unique(np.rint(ranks / stride).astype(int))
    return ordered[(edges[:-1] + edges[1:] - 1) // 2], np.diff(edges) * float(stride)


def _links(cosines: Floats) -> tuple[Ints, Ints]:
    """Each node's links to its nearest others, and the same links backwards."""
    # In a small library, ten neighbours would reach across topics.
    count = min(NEIGHBOURS, int(len(cosines) ** 0.5 / 2)) + 1
    nearest = np.argpartition(cosines, -count, axis=1)[:, -count:].ravel()
    nodes = np.repeat(np.arange(len(cosines)), count)
    nodes, nearest = nodes[nodes != nearest], nearest[nodes != nearest]
    return np.concatenate([nodes, nearest]), np.concatenate([nearest, nodes])
