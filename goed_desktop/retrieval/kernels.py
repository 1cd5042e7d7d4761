"""Kernels, each scaled to the data so that no setting depends on the features' units.

The neighbour graph of a few hundred photos can deform one.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.space import Space

NARROWEST = 0.5
"""The least width, as a share of the library's spread. Marks on one burst would give almost 0."""


@dataclass(frozen=True, eq=False)
class Gaussian:
    """k(x, z) = exp(−‖x − z‖² / width)"""

    width: float

    def __call__(self, left: Floats, right: Floats) -> Floats:
        values = squared_distances(left, right)
        values *= -1 / self.width
        # Smaller values become subnormal numbers in later products, which are very slow.
        return np.exp(np.maximum(values, -40, out=values), out=values)

    def tangent(self, space: Space, centres: Floats, weights: Floats) -> Floats:
        """Σ wᵢ k(x, zᵢ) for every row, to first order in (x − o)·(zᵢ − o), about their middle o."""
        origin = np.average(centres, axis=0, weights=abs(weights) + 1e-9).astype(np.float32)
        pulls = (weights * self(origin[None], centres)[0]).astype(np.float32)
        slope = (2 / self.width) * (pulls @ (centres - origin))
        linear = space.product(slope) + (pulls.sum() - origin @ slope)
        values: Floats = linear * np.exp(space.squared_distances(origin) * (-1 / self.width))
        return values


@dataclass(frozen=True, eq=False)
class Polynomial:
    """k(x, z) = ((1 + (x − origin)·(z − origin) / scale) / 2) ^ degree"""

    origin: Floats
    scale: float
    degree: int

    def __call__(self, left: Floats, right: Floats) -> Floats:
        products = (left - self.origin) @ (right - self.origin).T
        values: Floats = (0.5 + products * (0.5 / self.scale)) ** self.degree
        return values

    def tangent(self, space: Space, centres: Floats, weights: Floats) -> Floats:
        """Σ wᵢ k(x, zᵢ) for every row, to first order and up to scale and offset."""
        return space.product(weights @ (centres - self.origin))


Kernel = Gaussian | Polynomial


def kernel_for(points: Floats, space: Space, settings: Settings, widen: float = 1) -> Kernel:
    """The chosen kernel. A Gaussian's width is the points' mean distance, squared."""
    if settings.kernel == "polynomial":
        longest = float(np.square(points - space.mean).sum(axis=1).max())
        return Polynomial(space.mean, max(longest, space.spread), settings.degree)
    pairs = max(len(points) * (len(points) - 1), 1)
    mean_distance = float(np.sqrt(squared_distances(points, points)).sum()) / pairs
    return Gaussian(widen * settings.width * max(mean_distance**2, NARROWEST * space.spread))


def squared_distances(left: Floats, right: Floats) -> Floats:
    """‖x − z‖² for each x in `left` (rows) and z in `right` (columns)."""
    distances: Floats = left @ right.T
    distances *= -2
    distances += np.einsum("ij,ij->i", left, left)[:, None]
    distances += np.einsum("ij,ij->i", right, right)
    return np.maximum(distances, 0, out=distances)


def nearest(distances: Floats, count: int) -> Mask:
    """For each row, which columns are its `count` nearest."""
    chosen = np.zeros(distances.shape, bool)
    if count := min(count, distances.shape[1]):
        columns = np.argpartition(distances, count - 1, axis=1)[:, :count]
        np.put_along_axis(chosen, columns, True, axis=1)
    return chosen


def laplacian(points: Floats, neighbours: int) -> Floats:
    """L = D − W, where Wᵢⱼ = 1 if either point is among the other's nearest (GOED, Eq. 13)."""
    distances = squared_distances(points, points)
    np.fill_diagonal(distances, np.inf)
    links = nearest(distances, min(neighbours, len(points) - 1))
    links = links | links.T
    matrix: Floats = -links.astype(points.dtype)
    np.fill_diagonal(matrix, links.sum(axis=1))
    return matrix


def deformation(gram: Floats, graph: Floats, gamma: float, count: int) -> Floats:
    """The matrix B with k̃(x, zⱼ) = kₓᵀ Bⱼ, for the graph's first `count` points zⱼ.

    GOED's Eq. 12 is k̃(x, z) = k(x, z) − γ kₓᵀ (I + L K)⁻¹ L k_z. For z in the graph, k_z is a
    column of K, and (I + L K)⁻¹ L K = I − (I + L K)⁻¹. So B = (1 − γ) I + γ (I + L K)⁻¹.
    """
    system = scipy.sparse.csr_array(graph) @ gram
    system[np.diag_indices_from(system)] += 1
    columns = np.eye(len(gram), count, dtype=gram.dtype)
    factors = scipy.linalg.lu_factor(system, overwrite_a=True, check_finite=False)
    solved: Floats = scipy.linalg.lu_solve(factors, columns, check_finite=False)
    return (1 - gamma) * columns + gamma * solved
