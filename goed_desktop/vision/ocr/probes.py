"""Two cheap linear guesses at where text is. packaging/fit_text_probes.py fits them."""

import functools
import json

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.arrays.matrix import Matrix
from goed_desktop.base import locations


def cell_odds(features: Floats) -> Floats:
    """The log-odds that each cell holds text, be it too small to read, from the detector."""
    return _log_odds("cells", features)


def photo_odds(visual: Floats | Matrix) -> Floats:
    """The log-odds that each photo holds text, from its `visual` vector."""
    return _log_odds("photos", visual)


def _log_odds(probe: str, points: Floats | Matrix) -> Floats:
    weights = _weights(probe)
    odds: Floats = points @ weights[:-1] + weights[-1]
    return odds


@functools.cache
def _weights(probe: str) -> Floats:
    return np.array(
        json.loads(locations.resource("text-probes.json").read_bytes())[probe], np.float32
    )
