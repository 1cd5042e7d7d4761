"""The line, the likely number of matches, and whether the search is done."""

import numpy as np
import scipy

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.blend import ENOUGH_MARKS
from goed_desktop.retrieval.auto.posterior import Posterior, posterior_of
from goed_desktop.retrieval.evidence import Estimate, Evidence, Ranking

RANGE = np.array([0.05, 0.95])
DONE_SHARE = 0.85
"""When a search is done, it holds this share of the matches, and this share of it are matches."""
SURE = 0.8
"""The chance of that at which it is said to be done. Most searches jump well past it."""
FEWEST_NOES = 4
"""Yeses alone do not show where the matches end."""
LEAST_CHANCE = 0.15
"""However poor the search, marks leave no photo less likely than this among the matches."""
NOTHING_NEAR = 0.25
"""Nothing is found if every answer is a no, and the top ten should hold fewer matches than this."""
_DEVIATES = np.array([-1.53, -0.89, -0.49, -0.16, 0.16, 0.49, 0.89, 1.53])
"""The middles of a normal distribution's eighths."""


def estimate(
    evidence: Evidence,
    ranking: Ranking,
    posterior: Posterior | None = None,
    counts: Floats | None = None,
) -> Estimate:
    """Cut any method's ranking where `auto`'s posterior expects the best F1.

    `counts` are how many files each of the pool's rows stands for, if not as many as rows.
    """
    is_aimless = not evidence.relevant.any() and evidence.wanted is None
    if is_aimless and evidence.avoided is None:
        return Estimate(np.inf)
    posterior = posterior or posterior_of(evidence, ranking)
    pool, answers = posterior.pool, int(np.count_nonzero(evidence.rounds))
    inside = evidence.rows[evidence.relevant & (evidence.rows >= 0)]
    found = int(evidence.allowed[inside].sum())
    order = np.argsort(-ranking.scores[pool.rows], kind="stable")
    thresholds = np.append(np.inf, ranking.scores[pool.rows[order]])
    is_line = np.append(thresholds[1:] < thresholds[:-1], True)  # None can part equal scores.
    if not len(posterior.training.points):
        misses = abs(np.cumsum(np.append(0, pool.stands_for[order])) - posterior.shown)
        is_line[0] = not (posterior.shown and len(order))
        line = int(np.argmin(np.where(is_line, misses, np.inf)))
        return Estimate(float(thresholds[line]), absent=not (line or found))

    likely = posterior.extent.weights > 1e-5
    weights = posterior.extent.weights[likely] / posterior.extent.weights[likely].sum()
    chances = (posterior.extent.chances[likely] + posterior.written)[:, order]
    counts = (pool.stands_for if counts is None else counts)[order]
    shown = found + np.cumsum(np.append(0, counts))
    held = found + np.cumsum(np.pad(chances * counts, ((0, 0), (1, 0))), axis=1)
    totals, variances = held[:, -1], (chances * (1 - chances)) @ counts
    expected = weights @ chances
    if answers and not len(inside) and expected[:10].sum() < NOTHING_NEAR:
        return Estimate(np.inf, absent=True, count_range=(0, 0), hidden=0)
    is_line[2:] &= np.arange(1, len(order)) < np.count_nonzero(expected >= LEAST_CHANCE)
    is_line[0] = bool(len(inside)) or not len(order)  # Only a search that is sure shows nothing.
    f1 = weights @ (held / (shown + totals[:, None] + 1e-9))
    line = int(np.argmax(np.where(is_line, f1, -1)))
    if not answers:
        return Estimate(float(thresholds[line]))

    outcomes = np.clip(totals[:, None] + _spreads(posterior, likely, variances), found, shown[-1])
    shares = np.broadcast_to(weights[:, None], outcomes.shape)
    least, most = np.rint(np.quantile(outcomes, RANGE, weights=shares, method="inverted_cdf"))
    below = np.maximum(totals - held[:, line], 0)
    spare = np.floor(np.rint(held[:, line]) * (1 / DONE_SHARE - 1) + 1e-6)
    has_tried = answers >= 2 * ENOUGH_MARKS and np.count_nonzero(~evidence.relevant) >= FEWEST_NOES
    is_done = (
        (has_tried or not len(order))
        and weights @ scipy.special.pdtr(spare, below) > SURE  # Those below are a Poisson count.
        and weights @ held[:, line] >= DONE_SHARE * shown[line]
    )
    if opposite := posterior.opposite:  # Most photos match anyway: what counts is the few.
        of_avoided = estimate(opposite.training, opposite)
        is_done = of_avoided.absent or of_avoided.settled
    hidden = float(np.expm1(weights @ np.log1p(below)))
    return Estimate(float(thresholds[line]), False, (int(least), int(most)), hidden, bool(is_done))


def _spreads(posterior: Posterior, likely: Mask, variances: Floats) -> Floats:
    """How each hypothesis's number of matches may fall out, by chance and within its grid cell."""
    cells = (posterior.extent.slopes * posterior.extent.steps)[likely] * variances
    spreads: Floats = np.sqrt(variances + cells**2 / 12)[:, None] * _DEVIATES
    return spreads
