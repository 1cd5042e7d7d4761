"""A linear support vector machine in which the yeses together weigh as much as the noes."""

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.marks import learner
from goed_desktop.retrieval.rankers.svm import fit_dual
from goed_desktop.retrieval.settings import Settings


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """f(x) = w·x + b, minimising ½‖w‖² + Σᵢ Cᵢ max(0, 1 − yᵢ f(zᵢ))

    Cᵢ = C·n / (2·the number of marks of zᵢ's kind).
    """
    points, relevant = evidence.points, evidence.relevant
    share = np.where(relevant, relevant.mean(), 1 - relevant.mean())
    weights, offset = fit_dual(points @ points.T, relevant, settings.linear_cost / (2 * share))
    return evidence.space.product(weights @ points) + offset
