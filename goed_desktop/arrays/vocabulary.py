"""Some thousands of WordNet's names for things, as `words` vectors.

`packaging/make_vocabulary.py` writes them.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats
from goed_desktop.arrays.quantised import Quantised
from goed_desktop.base import locations

FILE = "vocabulary.npz"


class Vocabulary(NamedTuple):
    """The nouns' vectors are what is left without `mean`, which all texts share."""

    nouns: NDArray[Any]
    vectors: Quantised
    mean: Floats


@cache
def vocabulary() -> Vocabulary:
    with np.load(locations.resource(FILE)) as file:
        vectors = Quantised(file["codes"], file["scales"])
        return Vocabulary(file["nouns"], vectors, file["mean"])
