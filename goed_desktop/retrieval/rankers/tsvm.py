"""A transductive SVM for the first cycle, then a plain one.

Wang, Chan and Zhang, "Bootstrapping SVM active learning by incorporating unlabelled images for
image retrieval", CVPR 2003.
"""

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.kernels import kernel_for
from goed_desktop.retrieval.marks import has_both_kinds, learner, only, unmarked
from goed_desktop.retrieval.rankers import svm
from goed_desktop.retrieval.settings import Settings

SAMPLE_SHARE = 0.1
LARGEST_SAMPLE = 300
WIDEN = 2
"""The paper's kernel is exp(−d² / 2σ²), where σ is the mean distance."""


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """The SVM of the marks and, in the first cycle, of a tenth of the unmarked photos too.

    The first cycle lasts until a later round adds to marks that already held both kinds.
    """
    points, relevant = evidence.points, evidence.relevant
    earlier = only(evidence, np.flatnonzero(evidence.rounds < evidence.rounds.max()))
    if not has_both_kinds(earlier):
        free = np.flatnonzero(unmarked(evidence))
        size = min(round(SAMPLE_SHARE * len(free)), LARGEST_SAMPLE)
        sample = np.random.default_rng(evidence.seed).choice(free, size, replace=False)
        points = np.concatenate([points, evidence.space.vectors[sample]])
    kernel = kernel_for(points, evidence.space, settings, WIDEN)
    if len(points) > len(relevant):
        relevant = transduce(kernel(points, points), relevant, settings.yes_share, settings.cost)
    machine = svm.fit(kernel, points, relevant, settings.cost)
    return machine.scores(evidence.space, evidence.allowed)


def transduce(gram: Floats, known: Mask, yes_share: float, cost: float) -> Mask:
    """Labels for all points, of which the first are `known`, by Joachims's annealing.

    The top `yes_share` of the others start as yes. Their cost rises from 10⁻⁵ by half at a time;
    at each cost, opposite pairs whose slacks sum above 2 swap labels, which lowers the objective.
    """
    count = len(known)
    weights, _ = svm.fit_dual(gram[:count, :count], known, cost)
    best_first = count + np.argsort(-gram[count:, :count] @ weights)
    labels = np.concatenate([known, np.zeros(len(best_first), bool)])
    labels[best_first[: round(yes_share * len(best_first))]] = True
    guessed = np.arange(len(gram)) >= count
    no_cost = 1e-5
    while no_cost < cost:
        yes_cost = min(no_cost * yes_share / (1 - yes_share), cost)
        # Rounding in the solver could undo a swap for ever, so the swaps at one cost are limited.
        for _ in range(10):
            costs = np.where(guessed, np.where(labels, yes_cost, no_cost), cost)
            weights, offset = svm.fit_dual(gram, labels, costs)
            slack = np.where(guessed, 1 - np.where(labels, 1, -1) * (gram @ weights + offset), 0)
            if not _swap(labels, slack):
                break
        if slack.max() < 0.01:  # Every guess is outside the margin: its cost no longer matters.
            break
        no_cost *= 1.5
    return labels


def _swap(labels: Mask, slack: Floats) -> bool:
    """Pair the worst-placed yeses with the worst-placed noes, and swap those that gain by it."""
    worst_first = np.argsort(-slack)[: np.count_nonzero(slack > 0)]
    pairs = zip(worst_first[labels[worst_first]], worst_first[~labels[worst_first]], strict=False)
    swaps = [(yes, no) for yes, no in pairs if slack[yes] + slack[no] > 2.001]
    for yes, no in swaps:
        labels[yes], labels[no] = False, True
    return bool(swaps)
