"""What it is worth that the search's words are written in a photo.

A receipt that says "Hansen" is a match whatever it looks like, and a sign that says "dog" is seldom
a dog. So the writing adds log-odds of its own, and the answers about such photos say how many.
"""

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.guesses import softmax

WORTH, DEVIATION = 2.5, 4.0
"""Of the normal prior on those log-odds."""
WORST_LOOKS = -1.0
"""No more than this is held against such a photo for not looking like the words."""
_GRID = WORTH + DEVIATION * np.linspace(-4, 4, 65)


def worth_of(looks: Floats, relevant: Mask) -> float:
    """The posterior mean, from the answered photos' log-odds by their looks."""
    odds = with_writing(looks, 0) + _GRID[:, None]
    likelihood = -np.logaddexp(0, np.where(relevant, -odds, odds)).sum(axis=1)
    return float(softmax(likelihood - ((_GRID - WORTH) / DEVIATION) ** 2 / 2) @ _GRID)


def with_writing(looks: Floats, worth: float) -> Floats:
    """In log-odds that are zero at the line."""
    return np.maximum(looks, WORST_LOOKS) + worth
