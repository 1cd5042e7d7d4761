"""Generalised BDA, reconstructed from a description: the GOED paper only cites it."""

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.kernels import laplacian, nearest, squared_distances
from goed_desktop.retrieval.marks import learner
from goed_desktop.retrieval.rankers.bda import closeness, in_own_span
from goed_desktop.retrieval.settings import Settings

COMPACTNESS = 10
"""How much keeping the yeses together counts against parting them from the noes."""


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """f(x) = −‖Λ^¼ Vᵀ (x − m)‖², for the positive eigenpairs of S_near − 10 (S_yes + S_graph)

    m is the mean yes. S_near is the scatter from each yes to its nearest noes, S_yes that of the
    yeses about m, and S_graph = Zᵀ L Z / trace(L) that along the yeses' neighbour graph. A
    difference needs no inverse, so few marks do not make it singular.
    """
    centre, basis, marks = in_own_span(evidence)
    yes, no = marks[evidence.relevant], marks[~evidence.relevant]
    near_yes, near_no = np.nonzero(nearest(squared_distances(yes, no), settings.near_noes))
    gaps = yes[near_yes] - no[near_no]
    graph = laplacian(yes, settings.neighbours)
    within = yes.T @ yes / len(yes) + yes.T @ graph @ yes / max(np.trace(graph), 1)
    gains, directions = np.linalg.eigh(gaps.T @ gaps / len(gaps) - COMPACTNESS * within)
    kept = gains >= min(0, gains[-1])
    return closeness(evidence, centre, basis @ (directions[:, kept] * abs(gains[kept]) ** 0.25))
