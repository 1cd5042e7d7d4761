"""Shrinking pictures, cutting squares out of them, and comparing boxes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv

Pixels = NDArray[np.uint8]


def shrunk(pixels: Pixels, scale: float) -> Pixels:
    """By halves while it can, for which OpenCV has a much quicker path."""
    cv2 = opencv()
    while scale < 0.53 and min(pixels.shape[:2]) > 1:
        height, width = (side // 2 for side in pixels.shape[:2])
        even, scale = pixels[: 2 * height, : 2 * width], 2 * scale
        pixels = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    if scale < 0.95:
        size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)
    return pixels


def square(pixels: Pixels, centre: complex, step: complex, side: int) -> Pixels:
    """Around `centre`, with one pixel to the right in the square being `step` in the picture.

    Points are complex numbers, so that one factor both turns and scales.
    """
    cv2 = opencv()
    if abs(step) > 1.5:  # Warping alone would alias.
        reach, corner = 0.75 * side * abs(step), np.array([centre.real, centre.imag])
        left, top = np.clip(corner - reach, 0, np.array(pixels.shape[1::-1]) - 1).astype(int)
        part = pixels[top : top + int(2 * reach), left : left + int(2 * reach)]
        factor = 2 ** round(np.log2(abs(step)) - 0.085)
        pixels = shrunk(part, 1 / factor)
        centre, step = (
            (centre - complex(left, top) + 0.5 + 0.5j) / factor - 0.5 - 0.5j,
            step / factor,
        )
    origin = centre - step * complex(side, side) / 2
    inverse = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut: Pixels = cv2.warpAffine(pixels, inverse, (side, side), flags=flags)
    return cut


def area(boxes: NDArray[Any]) -> Floats:
    areas: Floats = np.prod((boxes[..., 2:] - boxes[..., :2]).clip(0), axis=-1)
    return areas


def overlaps(boxes: NDArray[Any], others: NDArray[Any]) -> Floats:
    """For each pair, the share of the smaller box that the other covers."""
    one, other = boxes.reshape(-1, 1, 4), others.reshape(1, -1, 4)
    common = np.concatenate([np.maximum(one, other)[..., :2], np.minimum(one, other)[..., 2:]], -1)
    return area(common) / np.maximum(np.minimum(area(one), area(other)), 1e-12)
