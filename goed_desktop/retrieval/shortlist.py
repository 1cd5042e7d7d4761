"""Scoring a large library: a rough pass picks a shortlist, and only that is scored exactly."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.arrays.matrix import Joined, in_blocks
from goed_desktop.retrieval.kernels import Kernel
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.space import Space

EXACT_UP_TO = 10_000
"""In a library of no more files, every score is exact."""
_WATCHED = 500

Exact = Callable[[Ints | slice], Floats]
SHORTLIST = 5_000
SHORTLIST_SHARE = 0.015


def through_shortlist(
    exact: Exact,
    rough: Callable[[], Floats],
    allowed: Mask,
    size: int,
    doublings: int = 0,
    leads: Ints | None = None,
) -> Floats:
    """Scores for every row: `exact` for the `size` allowed rows that `rough` likes best.

    The list doubles, up to `doublings` times, while its second half still adds good rows. The
    `leads` are exact too. The others keep their rough scores,
    brought to the exact ones' scale.
    """
    if len(allowed) <= EXACT_UP_TO:
        return exact(slice(None))
    guesses = rough()
    likely = best_rows(guesses, allowed, size << doublings)
    rows, scores = likely[:0], np.empty(0, np.float32)
    while len(rows) < len(likely):
        more = np.sort(likely[len(rows) : size])  # In the order that they lie on the disk.
        rows, scores = np.append(rows, more), np.append(scores, exact(more))
        best = best_rows(scores, np.ones(len(rows), bool), _WATCHED)
        if np.isin(rows[best], likely[size // 2 : size]).sum() <= _WATCHED // 100:
            break
        size *= 2
    estimates = extrapolated(guesses, guesses[rows], scores)
    estimates[rows] = scores
    if leads is not None and len(missed := np.setdiff1d(leads, rows)):
        estimates[missed] = exact(missed)
    return estimates


def extrapolated(values: Floats, known: Floats, targets: Floats) -> Floats:
    """By the least-squares line through known values and their targets, never a falling one."""
    if not len(known):
        return values.copy()
    offsets = known - known.mean()
    least = 0.1 * float(targets.std()) / (float(known.std()) or 1) or 0.1
    slope = max(float(offsets @ targets / (offsets @ offsets + 1e-12)), least)
    return values * slope + float(targets.mean() - slope * known.mean())


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σᵢ weightᵢ k(x, centreᵢ) + offset"""

    kernel: Kernel
    centres: Floats
    weights: Floats
    offset: float

    def __call__(self, vectors: Floats | Joined) -> Floats:
        weights = self.weights.astype(np.float32)
        sums = in_blocks(lambda block: self.kernel(block, self.centres) @ weights, vectors)
        return sums + self.offset

    def scores(self, space: Space, allowed: Mask, guide: Floats | None = None) -> Floats:
        """f for every row: exact in a small library, and at the top of a large one.

        One pass of the kernel's linear approximation picks the shortlist. The scores of a similar
        function are a better `guide`, and need a shorter list.
        """

        def exact(rows: Ints | slice) -> Floats:
            listed = np.arange(len(space))[rows]
            return in_blocks(lambda some: self(space.vectors[some]), listed)

        def rough() -> Floats:
            return (
                self.kernel.tangent(space, self.centres, self.weights) if guide is None else guide
            )

        size = max(SHORTLIST, int(SHORTLIST_SHARE * len(space))) // (1 if guide is None else 2)
        return through_shortlist(exact, rough, allowed, size, doublings=3)
