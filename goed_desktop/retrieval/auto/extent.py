"""The posterior over where the matches end in the ranking, and how sharply.

    chance(x) = span(x) · σ(slope · (log-odds(x) − end))

The learner's log-odds order the photos well, but their level and scale are off by a different
amount in each search. So each pair of `end` and `slope` on a grid is a hypothesis, which implies a
number of matches. Its log posterior is a weighted sum of `terms`: the answers' log likelihood, and
a prior on that number and the slope. `packaging/fit_line.py` fits the weights.
"""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.blend import Signals, chance, fitted
from goed_desktop.retrieval.auto.count import LARGEST, Guess
from goed_desktop.retrieval.auto.guesses import softmax
from goed_desktop.retrieval.evidence import Evidence

SLOPES = np.array([0.35, 0.6, 1, 1.7, 2.9, 5], np.float32)
ENDS = 56
"""For each slope, from where nine tenths of the photos match to where none does."""
SLIP = 0.002
"""The least chance of either answer. The likelihood's weight is about a half, so this is 5%."""
LARGEST_BLEND = 50_000
"""The size of the largest made-up library that the weights were fitted on."""
FREE_YESES, YESES_A_NO = 1, 4
"""People who pick their own photos to mark pick the matches, which says little of how many there
are. Of such yeses only so many count, and so many more for each such no."""


@dataclass(frozen=True, eq=False)
class Extent:
    """One entry, or row, for each hypothesis."""

    ends: Floats
    slopes: Floats
    steps: Floats
    """How far apart the grid's ends lie there."""
    chances: Floats
    """By hypothesis and row of the pool."""
    terms: Floats
    weights: Floats
    """The posterior."""
    level: float
    """The log-odds at the rank of the expected number of matches."""

    def quantiles(self, values: Floats, shares: Floats) -> Floats:
        return np.quantile(values, shares, weights=self.weights, method="inverted_cdf")


def extent_of(
    training: Evidence,
    log_odds: Floats,
    span: Floats,
    stands_for: Floats,
    signals: Signals,
    guess: Guess | None,
) -> Extent:
    """`log_odds` and `span` are by node: the marks, as the other marks see them, then the pool.

    The span is the chance that nothing but its looks decides about a photo.
    """
    marks, odds = len(training.points), log_odds.astype(np.float32)
    order = np.argsort(-odds[marks:])
    ranked, ranks = odds[marks:][order], np.cumsum(stands_for[order])

    def at_rank(rank: float) -> float:
        return float(np.interp(rank, ranks, ranked)) if len(ranks) else 0

    # The marks count too: when most of a small library is answered, all that is left may match.
    every = np.append(np.ones(marks), stands_for)
    floor = float(np.quantile(odds, 0.1, weights=every, method="inverted_cdf"))
    lowest, highest = min(floor, at_rank(0.9 * stands_for.sum())), at_rank(0) + 6 / SLOPES
    ends = np.linspace(lowest, highest, ENDS, axis=1, dtype=np.float32).ravel()
    slopes, steps = np.repeat(SLOPES, ENDS), np.repeat((highest - lowest) / (ENDS - 1), ENDS)
    looks = chance(slopes[:, None] * (odds - ends[:, None]))
    chances, unmarked = looks * span.astype(np.float32), looks[:, marks:]

    yes, weights = training.relevant, stands_for.astype(np.float32)
    found, left = np.count_nonzero(yes & (training.rows >= 0)), unmarked @ weights
    # A yes is to the looks even if the photo is now ruled out: that may have been said later.
    agreement = np.where(yes, looks[:, :marks], 1 - chances[:, :marks])
    likelihood = np.log(SLIP + agreement) @ (_telling(training) * (span[:marks] > 0))
    count = np.log(found + left + 1)
    crowding = np.log(slopes * ((unmarked * (1 - unmarked)) @ weights) / (found + left + 1) + 1e-3)
    size, rest = found + stands_for.sum() + 2, np.log(left + 0.5)
    share, slope = count / np.log(size), np.log(slopes)
    largeness = np.log(np.clip(size, LARGEST, LARGEST_BLEND) / LARGEST)
    has_words, presence = guess is not None, guess.presence if guess else 0
    terms = np.column_stack(
        [
            likelihood,
            share,
            share**2,
            share * has_words,
            presence * _distance(count, np.log(guess.passing + 1) if guess else 0),
            _distance(count, np.log1p(found)),  # A handful stays likely in a library of any size.
            rest * signals.signs[3],  # More are left while the marks still lift the top.
            rest * np.log1p(_noes_since_a_yes(training)),
            crowding,  # Matches tend to end where few photos score.
            crowding * largeness,
            slope,
            slope**2,
            slope * signals.signs[2],
            slope * largeness,  # Over many photos, a gentle slope would add up to a crowd.
            slope * rest,
        ]
    )
    posterior = softmax(np.log(steps) + terms @ fitted("line.json")["extent"])
    level = at_rank(float(np.expm1(posterior @ np.log1p(left))))
    return Extent(ends, slopes, steps, chances[:, marks:], terms, posterior, level)


def _distance(count: Floats, centre: float | Floats) -> Floats:
    """Student's, with heavy tails, so that answers soon overrule a guess that is far off."""
    distance: Floats = np.log1p(2 * (count - centre) ** 2)
    return distance


def _noes_since_a_yes(training: Evidence) -> int:
    """In later rounds than the last yes.

    They were the best on offer when asked. The likelihood forgets that, since each no is judged
    by a learner that has seen the others.
    """
    return int(
        np.count_nonzero(training.rounds > training.rounds[training.relevant].max(initial=0))
    )


def _telling(training: Evidence) -> Floats:
    """Each point's weight in the likelihood. An example is no answer."""
    answered: Mask = training.rounds > 0
    picked = answered if training.polled is None else answered & ~training.polled
    yeses, noes = picked & training.relevant, picked & ~training.relevant
    share = min((FREE_YESES + YESES_A_NO * noes.sum()) / max(yeses.sum(), 1), 1)
    return np.where(yeses, share, answered)
