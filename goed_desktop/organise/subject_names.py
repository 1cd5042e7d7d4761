"""Naming a group of photos, in the words that people give their albums.

The best-fitting noun of a dictionary is often one that nobody says, such as "piste" or "lodging",
so the names come from a short list. `packaging/make_subjects.py` writes it.
"""

from functools import cache

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.arrays.quantised import Quantised
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.base import locations

FILE = "subjects.npz"
LEAST_FIT = 0.05
NEAR_BEST = 0.85
"""Of the fit of the dictionary's best noun. With less, the subject is one that the list lacks."""
AS_GOOD = 0.93
"""Of names this near the best, the first listed wins: horses, rather than their countryside."""
AGREEING, SUITING = 0.6, 0.8
"""So many of the photos must fit the name nearly as well as their own best, or they are a mix."""


def name_for(vectors: Floats) -> str:
    """From the photos' `words` vectors. Empty if no name is good enough."""
    names, starts, phrases = _listed()
    fits = np.maximum.reduceat(phrases.times(vectors), starts)
    means = fits.mean(axis=1)
    best = int(np.argmax(means >= AS_GOOD * means.max()))
    any_noun = vocabulary().vectors.times(vectors.mean(axis=0, keepdims=True)).max()
    agreeing = np.mean(fits[best] > SUITING * fits.max(axis=0))
    is_good = means[best] > max(LEAST_FIT, NEAR_BEST * any_noun) and agreeing >= AGREEING
    return names[best] if is_good else ""


@cache
def _listed() -> tuple[list[str], Ints, Quantised]:
    """The names, each one's first phrase, and the phrases' vectors as the vocabulary has them."""
    with np.load(locations.resource(FILE)) as file:
        return file["names"].tolist(), file["starts"], Quantised(file["codes"], file["scales"])
