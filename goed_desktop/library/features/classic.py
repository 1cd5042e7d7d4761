"""The papers' features, which need no network.

GOED's are 631 numbers: 256 colours, 75 edge directions and 300 SIFT visual words.
Each number is the square root of a share. Shares make a photo's size irrelevant, and the root
keeps a rare bin from deciding every distance once it is scaled to unit variance.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats
from goed_desktop.base import locations
from goed_desktop.base.opencv import opencv
from goed_desktop.library.features.feature import Feature

if TYPE_CHECKING:
    from PIL.Image import Image

COLOURS, BLOCKS, DIRECTIONS, VISUAL_WORDS = 256, 5, 15, 300
VOCABULARY = "sift-vocabulary.npy"

Bytes = NDArray[np.uint8]


def classic_numbers(preview: Image) -> Floats:
    grey = np.asarray(preview.convert("L"))
    shares: Floats = np.concatenate(
        [_colours(np.asarray(preview)), _edges(grey), _visual_words(grey)]
    )
    return np.sqrt(shares)


def sift_descriptors(grey: Bytes) -> Floats:
    _, descriptors = opencv().SIFT_create().detectAndCompute(grey, None)
    return np.empty((0, 128), np.float32) if descriptors is None else np.asarray(descriptors)


def _colours(rgb: Bytes) -> Floats:
    """Eight levels of red and of green, and four of blue, to which the eye is least keen."""
    bins = (rgb[..., 0] & 0xE0) | (rgb[..., 1] >> 5 << 2) | (rgb[..., 2] >> 6)
    return np.bincount(bins.ravel(), minlength=COLOURS) / bins.size


def _edges(grey: Bytes) -> Floats:
    """Directions of Canny edges in the four quarters and the centre."""
    cv2 = opencv()
    rows, columns = np.nonzero(cv2.Canny(grey, 100, 200))
    across, down = (
        cv2.Sobel(grey, cv2.CV_32F, *order)[rows, columns] for order in ((1, 0), (0, 1))
    )
    direction = np.rint(np.arctan2(down, across) / np.pi * DIRECTIONS).astype(int) % DIRECTIONS
    y, x = (rows + 0.5) / grey.shape[0] - 0.5, (columns + 0.5) / grey.shape[1] - 0.5
    quarter = 2 * (y > 0) + (x > 0)
    central = np.maximum(abs(y), abs(x)) < 0.25
    bins = np.concatenate([quarter * DIRECTIONS + direction, 4 * DIRECTIONS + direction[central]])
    return np.bincount(bins, minlength=BLOCKS * DIRECTIONS) / grey.size


def _visual_words(grey: Bytes) -> Floats:
    descriptors = sift_descriptors(grey)
    if not len(descriptors):
        return np.zeros(VISUAL_WORDS)
    nearest = [match.trainIdx for match in opencv().BFMatcher().match(descriptors, _vocabulary())]
    return np.bincount(nearest, minlength=VISUAL_WORDS) / len(nearest)


@functools.cache
def _vocabulary() -> Floats:
    return np.asarray(np.load(locations.resource(VOCABULARY)), np.float32)


CLASSIC = Feature(
    name="classic",
    title="Classic",
    summary="Colours, edges and textures, as in the GOED paper. Needs no download.",
    version="2",
    size=COLOURS + BLOCKS * DIRECTIONS + VISUAL_WORDS,
    standardised=True,
    describe=classic_numbers,
)


def colour_moments(preview: Image) -> Floats:
    """TSVM-SAL's: the mean, spread and skew of each CIE-Lab channel."""
    cv2 = opencv()
    lab = cv2.cvtColor(np.asarray(preview, np.float32) / 255, cv2.COLOR_RGB2Lab)
    channels = lab.reshape(-1, 3).T.astype(np.float64, order="C")
    mean = channels.mean(axis=1)
    offsets = channels - mean[:, None]
    squares = offsets * offsets
    # Roots keep all nine in Lab's own units.
    spread, skew = np.sqrt(squares.mean(axis=1)), np.cbrt((squares * offsets).mean(axis=1))
    return np.concatenate([mean, spread, skew])


COLOUR_MOMENTS = Feature(
    name="moments",
    title="Colour moments",
    summary="Overall colour and contrast only, as in the TSVM-SAL paper.",
    version="1",
    size=9,
    standardised=True,
    describe=colour_moments,
)
