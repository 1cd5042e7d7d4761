"""Kernel ridge regression on the marks: the ranker of `lsrr` and `ted`."""

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.kernels import kernel_for
from goed_desktop.retrieval.marks import learner
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.shortlist import Expansion


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """f(x) = Σᵢ vᵢ k(x, zᵢ) + ȳ, with v = (K + ridge·I)⁻¹ (y − ȳ) and y = ±1"""
    return fit(evidence, settings).scores(evidence.space, evidence.allowed)


def fit(evidence: Evidence, settings: Settings) -> Expansion:
    points = evidence.points
    kernel = kernel_for(points, evidence.space, settings)
    weights, offset = solve(kernel(points, points), evidence.relevant, settings.ridge)
    return Expansion(kernel, points, weights, offset)


def solve(gram: Floats, relevant: Mask, ridge: float) -> tuple[Floats, float]:
    """v and ȳ. Without ȳ, photos far from every mark would score 0 and outrank most noes' kin."""
    labels = np.where(relevant, 1.0, -1.0)
    offset = float(labels.mean())
    return np.linalg.solve(gram + ridge * np.eye(len(gram)), labels - offset), offset
