"""The learner: one linear pass over the library, then a closer look at the pool."""

from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.blend import Signals, log_odds, signals_of
from goed_desktop.retrieval.auto.feedback import TOP, with_feedback
from goed_desktop.retrieval.auto.pool import SURVEY, Pool, draw_pool
from goed_desktop.retrieval.auto.prior import WHOLE_SHARE
from goed_desktop.retrieval.auto.regression import Fit, fit
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.linear import Linear
from goed_desktop.retrieval.normaliser import deviation, normaliser_of
from goed_desktop.retrieval.phrase import Phrase
from goed_desktop.retrieval.shortlist import extrapolated

MARK_WORTH = 8
"""What a mark adds to its own photo's log-odds, or takes away."""
SURE = 3
"""Above these log-odds the linear model alone gives the order: it is steady from round to round,
and has seen every photo, which the pool has not when a topic is large."""
MISSING_WORD = 35
"""Log-odds for each unit of fit that a phrase's missing word costs."""
_COPY_COSINE = 0.9999


class Looks(NamedTuple):
    """What the photos' looks say, before `extent` has calibrated it."""

    scores: Floats
    """By row of the library: log-odds, up to `SURE`."""
    log_odds: Floats
    """By node. A mark's is what everything else says of it."""
    fits: Floats
    """By node, its fit to all that the words say."""
    linear: Linear
    pool: Pool
    signals: Signals


def looks_of(training: Evidence, free: Mask, apart: Mask) -> Looks:
    """The pool is drawn from the `free` rows, and surveys those `apart` by themselves."""
    fitted = fit(training)
    linear = fitted.linear.scores(training.space, training.allowed, training.effort)
    pool = draw_pool(training.space, fitted.points, linear, free, apart)
    rows, marks = np.concatenate([training.rows, pool.rows]), pool.marks
    signals = _signals(training, fitted, pool, linear[pool.rows])
    odds, (as_one, in_full) = log_odds(signals), _fits(training, pool)
    odds[marks:] -= MISSING_WORD * _shortfalls(training, as_one - in_full)
    lowest = np.flatnonzero(~apart[pool.rows])[-2 * SURVEY :]
    scores = extrapolated(linear, linear[pool.rows[lowest]], odds[marks:][lowest])
    informed = _with_marks(odds, pool, training.relevant)
    odds[marks:] = informed[marks:]
    scores[rows[rows >= 0]] = informed[rows >= 0]
    sure = scores > SURE
    scores[sure] = SURE + np.logaddexp(0, linear[sure])
    return Looks(scores, odds, in_full, fitted.linear, pool, signals)


def _fits(training: Evidence, pool: Pool) -> tuple[Floats, Floats]:
    """Each node's fit to the words as one vector, and to all that they say."""
    if training.wanted is None:
        return np.zeros(len(pool.points)), np.zeros(len(pool.points))
    phrase = training.phrase or Phrase(training.wanted[training.space.blocks["words"]])
    as_one, in_full = np.hstack(
        [phrase.fits(training.marked), phrase.fits(training.space.take(pool.rows))]
    )
    return as_one, in_full


def _signals(training: Evidence, fitted: Fit, pool: Pool, linear: Floats) -> Signals:
    space, normaliser = training.space, normaliser_of(training.space)
    usual = fitted.linear.sample_scores(normaliser)
    spread, best = float(deviation(usual)), space.take(pool.rows[:TOP])
    widened = with_feedback(fitted.linear, normaliser, best, linear[:TOP], spread)
    widely = widened.sample_scores(normaliser)
    marked = fitted.held_out + fitted.points @ (widened.whole - fitted.linear.whole)
    marked += fitted.regions @ (widened.region - fitted.linear.region)
    standard = np.append(marked, widened.exact(normaliser, space, pool.rows)) - widely.mean()
    standard /= deviation(widely)
    prior = pool.points @ fitted.prior.whole / (WHOLE_SHARE if fitted.prior.region.any() else 1)
    return signals_of(pool, training, np.append(fitted.held_out, linear), spread, standard, prior)


def _shortfalls(training: Evidence, lacks: Floats) -> Floats | float:
    """How much more of a phrase each row lacks than the yeses do.

    Marks on red cars teach mostly "car", which would soon outweigh "red".
    """
    marks, yes = len(training.points), training.relevant
    if not yes.any():
        return 0
    return np.maximum(lacks[marks:] - np.quantile(lacks[:marks][yes], 0.8), 0)


def _with_marks(odds: Floats, pool: Pool, relevant: Mask) -> Floats:
    """Let each mark speak for its own photo, and for that photo's copies."""
    copies = pool.cosines[: pool.marks] > _COPY_COSINE
    marked = odds[: pool.marks] + np.where(relevant, MARK_WORTH, -MARK_WORTH)
    counts = copies.sum(axis=0)
    return np.where(counts, marked @ copies / np.maximum(counts, 1), odds)
