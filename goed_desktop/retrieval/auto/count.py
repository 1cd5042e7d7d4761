"""What words alone say of the number of matches: by absolute fit, since some photo ranks first.

It is a rough guess. It draws the line until there is an answer, and is then the prior's centre.
"""

from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.blend import chance, fitted

BEST = 5
SEVERAL = 4
"""With fewer matches than this, a subject is rare: each photo must then be clear by itself."""
CLEAR = 0.02
"""By how much a clear photo beats the fit at which several are as likely as not."""
LARGEST = 2500
"""A larger library than the weights were fitted on is judged as so many of this size."""
GROWTH = 0.014
"""The best fit of a subject that is absent rises by this much with each e-fold more photos."""
NOTHING = 0.07
"""On the tuning topics, no search with three matches in its top ten had a best fit this low."""
UNDERSTATED = 1.5
"""More log-odds for there being several, of a subject whose fits understate it."""
_RANKS = np.array([SEVERAL, 10])


class Guess(NamedTuple):
    """Of one text in one library."""

    bar: float
    """The fit that matches pass, if there are several."""
    passing: float
    """How many photos pass it."""
    signs: Floats
    """Of there being several: 1, the fits at two ranks, the log size, and the log count."""
    presence: float
    """The chance that there are several."""
    shown: float
    """How many to put above the line."""


def guess_of(
    fits: Floats, stands_for: Floats, kept: Mask | bool = True, is_understated: bool = False
) -> Guess:
    """The bar goes by the best fits, since some words fit all their photos better than others.

    Only the `kept` photos are shown.
    """
    weights, order = fitted("line.json"), np.argsort(-fits)
    ranks = np.cumsum(stands_for[order])
    libraries = max(float(ranks[-1]) / LARGEST, 1)
    bar = float(weights["bar"] @ [1, fits[order[:BEST]].mean()])
    count = float(stands_for[fits >= bar].sum())
    places = np.minimum(ranks.searchsorted(_RANKS * libraries), len(ranks) - 1)
    size = max(float(ranks[-1]), SEVERAL) / libraries
    signs = np.array([1, *fits[order[places]], np.log(size / 1000), np.log(count / libraries + 1)])
    log_odds = weights["presence"] @ signs + UNDERSTATED * is_understated
    clear = signs[1] - log_odds / weights["presence"][1] + CLEAR + GROWTH * np.log(libraries)
    least = bar if log_odds > 0 else max(bar, clear)
    shown = float(stands_for[kept & (fits >= least)].sum())
    return Guess(bar, count, signs, float(chance(log_odds)), shown)
