"""Which part of a photo matched."""

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.arrays.parts import GRID, masks_of
from goed_desktop.retrieval.auto.posterior import Posterior
from goed_desktop.retrieval.normaliser import normaliser_of

NEARLY_BEST = 0.75
"""A thing may span several regions: those this far up from the photo's worst region to its best."""
MOST_CELLS = 0.6
"""More than this share of the frame is the whole photo."""


def outline(posterior: Posterior, row: int) -> Mask | None:
    """The cells, by row and column, of the regions that fit the search best."""
    training, normaliser = posterior.training, normaliser_of(posterior.training.space)
    if training.wanted is None and not training.is_pointed.any() and training.relevant.sum() < 2:
        return None  # One whole photo does not say what in it is meant.
    file = training.space.take([row])
    if not (normaliser.columns and file.part_counts[0]):
        return None
    scores = normaliser.points(file).region_scores(posterior.linear.region)[0]
    areas = max(file.parts.values(), key=lambda parts: parts.counts[0]).areas.of([0])
    cells = masks_of(areas)[scores >= scores.min() + NEARLY_BEST * np.ptp(scores)].any(axis=0)
    return cells.reshape(GRID, GRID) if cells.mean() <= MOST_CELLS else None
