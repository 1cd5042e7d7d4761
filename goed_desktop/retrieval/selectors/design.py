"""Convex transductive design: ask about the photos that best stand for the whole pool.

Zhang, Wang and Lin, "Geometric optimum experimental design for collaborative image retrieval",
Eq. 21, 27 and 29.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import scipy

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.graph import bending, laplacian
from goed_desktop.retrieval.kernels import kernel_for
from goed_desktop.retrieval.marks import thinned
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings

SPARSITY_CAP = 0.1
TOLERANCE = 1e-6
_DEAD = 1e-3


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    """The photos of the pool with the largest β. The pool is the ranking's top candidates."""
    pool = best_rows(ranking.scores, candidates, max(settings.pool_size, count))
    if len(pool) <= count:
        return pool
    beta = design(pool_kernel(evidence, pool, settings), settings.sparsity)
    return pool[np.argsort(-beta, kind="stable")[:count]]


def select_unbent(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    """TED: the same design with γ = 0."""
    return select(evidence, ranking, candidates, count, replace(settings, gamma=0))


def pool_kernel(evidence: Evidence, pool: Ints, settings: Settings) -> Floats:
    """K̃ among the pool's photos, bent along the graph of the pool and the marks."""
    points = evidence.space.vectors[pool]
    kernel = kernel_for(points, evidence.space, settings)
    if settings.gamma == 0:
        return kernel(points, points)
    nodes = np.concatenate([points, thinned(evidence).points])
    gram = kernel(nodes, nodes)
    graph = laplacian(nodes, settings.neighbours)
    bent = gram[: len(pool)] @ bending(gram, graph, settings.gamma, len(pool))
    if settings.gamma > 1:
        # K̃ may now have negative eigenvalues, and then the design would have no minimum.
        values, vectors = np.linalg.eigh(bent)
        bent = (vectors * np.maximum(values, 0)) @ vectors.T
    return bent


def design(gram: Floats, sparsity: float) -> Floats:
    """β once the objective stops falling, or the round's work is spent.

    The objective is very flat, and the optimum takes hundreds of steps. A pool of 500 or more can
    afford 10, and one of 90 or fewer 300.
    """
    # From λ = max ‖Kⱼ‖² on, the optimum is β = 0 and picks nothing.
    sparsity = min(sparsity, SPARSITY_CAP * float(np.square(gram).sum(axis=1).max()) or 1)
    steps = int(np.clip(10 * (500 / len(gram)) ** 2, 10, 300))
    previous = np.inf
    for beta, objective in islice(descend(gram, sparsity), steps):
        if previous - objective <= TOLERANCE * objective:
            return beta
        previous = objective
    return beta


def descend(gram: Floats, sparsity: float) -> Iterator[tuple[Floats, float]]:
    """Each step's β and objective, minimising Σᵢ ‖φᵢ − Φαᵢ‖² + Σᵢⱼ αᵢⱼ²/βⱼ + λ Σⱼ βⱼ

    From α = 1, it alternates βⱼ = √(Σᵢ αᵢⱼ² / λ) and A = (diag(β)⁻¹ + K)⁻¹ K. The second is solved
    as S (I + S K S)⁻¹ S K with S = diag(√β), which stays finite as β falls to 0. A β that has
    died away is left out of later steps.
    """
    beta = np.full(len(gram), np.sqrt(len(gram) / sparsity), gram.dtype)
    alive = np.arange(len(gram))
    while True:
        root = np.sqrt(beta[alive])[:, None]
        scaled = root * gram[alive]
        system = scaled[:, alive] * root.T
        system[np.diag_indices_from(system)] += 1
        factor = scipy.linalg.cho_factor(system, overwrite_a=True, check_finite=False)
        solved = scipy.linalg.cho_solve(factor, scaled, check_finite=False)
        objective = (
            np.trace(gram) - np.einsum("ij,ij->", scaled, solved) + sparsity * beta[alive].sum()
        )
        beta = beta.copy()
        beta[alive] = root[:, 0] * np.sqrt(np.einsum("ij,ij->i", solved, solved) / sparsity)
        yield beta, float(objective)
        alive = alive[beta[alive] >= _DEAD * beta[alive].max()]
