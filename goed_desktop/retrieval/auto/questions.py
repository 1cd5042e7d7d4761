"""The selector: GOED's experimental design, aimed at the photos that are still in doubt.

The design takes the photo whose answer would most reduce the variance of all the others, then
discounts what that answer would explain, and repeats. Here each of those others counts by its
ambiguity, p(1 − p), and the variance is what the marks have left.
"""

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.auto.belief import Belief, belief_behind
from goed_desktop.retrieval.auto.regression import gaussian, inverted
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings

DESIGN_SIZE = 200
NOISE = 0.3
TWIN_COSINE = 0.9
MURKY, CLEAR = 0.3, 0.6
LEAST = 0.3
GREED = 1.0


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    belief = belief_behind(evidence, ranking)
    pool, chances = belief.pool, belief.chances
    stakes = chances * (1 - chances) * np.sqrt(pool.stands_for)
    places = best_rows(stakes, candidates[pool.rows], DESIGN_SIZE)
    rows = pool.rows[places[_design(belief, places, min(count, len(places)))]]
    if len(rows) == count:
        return rows
    others = candidates.copy()
    others[rows] = False
    return np.concatenate([rows, best_rows(ranking.scores, others, count - len(rows))])


def _design(belief: Belief, places: Ints, count: int) -> list[int]:
    pool, chances = belief.pool, belief.chances[places]
    nodes = pool.marks + places
    cosines = pool.cosines[np.ix_(nodes, nodes)]
    to_marks = gaussian(pool.cosines[: pool.marks, nodes])
    inverse = inverted(gaussian(pool.cosines[: pool.marks, : pool.marks]), NOISE)
    covariance = gaussian(cosines) - to_marks.T @ inverse @ to_marks

    # Where matches form a clear cluster, one answer speaks for many photos. Where they are
    # scattered it speaks for few, and finding a match teaches more than ruling one out.
    clarity = np.interp(_clarity(belief.chances, pool.stands_for), (MURKY, CLEAR), (0, 1))
    ambiguity = chances * (1 - chances)
    appeal = ambiguity * chances ** (GREED * (1 - clarity))
    stakes = (ambiguity * pool.stands_for[places]).astype(np.float32)
    chosen: list[int] = []
    for _ in range(count):
        variances = covariance.diagonal() + NOISE
        reach = np.square(covariance) @ stakes / variances
        worth = appeal * reach ** (LEAST + (1 - LEAST) * clarity)
        worth[chosen] = -1
        chosen.append(best := int(worth.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / variances[best])
        appeal[cosines[best] > TWIN_COSINE] *= 1e-3
    return chosen


def _clarity(chances: Floats, stands_for: Floats) -> float:
    """The chance that the model gives to a typical match."""
    return float(chances**2 @ stands_for / max(chances @ stands_for, 1e-9))
