"""The ranker: one linear pass over the library, then a closer look at the pool."""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.blend import Signals, chance, log_odds, signals_of
from goed_desktop.retrieval.auto.feedback import TOP, with_feedback
from goed_desktop.retrieval.auto.pool import SURVEY, Pool, draw_pool
from goed_desktop.retrieval.auto.prior import WHOLE_SHARE
from goed_desktop.retrieval.auto.regression import Fit, fit
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.linear import Linear
from goed_desktop.retrieval.marks import thinned, unmarked
from goed_desktop.retrieval.normaliser import deviation, normaliser_of
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.shortlist import extrapolated

MARK_WORTH = 8
"""What a mark adds to its own photo's log-odds, or takes away."""
SURE = 3
"""Above these log-odds the linear model alone gives the order: it is steady from round to round,
and has seen every photo, which the pool has not when a topic is large."""
MISSING_WORD = 35
"""Log-odds for each unit of fit that a phrase's missing word costs."""
_COPY_COSINE = 0.9999


@dataclass(frozen=True, eq=False)
class Posterior(Ranking):
    """Its scores are the log-odds that each photo is a match, up to `SURE`."""

    training: Evidence
    """The points that were learnt from, which are the pool's first nodes."""
    linear: Linear
    pool: Pool
    signals: Signals
    log_odds: Floats
    """By node. A mark's is what everything else says of it."""

    @property
    def chances(self) -> Floats:
        """For each of the pool's rows."""
        return chance(self.log_odds[self.pool.marks :])


def rank(evidence: Evidence, settings: Settings) -> Ranking:
    if len(evidence.points) or evidence.wanted is not None or evidence.avoided is not None:
        return infer(evidence)
    return Ranking(np.zeros(len(evidence.space), np.float32))


def posterior_of(evidence: Evidence, ranking: Ranking) -> Posterior:
    return ranking if isinstance(ranking, Posterior) else infer(evidence)


def infer(evidence: Evidence) -> Posterior:
    training = thinned(evidence)
    fitted, free = fit(training), unmarked(evidence)
    linear = fitted.linear.scores(evidence.space, evidence.allowed)
    if not free.any() and not len(training.points):  # The filters hide all; a graph needs a node.
        free[0] = True
    pool = draw_pool(evidence.space, fitted.points, linear, free)
    signals = _signals(training, fitted, pool, linear[pool.rows])
    odds = log_odds(signals)
    odds[pool.marks :] -= MISSING_WORD * _shortfalls(training, pool)
    lowest = slice(-2 * SURVEY, None)
    scores = extrapolated(linear, linear[pool.rows[lowest]], odds[pool.marks :][lowest])
    informed = _with_marks(odds, pool, training.relevant)
    odds[pool.marks :] = informed[pool.marks :]
    rows = np.concatenate([training.rows, pool.rows])
    scores[rows[rows >= 0]] = informed[rows >= 0]
    sure = scores > SURE
    scores[sure] = SURE + np.logaddexp(0, linear[sure])
    return Posterior(scores, training, fitted.linear, pool, signals, odds)


def _signals(training: Evidence, fitted: Fit, pool: Pool, linear: Floats) -> Signals:
    space, normaliser = training.space, normaliser_of(training.space)
    usual = fitted.linear.sample_scores(normaliser)
    spread, best = float(deviation(usual)), space.take(pool.rows[:TOP])
    widened = with_feedback(fitted.linear, normaliser, best, linear[:TOP], spread)
    widely = widened.sample_scores(normaliser)
    standard = np.append(
        (fitted.held_out - usual.mean()) / spread,
        (widened.exact(normaliser, space, pool.rows) - widely.mean()) / deviation(widely),
    )
    prior = pool.points @ fitted.prior.whole / (WHOLE_SHARE if fitted.prior.region.any() else 1)
    return signals_of(pool, training, np.append(fitted.held_out, linear), spread, standard, prior)


def _shortfalls(training: Evidence, pool: Pool) -> Floats | float:
    """How much more of a phrase each row lacks than the yeses do.

    Marks on red cars teach mostly "car", which would soon outweigh "red".
    """
    phrase, yes = training.phrase, training.relevant
    if not (phrase and len(phrase.pieces) > 1 and yes.any()):
        return 0
    accepted = np.quantile(np.subtract(*phrase.fits(training.marked))[yes], 0.8)
    return np.maximum(np.subtract(*phrase.fits(training.space.take(pool.rows))) - accepted, 0)  # type: ignore[no-any-return]


def _with_marks(odds: Floats, pool: Pool, relevant: Mask) -> Floats:
    """Let each mark speak for its own photo, and for that photo's copies."""
    copies = pool.cosines[: pool.marks] > _COPY_COSINE
    marked = odds[: pool.marks] + np.where(relevant, MARK_WORTH, -MARK_WORTH)
    counts = copies.sum(axis=0)
    return np.where(counts, marked @ copies / np.maximum(counts, 1), odds)
