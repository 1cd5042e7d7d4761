"""Ranks by given log-odds, which the marks correct.

    log-odds(x) = prior(x) + f(x),    f ~ GP(0, bias + slope·prior·prior' + likeness·cos(x, x'))

The bias moves the line, the slope says how far to trust the prior, and the last term carries an
answer to photos like the marked one. The mode is found by Newton's method (Laplace).
"""

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.evidence import Estimate, Evidence, Ranking
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings

_BIAS, _SLOPE, _LIKENESS = 1.0, 0.02, 16.0
_AVOIDANCE = 4
_MOST_MARKS = 1000
_DOUBT = 1.5
"""The log-odds by which the line may be off."""


class LogOdds(Ranking):
    """Scores at which zero is an even chance."""


def rank(prior: Floats, evidence: Evidence, settings: Settings) -> LogOdds:
    space = evidence.space
    if evidence.avoided is not None:
        fits = space.vectors @ evidence.avoided
        prior = prior - _AVOIDANCE * np.maximum(0, (fits - fits.mean()) / (fits.std() + 1e-9) - 1)
    if not len(evidence.rows):
        return LogOdds(prior)
    rows, labels = evidence.rows[-_MOST_MARKS:], evidence.relevant[-_MOST_MARKS:]
    points = evidence.points[-_MOST_MARKS:] - space.mean
    spread = max(float(space.squared_lengths.mean() - space.mean @ space.mean), 1e-6)
    start = np.where(rows >= 0, prior[rows], 0).astype(float)
    kernel = _BIAS + _SLOPE * np.outer(start, start) + _LIKENESS / spread * (points @ points.T)
    weights = _mode(kernel, start, labels)
    direction = (_LIKENESS / spread * weights @ points).astype(np.float32)
    shift = _BIAS * weights.sum() - space.mean @ direction
    return LogOdds(prior * (1 + _SLOPE * weights @ start) + space.vectors @ direction + shift)


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    """The photos nearest the line, leaning to those above it, where a mistake costs more."""
    return best_rows(-np.abs(ranking.scores - 1), candidates, count)


def estimate(evidence: Evidence, ranking: LogOdds) -> Estimate:
    absent = not (ranking.scores[evidence.allowed] >= 0).any()
    if not evidence.rounds.any():
        return Estimate(0, absent)
    found = evidence.allowed[evidence.rows[evidence.relevant & (evidence.rows >= 0)]].sum()
    scores = ranking.scores[unmarked(evidence)]
    least, most = (int(found + np.count_nonzero(scores >= bar)) for bar in (_DOUBT, -_DOUBT))
    return Estimate(0, absent, (least, most))


def _mode(kernel: Floats, start: Floats, labels: Mask) -> Floats:
    weights: Floats = np.zeros(len(start))
    for _ in range(20):
        chances = 0.5 + 0.5 * np.tanh((start + kernel @ weights) / 2)
        curvature = np.maximum(chances * (1 - chances), 0.05)  # Damped, so that no step overshoots.
        step = np.linalg.solve(
            np.eye(len(start)) + curvature[:, None] * kernel, labels - chances - weights
        )
        weights = weights + step
        if np.abs(step).max() < 1e-3:
            break
    return weights
