"""A 64-bit summary of a photo's layout that survives resizing and re-encoding."""

import numpy as np
from PIL import Image

from goed_desktop.arrays import Ints, Mask

BLANK = 0
"""The fingerprint of a picture with no pattern, which says nothing about what it copies."""

_SIDE = 64
_COSINES = np.cos(np.pi / _SIDE * np.outer(np.arange(_SIDE), np.arange(_SIDE) + 0.5))
_COARSE, _FINE = _COSINES[:8], _COSINES[12:20]


def fingerprint(preview: Image.Image) -> int:
    """63 bits compare cosine waves with their median, and the sign bit marks a page.

    Pages share their layout with one another, so theirs are finer waves, which follow the words.
    """
    grey = preview.convert("L")
    pixels = np.asarray(grey.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
    if np.ptp(pixels) < 3:
        return BLANK
    page = _looks_like_page(grey)
    cosines = _FINE if page else _COARSE
    waves = (cosines @ pixels @ cosines.T).ravel()
    bits = waves > np.sort(waves[1:])[31]
    bits[0] = page  # In place of the mean brightness, which is always above the median.
    return int.from_bytes(np.packbits(bits).tobytes(), "big", signed=True)


def is_page(fingerprints: Ints) -> Mask:
    """Documents and screenshots: two can look the same and still say different things."""
    return fingerprints < 0


def bits_apart(first: Ints, second: Ints) -> Ints:
    bits: Ints = np.bitwise_count((first ^ second).view(np.uint64))
    return bits


def _looks_like_page(grey: Image.Image) -> bool:
    """Print is flat or steps sharply, in thin strokes, where a photo is full of gentle shading."""
    pixels = np.asarray(grey.resize((96, 96), Image.Resampling.NEAREST), np.int32)
    steps = np.diff(pixels, axis=0)
    sizes = np.bincount(np.abs(steps).ravel(), minlength=256)
    flat, gentle, sharp = sizes[:3].sum(), sizes[3:13].sum(), sizes[25:].sum()
    strokes = np.count_nonzero(steps[1:] * steps[:-1] <= -(25**2))
    return bool(flat > 0.3 * steps.size and sharp > 1.5 * gentle and strokes > 0.04 * sharp)
