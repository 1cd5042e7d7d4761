"""Marks that look like slips."""

from dataclasses import replace

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.retrieval.auto.posterior import infer
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.marks import thinned
from goed_desktop.retrieval.order import best_rows

SLIP_RATE = 0.05


def doubted(evidence: Evidence) -> Ints:
    """The points whose mark is more likely a slip than right, going by all else; worst first."""
    if not evidence.rounds.any():
        return np.empty(0, int)
    posterior = infer(evidence)
    training = posterior.training
    against = posterior.held_out * np.where(training.relevant, -1, 1)
    doubtful = (against > np.log(1 / SLIP_RATE - 1)) & (training.rounds > 0)
    points = thinned(replace(evidence, rows=np.arange(len(evidence.rows)))).rows
    return points[best_rows(against, doubtful, len(points))]
