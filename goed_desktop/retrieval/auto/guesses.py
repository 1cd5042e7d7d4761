"""Guesses at what the user has in mind when they typed nothing, weighed by the marks.

People mostly look for things that have a name, so nouns are tried as the search's words. So are
the regions of the first yeses, for things that have none. If a guess is right, a photo's log-odds
rise with its best region's standard score under it; Bayes's rule then averages the guesses.
"""

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.retrieval.normaliser import Normaliser, Points, deviation

SLOPE, EVEN_ODDS = 1.5, 2.5
"""The log-odds are SLOPE × (the standard score − EVEN_ODDS)."""
MARK_WEIGHT = 0.5
"""Marks on alike photos are not independent, so each counts for less than one."""
NOUNS, YESES = 160, 4
_MARKS, _SAMPLE = slice(64), slice(96)
"""The first marks decide it, and more would only cost time."""


def likely_noun(normaliser: Normaliser, points: Points, relevant: Mask) -> Floats | None:
    """As a `words` direction."""
    columns, nouns = normaliser.columns.get("words", slice(0, 0)), vocabulary().vectors
    if columns.stop - columns.start != nouns.codes.shape[1]:
        return None
    means = points.mean_regions()[:, columns]
    contrast = means[relevant].mean(axis=0) - means[~relevant].sum(axis=0) / ((~relevant).sum() + 5)
    tried = nouns.at(np.argpartition(nouns.times(contrast[None])[:, 0], -NOUNS)[-NOUNS:]).decoded()
    sample, marks = normaliser.sample.take(_SAMPLE, columns), points.take(_MARKS, columns)
    return _averaged(tried, sample, marks, relevant[_MARKS], False)


def likely_region(normaliser: Normaliser, points: Points, relevant: Mask) -> Floats | None:
    marks, relevant = points.take(_MARKS), relevant[_MARKS]
    if len(yeses := np.flatnonzero(relevant & marks.present.any(axis=1))[:YESES]) < 2:
        return None
    tried, present = marks.regions[yeses], marks.present[yeses]
    is_own = np.arange(len(relevant))[:, None] == np.repeat(yeses, present.sum(axis=1))
    return _averaged(tried[present], normaliser.sample.take(_SAMPLE), marks, relevant, is_own)


def softmax(scores: Floats) -> Floats:
    """Tiny weights would become subnormal numbers in later products, which are very slow."""
    weights = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -30))
    return weights / weights.sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]


def _averaged(
    guesses: Floats, sample: Points, marks: Points, relevant: Mask, ignored: Mask | bool
) -> Floats:
    """Each is scaled so that the library's scores deviate by 1, so doubt shortens the average."""
    usual, scores = sample.best_scores(guesses.T), marks.region_scores(guesses.T).max(axis=1)
    standard = (scores - usual.mean(axis=0)) / deviation(usual)
    odds = SLOPE * (np.where(np.isfinite(scores), standard, 0) - EVEN_ODDS)
    fits = np.where(ignored, 0, odds * relevant[:, None] - np.logaddexp(0, odds))
    return softmax(MARK_WEIGHT * fits.sum(axis=0)) / deviation(usual) @ guesses
