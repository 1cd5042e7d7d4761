"""The default method: ridge regression on 0/1 marks, over vectors centred on the library."""

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.evidence import Estimate, Evidence, Ranking
from goed_desktop.retrieval.settings import Settings

__all__ = ["doubted", "estimate", "rank", "select"]

NOISE = 3.0


def _centred(evidence: Evidence) -> Floats:
    points = evidence.points - evidence.space.mean
    unit: Floats = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-6)
    return unit


def rank(evidence: Evidence, settings: Settings) -> Ranking:
    space, points = evidence.space, _centred(evidence)
    prior = np.zeros_like(space.mean)
    for words, weight in ((evidence.wanted, 1), (evidence.avoided, -0.5)):
        if words is not None:
            prior += weight * words
    labels = evidence.relevant if evidence.relevant.any() else evidence.relevant - 0.1
    gram = points @ points.T + NOISE * np.eye(len(points))
    direction = prior + np.linalg.solve(gram, labels - points @ prior) @ points
    along = space.vectors @ direction.astype(np.float32) - space.mean @ direction
    squared = space.squared_lengths - 2 * (space.vectors @ space.mean) + space.mean @ space.mean
    return Ranking((along / np.sqrt(np.maximum(squared, 1e-6))).astype(np.float32))


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    rows = np.flatnonzero(candidates)
    return rows[np.argsort(-ranking.scores[rows], kind="stable")[:count]]


def estimate(evidence: Evidence, ranking: Ranking) -> Estimate:
    return Estimate(float(np.median(ranking.scores) + ranking.scores.max()) / 2)


def doubted(evidence: Evidence) -> Ints:
    points = _centred(evidence)
    inverse = np.linalg.inv(points @ points.T + NOISE * np.eye(len(points)))
    errors = np.abs(inverse @ evidence.relevant / inverse.diagonal()) * (evidence.rounds > 0)
    return np.argsort(-errors)[: np.count_nonzero(errors > 0.95)]
