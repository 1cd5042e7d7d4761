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
from goed_desktop.retrieval.kernels import deformation, kernel_for, laplacian
from goed_desktop.retrieval.marks import thinned
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings

SPARSITY_CAP = 0.1
_LEAST_WEIGHT = 1e-4


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    """The photos of the pool with the largest β. The pool is the ranking's top candidates."""
    pool = best_rows(ranking.scores, candidates, max(settings.pool_size, count))
    if len(pool) <= count:
        return pool
    beta = design(pool_kernel(evidence, pool, settings), settings.sparsity)
    return pool[np.argsort(-beta, kind="stable")[:count]]


def select_undeformed(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    """TED: the same design with γ = 0."""
    return select(evidence, ranking, candidates, count, replace(settings, gamma=0))


def pool_kernel(evidence: Evidence, pool: Ints, settings: Settings) -> Floats:
    """K̃ among the pool's photos, deformed along the graph of the pool and the marks."""
    points = evidence.space.vectors[pool]
    kernel = kernel_for(points, evidence.space, settings)
    if settings.gamma == 0:
        return kernel(points, points)
    nodes = np.concatenate([points, thinned(evidence).points])
    gram = kernel(nodes, nodes)
    graph = laplacian(nodes, settings.neighbours)
    deformed = gram[: len(pool)] @ deformation(gram, graph, settings.gamma, len(pool))
    if settings.gamma > 1:
        # K̃ may now have negative eigenvalues, and then the design would have no minimum.
        values, vectors = np.linalg.eigh(deformed)
        deformed = (vectors * np.maximum(values, 0)) @ vectors.T
    return deformed


def design(gram: Floats, sparsity: float) -> Floats:
    """β after as many steps as a round can afford: 10 for a pool of 500, and 300 for one of 90.

    A tolerance would not do. The objective is so flat that it settles long before the picks.
    """
    # From λ = max ‖Kⱼ‖² on, the optimum is β = 0 and picks nothing.
    sparsity = min(sparsity, SPARSITY_CAP * float(np.square(gram).sum(axis=1).max()) or 1)
    steps = int(np.clip(10 * (500 / len(gram)) ** 2, 10, 300))
    return next(islice(descend(gram, sparsity), steps - 1, None))


def descend(gram: Floats, sparsity: float) -> Iterator[Floats]:
    """Each step's β, minimising Σᵢ ‖φᵢ − Φαᵢ‖² + Σᵢⱼ αᵢⱼ²/βⱼ + λ Σⱼ βⱼ

    From α = 1, it alternates βⱼ = √(Σᵢ αᵢⱼ² / λ) and A = (diag(β)⁻¹ + K)⁻¹ K. With S = diag(√β)
    and G = (I + S K S)⁻¹, that is A = I − S G S⁻¹, so a step costs one well-conditioned inverse.
    A floor under β keeps S⁻¹ finite.
    """
    factor, invert = scipy.linalg.get_lapack_funcs(("potrf", "potri"), (gram,))
    floor = _LEAST_WEIGHT / (float(gram.diagonal().mean()) or 1)
    beta: Floats = np.full(len(gram), np.sqrt(len(gram) / sparsity), gram.dtype)
    while True:
        beta = np.maximum(beta, floor)
        system = gram * np.sqrt(beta)
        system *= np.sqrt(beta)[:, None]
        system[np.diag_indices_from(system)] += 1
        triangle, failed = factor(system.T, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("The design's kernel is not positive semi-definite")
        triangle, _ = invert(triangle, overwrite_c=True)
        own = np.square(1 - triangle.diagonal())
        np.fill_diagonal(triangle, 0)
        squares = np.square(triangle, out=triangle)
        beta = np.sqrt((own + beta * (squares @ (1 / beta) + (1 / beta) @ squares)) / sparsity)
        yield beta
