"""Signs of which copy came first that do not depend on knowing how it was resized."""

from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv
from goed_desktop.vision.copies.comparison import rms
from goed_desktop.vision.copies.remaking import Remake, Saved, grey

_TAPS, _BLOCK = 5, 8


class Traces(NamedTuple):
    """What is left between a picture and its remake, after the linear filter that fits best."""

    residual: float
    """In grey levels."""
    strays: float | None = None
    """In a JPEG, the share of the remake's coefficients that would be rounded to another value."""
    is_quantised: bool = False
    """The remake's coefficients gather at this JPEG's steps, so the other file came later."""
    is_saved_twice: bool = False
    """This JPEG was made from a coarser one."""

    @classmethod
    def of(cls, remake: Remake, target: Saved) -> Self:
        found = grey(remake.found)
        fitted = _filtered_towards(grey(remake.resized), found)
        residual = rms(fitted - found)
        if not target.jpeg:
            return cls(residual)
        steps = np.reshape(target.jpeg["qtables"][0], (_BLOCK, _BLOCK))
        remade, stored = (_coefficients(each) / steps for each in (fitted, found))
        telling = (np.abs(remade) > 0.5) & (steps > 1)
        telling[..., 0, 0] = False  # Flat areas repeat one value, which may lie at a step.
        if (count := int(telling.sum())) < 20:
            return cls(residual)
        strays = float(np.mean(np.abs(remade - stored)[telling] > 0.6))
        # Rayleigh's test: a source's coefficients fall anywhere between two steps.
        gathering = np.cos(2 * np.pi * remade[telling]).mean()
        return cls(residual, strays, bool(gathering > 3 / np.sqrt(2 * count)), _has_gaps(stored))


def repeats_pixels(larger: Saved, smaller: Saved) -> bool:
    """Whether its edges recur at the smaller's pixels, as after enlarging without smoothing."""
    pixels, scale = grey(larger.image.reduce((1, 2))), smaller.image.width / larger.image.width
    edges = np.abs(np.diff(pixels)).mean(axis=0)
    beat = abs(np.mean((edges - edges.mean()) * np.exp(2j * np.pi * scale * np.arange(len(edges)))))
    return bool(beat > 0.3 * min(1, 1 / scale - 1) * edges.mean())


def _has_gaps(stored: Floats) -> bool:
    """Larger values are rarer at each frequency, unless earlier rounding has left gaps."""
    lowest = np.abs(stored[..., :3, :3]).round().astype(int).reshape(-1, 9).T[1:]
    counts = np.array([np.bincount(each, minlength=20)[1:20] for each in lowest])
    return bool((counts > 2 * np.minimum.accumulate(counts, axis=1) + 20).any(axis=1).sum() > 2)


def _filtered_towards(source: Floats, target: Floats) -> Floats:
    """By least squares, with weights that add up to 1."""
    around = sliding_window_view(np.pad(source, _TAPS // 2, "reflect"), (_TAPS, _TAPS))[::3]
    terms = (around - source[::3, :, None, None]).reshape(-1, _TAPS**2).astype(np.float64)
    wanted = (target - source)[::3].ravel()
    weights = np.linalg.solve(terms.T @ terms + np.eye(_TAPS**2), terms.T @ wanted)
    weights[_TAPS**2 // 2] += 1 - weights.sum()
    filtered: Floats = opencv().filter2D(source, -1, weights.reshape(_TAPS, _TAPS))
    return filtered


def _coefficients(pixels: Floats) -> Floats:
    """JPEG's cosine transform of each whole block."""
    rows, columns = (side // _BLOCK for side in pixels.shape)
    blocks = pixels[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK)
    basis = opencv().dct(np.eye(_BLOCK, dtype=np.float32), flags=opencv().DCT_ROWS)
    coefficients: Floats = basis.T @ blocks.swapaxes(1, 2) @ basis
    return coefficients
