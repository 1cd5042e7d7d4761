"""The best few of many scores, without sorting them all."""

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask


def best_rows(scores: Floats, among: Mask, count: int) -> Ints:
    """Up to `count` of the rows in `among`, highest score first."""
    rows = np.flatnonzero(among)
    losses = -scores[rows]
    if count < len(rows):
        kept = np.sort(np.argpartition(losses, count)[:count])
        rows, losses = rows[kept], losses[kept]
    return rows[np.argsort(losses, kind="stable")]
