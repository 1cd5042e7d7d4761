"""A 64-bit summary of a photo's layout that survives resizing and re-encoding."""

import numpy as np
from PIL import Image

from goed_desktop.arrays import Ints, Mask

BLANK = 0
"""The fingerprint of a picture with no pattern, which says nothing about what it copies."""

_SIDE = 32
_COSINES = np.cos(np.pi / _SIDE * np.outer(np.arange(8), np.arange(_SIDE) + 0.5))


def fingerprint(preview: Image.Image) -> int:
    """63 bits compare the coarsest cosine waves with their median; the sign bit marks a page."""
    grey = preview.convert("L")
    coarse = np.asarray(grey.resize((_SIDE, _SIDE), Image.Resampling.BOX))
    if np.ptp(coarse) < 3:
        return BLANK
    waves = (_COSINES @ coarse @ _COSINES.T).ravel()
    bits = waves > np.sort(waves[1:])[31]
    bits[0] = _looks_like_page(grey)  # In place of the mean brightness, which is always large.
    return int.from_bytes(np.packbits(bits).tobytes(), "big", signed=True)


def is_page(fingerprints: Ints) -> Mask:
    """Documents and screenshots: two can share a layout and still say different things."""
    return fingerprints < 0


def _looks_like_page(grey: Image.Image) -> bool:
    pixels = np.asarray(grey.resize((96, 96), Image.Resampling.NEAREST), np.int16)
    steps = np.abs(np.diff(pixels, axis=0))
    return bool(np.mean(steps <= 2) > 0.55 and np.mean(steps >= 30) > 0.02)
