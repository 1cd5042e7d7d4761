"""Two summaries of a decoded photo: one finds the same pixels, the other finds look-alikes."""

import numpy as np
import xxhash
from PIL import Image

from goed_desktop.arrays import Floats

SIZE = 18
RADIUS = 3.0
"""Copies' descriptors lie closer than this."""

_SIDE = 16
_COSINES = np.cos(np.pi / _SIDE * np.outer(np.arange(4), np.arange(_SIDE) + 0.5)) / _SIDE
_COSINES[1:] *= np.sqrt(2)
_LUMA = np.array([0.299, 0.587, 0.114])
_ON_OR_ABOVE_DIAGONAL = np.triu(np.ones((4, 4), bool))
_STEPS_A_LEVEL = 128


def digest_of(image: Image.Image, width: int, height: int) -> int:
    """A hash of a shrunken photo and its full size, which files that differ in metadata share."""
    seed = width << 32 | height
    return int.from_bytes(xxhash.xxh3_64_digest(image.tobytes(), seed), signed=True)


def descriptor_of(image: Image.Image) -> str:
    """The strengths of the 16 coarsest cosine waves and the mean colour, in grey levels, as hex.

    A quarter turn swaps waves across the diagonal and changes their signs, so signs are dropped
    and each such pair is sorted.
    """
    pixels = np.asarray(image.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, reducing_gap=4))
    waves = np.abs(_COSINES @ (pixels @ _LUMA) @ _COSINES.T)
    waves = np.where(_ON_OR_ABOVE_DIAGONAL, np.maximum(waves, waves.T), np.minimum(waves, waves.T))
    red, _, blue = pixels.mean(axis=(0, 1)) - waves[0, 0]
    levels = np.append(waves, (red / 2, blue / 2))
    return bytes(np.rint(levels * _STEPS_A_LEVEL).astype("<i2")).hex()


def as_points(descriptors: bytes) -> Floats:
    """Descriptors laid end to end, as rows."""
    points: Floats = np.frombuffer(descriptors, "<i2").reshape(-1, SIZE) / _STEPS_A_LEVEL
    return points
