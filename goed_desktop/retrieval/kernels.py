"""Kernels, each scaled to the data so that no setting depends on the features' units."""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats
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
