"""Turns the linear scores and the pool's graph into log-odds, which `extent` calibrates.

A topic is either scattered, a small part of unlike photos, or a cluster of alike ones. The first
wants the linear model, and the second wants the marks spread along the graph. How well spreading
predicts the marks says which to believe. Until there are marks, it goes by how the search began.

    log-odds = steepness × (order · scores) + level · signs − log(photos)

Each of these kinds of search has its own weights, and they are mixed by that belief.
`packaging/fit_blend.py` fits them.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.base import locations
from goed_desktop.retrieval.auto.pool import Pool
from goed_desktop.retrieval.auto.regression import gaussian, inverted
from goed_desktop.retrieval.evidence import Evidence

KERNEL_NOISE = 0.1
SPREAD = 0.95
"""The share of its score that a photo takes from its neighbours at each step."""
STEPS = 16
FLOOR = 0.1
"""This share of the library is taken not to match, or yeses alone would lift all of it."""
USUAL_FLOOR = 0.25
"""Marks that lift even that share higher than this are no sign of a cluster."""
ENOUGH_MARKS = 8
"""Fewer cannot tell what kind of topic it is, or what hides below the line."""
_TOP = 20
_FITTED_SIZES, _USUAL_SIZE = (30, 4000), 2000


class Signals(NamedTuple):
    """A mark's own answer is not in its scores, but for an echo from its neighbours."""

    scores: Floats
    """By node: the linear score; its standard score after feedback, plain and smoothed along the
    graph; the spread marks, plain and as a share of the top's."""
    clustering: Floats
    """1; how far spreading parts the yeses from the noes; how high it lifts the top."""
    signs: Floats
    """1; the linear scores' log deviation; how well they predict the yeses; the top's lead."""
    log_size: float
    opening: Floats
    """How far it still goes by its start: a whole example, or words or a click."""


def signals_of(
    pool: Pool,
    evidence: Evidence,
    linear: Floats,
    deviation: float,
    standard: Floats,
    prior: Floats,
) -> Signals:
    """`deviation` is that of the library's linear scores, and `prior` each whole vector's."""
    marks, yes = pool.marks, evidence.relevant

    def mean(scores: Floats, kind: Mask) -> float:
        return float(scores[:marks][kind].sum() / (kind.sum() + 1))

    spread = _spread(pool, yes.astype(np.float32), prior)
    top = np.sort(spread[marks:])[-int(np.clip(len(pool.rows) // 20, 1, _TOP)) :]
    height, few_noes = top.sum() / max(len(top), 1), (1 + np.count_nonzero(~yes)) ** -0.5
    floor = _floor(spread[marks:], pool.stands_for)
    excess = max(floor - USUAL_FLOOR, 0)
    clustering = [1, mean(spread, yes) - mean(spread, ~yes) - excess, height - excess]
    spread -= floor
    # A few marks raise a large cluster only a little, but evenly. Noes make that less of an excuse.
    plateau = max(height - floor, 0.62 - 0.6 * few_noes)
    tamed, relative = np.arcsinh(standard), np.clip(spread / plateau, -0.5, 1.5)
    size = np.clip(marks + pool.stands_for.sum(), *_FITTED_SIZES)
    is_meant = evidence.wanted is not None or evidence.is_pointed.any()
    answers = int(np.count_nonzero(evidence.rounds))
    further_examples = max(marks - answers - 1, 0)  # Each tells more than an answer does.
    opening = max(0, 1 - (answers + 3 * further_examples) / ENOUGH_MARKS)
    return Signals(
        np.column_stack([linear, tamed, pool.around(pool.around(tamed)), spread, relative]),
        np.array(clustering),
        np.array([1, np.log(10 * deviation + 0.1), mean(linear, yes), height - floor]),
        float(np.log(size / _USUAL_SIZE)),
        opening * np.array([not is_meant, is_meant], float),
    )


def _floor(values: Floats, weights: Floats) -> float:
    if not weights.any():
        return 0
    return max(float(np.quantile(values, FLOOR, weights=weights, method="inverted_cdf")), 0)


def _spread(pool: Pool, labels: Floats, prior: Floats) -> Floats:
    """Regression with a Gaussian kernel, then steps along the graph with the marks held."""
    marks, kernel = pool.marks, gaussian(pool.cosines[: pool.marks])
    inverse = inverted(kernel[:, :marks], KERNEL_NOISE)
    weights = inverse @ (labels - prior[:marks])
    start = prior + weights @ kernel
    values = start.astype(float)
    start[:marks] = labels - weights / inverse.diagonal()
    for _ in range(STEPS):
        values[:marks] = labels
        values = SPREAD * pool.around(values) + (1 - SPREAD) * start
    return values


def kinds_of(signals: Signals, gate: Floats) -> Floats:
    """The shares of four kinds: scattered, clustered, from an example, and from what was meant."""
    clustered, learnt = chance(signals.clustering @ gate), 1 - signals.opening.sum(axis=-1)
    first = np.stack([learnt * (1 - clustered), learnt * clustered], axis=-1)
    return np.concatenate([first, signals.opening], axis=-1)


def log_odds(signals: Signals) -> Floats:
    weights = fitted("blend.json")
    kinds = kinds_of(signals, weights["gate"])
    order, steepness, level = (kinds @ weights[name] for name in ("order", "steepness", "level"))
    return steepness * (signals.scores @ order) + level @ signals.signs - signals.log_size


@cache
def fitted(resource: str) -> dict[str, Floats]:
    weights = json.loads(locations.resource(resource).read_bytes())
    return {name: np.array(values) for name, values in weights.items()}


def chance(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
    return chances
