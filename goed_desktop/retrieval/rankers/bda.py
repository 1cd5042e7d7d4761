"""Biased discriminant analysis: all yeses are alike, and each no is wrong in its own way."""

import numpy as np
import scipy

from goed_desktop.arrays import Floats
from goed_desktop.arrays.matrix import in_blocks
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.marks import learner
from goed_desktop.retrieval.settings import Settings


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """f(x) = −‖Λ^½ Vᵀ (x − m)‖², where S_no V = S_yes V Λ and m is the mean yes

    Both scatters are about m, and are shrunk towards a multiple of I. The directions are those
    of the marks' span in which the noes scatter more than the yeses, or else the best one.
    """
    centre, basis, marks = in_own_span(evidence)
    yes, no = (
        _shrunk_scatter(marks[kind], settings.shrinkage, evidence.space.spread)
        for kind in (evidence.relevant, ~evidence.relevant)
    )
    gains, directions = scipy.linalg.eigh(no, yes)
    kept = gains >= min(1, gains[-1])
    return closeness(evidence, centre, basis @ (directions[:, kept] * np.sqrt(gains[kept])))


def in_own_span(evidence: Evidence) -> tuple[Floats, Floats, Floats]:
    """The mean yes, an orthonormal basis of the marks about it, and the marks in that basis."""
    centre = evidence.points[evidence.relevant].mean(axis=0)
    offsets = (evidence.points - centre).astype(float)
    basis, sizes, _ = np.linalg.svd(offsets.T, full_matrices=False)
    basis = basis[:, sizes >= 1e-4 * sizes[0]]
    return centre, basis, offsets @ basis


def closeness(evidence: Evidence, centre: Floats, projection: Floats) -> Floats:
    """Minus each row's squared distance to `centre`, after the projection."""
    projection = projection.astype(np.float32)
    target = centre @ projection
    return -in_blocks(
        lambda block: np.square(block @ projection - target).sum(axis=1), evidence.space.vectors
    )


def _shrunk_scatter(offsets: Floats, shrinkage: float, spread: float) -> Floats:
    scatter = offsets.T @ offsets / len(offsets)
    # A single yes has no scatter at all, so the target of the shrinking has a floor.
    level = max(np.trace(scatter), 0.01 * spread) / len(scatter)
    shrunk: Floats = (1 - shrinkage) * scatter + shrinkage * level * np.eye(len(scatter))
    return shrunk
