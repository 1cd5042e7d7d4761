"""What all the plain rankers share: which marks they learn from, and what words add."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.evidence import Evidence, Ranker, Ranking
from goed_desktop.retrieval.settings import Settings

MOST_OF_A_KIND = 400
"""Fitting is cubic in the marks, so no more than this many yeses, and noes, are learnt from."""
WORDS_WORTH = 3
"""After this many yeses, words count as much as the marks."""


def learner(score: Callable[[Evidence, Settings], Floats]) -> Ranker:
    """Make a ranker of a formula that needs both a yes and a no, and knows nothing of words."""

    @wraps(score)
    def rank(evidence: Evidence, settings: Settings) -> Ranking:
        if has_both_kinds(evidence):
            return with_words(evidence, score(thinned(evidence), settings))
        return with_words(evidence, by_distance(evidence))

    return rank


def has_both_kinds(evidence: Evidence) -> bool:
    return bool(evidence.relevant.any() and not evidence.relevant.all())


def by_distance(evidence: Evidence) -> Floats:
    """Near the mean yes; failing that, far from the mean no; failing that, all equal."""
    if evidence.relevant.any():
        return -evidence.space.squared_distances(evidence.points[evidence.relevant].mean(axis=0))
    if len(evidence.points):
        return evidence.space.squared_distances(evidence.points.mean(axis=0))
    return np.zeros(len(evidence.space), np.float32)


def with_words(evidence: Evidence, scores: Floats) -> Ranking:
    """Add each photo's fit to the words, which counts for less as yeses come in.

    Words lie far from every photo, so they cannot stand in for a yes. Their term is zero on
    average over the marks, which leaves a classifier's boundary about where it was.
    """
    parts = [(1, evidence.wanted), (-0.5, evidence.avoided)]
    if not (directions := [share * words for share, words in parts if words is not None]):
        return Ranking(scores)
    direction = np.array(directions, np.float32).sum(axis=0)
    fit = evidence.space.product(direction)
    if len(evidence.points):
        fit -= (evidence.points @ direction).mean()
    weight = WORDS_WORTH / max(int(evidence.relevant.sum()), 0.5)
    return Ranking(scores + fit * (weight * (float(scores.std()) or 1) / (float(fit.std()) or 1)))


def thinned(evidence: Evidence) -> Evidence:
    """Of a kind with too many marks, keep the latest and an even spread of the others."""
    by_age = np.argsort(evidence.rounds, kind="stable")
    kept = []
    for kind in (True, False):
        marks = by_age[evidence.relevant[by_age] == kind]
        if len(marks) > MOST_OF_A_KIND:
            half = MOST_OF_A_KIND // 2
            spread = np.linspace(0, len(marks) - half - 1, half).astype(int)
            marks = np.concatenate([marks[spread], marks[-half:]])
        kept.append(marks)
    return only(evidence, np.sort(np.concatenate(kept)))


def only(evidence: Evidence, kept: Ints) -> Evidence:
    """The same search with just these of its points."""
    return replace(
        evidence,
        points=evidence.points[kept],
        relevant=evidence.relevant[kept],
        rows=evidence.rows[kept],
        rounds=evidence.rounds[kept],
        parts={name: parts.take(kept) for name, parts in evidence.parts.items()},
        pointed=None if evidence.pointed is None else evidence.pointed[kept],
        polled=None if evidence.polled is None else evidence.polled[kept],
    )


def unmarked(evidence: Evidence) -> Mask:
    """The allowed rows that are neither marked nor examples."""
    free = evidence.allowed.copy()
    free[evidence.rows[evidence.rows >= 0]] = False
    return free
