"""The support vector machine, which `svm`, `svm-active` and `tsvm-sal` rank by."""

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.kernels import Kernel, kernel_for
from goed_desktop.retrieval.marks import learner
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.shortlist import Expansion

_MOST_STEPS = 200_000
"""Contradictory marks at a high cost can keep the solver busy for minutes."""


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """f(x) = Σᵢ αᵢ yᵢ k(x, zᵢ) + b, minimising ½‖f‖² + C Σᵢ max(0, 1 − yᵢ f(zᵢ))"""
    kernel = kernel_for(evidence.points, evidence.space, settings)
    machine = fit(kernel, evidence.points, evidence.relevant, settings.cost)
    return machine.scores(evidence.space, evidence.allowed)


def fit(kernel: Kernel, points: Floats, relevant: Mask, cost: float | Floats) -> Expansion:
    """The machine as a sum over its support vectors."""
    weights, offset = fit_dual(kernel(points, points), relevant, cost)
    return Expansion(kernel, points[weights != 0], weights[weights != 0], offset)


def fit_dual(gram: Floats, relevant: Mask, cost: float | Floats) -> tuple[Floats, float]:
    """Each point's αᵢ yᵢ, and b. The cost is one number, or one for each point."""
    from sklearn.svm import SVC

    machine = SVC(kernel="precomputed", max_iter=_MOST_STEPS)
    machine.fit(gram, relevant, sample_weight=np.full(len(gram), cost))
    weights = np.zeros(len(gram))
    weights[machine.support_] = machine.dual_coef_[0]
    return weights, float(machine.intercept_[0])
