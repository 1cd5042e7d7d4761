"""What it is worth that the search's words are written in a photo.

A receipt that says "Hansen" is a match whatever it looks like, and a sign that says "dog" is seldom
a dog. So the writing adds log-odds of its own, and the answers about such photos say how many.
"""

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.retrieval.auto.guesses import softmax
from goed_desktop.retrieval.evidence import Evidence

NAME_WORTH, THING_WORTH, DEVIATION = 2.5, 1.2, 4.0
"""Of the normal prior on those log-odds. Its mean is lower if other photos look like the words."""
LOOKS_SHARE = 0.5
"""The network reads too, so the looks of such a photo say less."""
WORST_LOOKS = -1.0
"""No more than this is held against such a photo for not looking like the words."""
NOUN_COSINE = 0.5
"""With its nearest noun. "Dogs" and "Hund" pass it; surnames, brands and codes do not."""
_NEAREST = 50
_STANDARD = np.linspace(-4, 4, 65)


def worth_of(looks: Floats, relevant: Mask, presence: float) -> float:
    """The posterior mean, from the answered photos' log-odds by their looks."""
    worths = NAME_WORTH + presence * (THING_WORTH - NAME_WORTH) + DEVIATION * _STANDARD
    odds = with_writing(looks, 0) + worths[:, None]
    likelihood = -np.logaddexp(0, np.where(relevant, -odds, odds)).sum(axis=1)
    return float(softmax(likelihood - _STANDARD**2 / 2) @ worths)


def with_writing(looks: Floats, worth: float) -> Floats:
    """In log-odds that are zero at the line."""
    odds: Floats = np.maximum(LOOKS_SHARE * looks, WORST_LOOKS) + worth
    return odds


def names_a_thing(evidence: Evidence) -> bool:
    """Whether the search's words stand for something that can be seen."""
    assert evidence.wanted is not None
    words, (_, nouns, mean) = evidence.wanted[evidence.space.blocks["words"]], vocabulary()
    if words.shape != mean.shape:
        return False
    own = words / np.linalg.norm(words) - mean
    nearest = nouns.at(np.argsort(nouns.times(own[None])[:, 0])[-_NEAREST:]).decoded()
    cosines = nearest @ own / np.linalg.norm(nearest, axis=1) / np.linalg.norm(own)
    return bool(cosines.max() > NOUN_COSINE)
