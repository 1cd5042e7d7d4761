"""How much of one frame another does not show, whatever the camera's pan."""

import numpy as np
from PIL import Image

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv

_SIDE = 48
_NOISE = 5
_CONTRAST_SHARE = 0.3
"""A pixel has changed if it differs by more than the noise and this share of the contrast."""


def thumbnail(image: Image.Image) -> Floats:
    small = np.asarray(image.resize((_SIDE, _SIDE), Image.Resampling.BOX), np.float32)
    blurred: Floats = opencv().GaussianBlur(small, (0, 0), 0.8)
    return blurred


def novelty(old: Floats, new: Floats) -> float:
    """The share of `new` that lies outside `old` or differs from it, once the two are aligned."""
    cv2 = opencv()
    tolerance = _NOISE + _CONTRAST_SHARE * min(np.std(each, (0, 1)).mean() for each in (old, new))
    window = np.sqrt(cv2.createHanningWindow((_SIDE, _SIDE), cv2.CV_32F))
    (x, y), _ = cv2.phaseCorrelate(*(_grey(each) * window for each in (old, new)))
    shift = np.array([[1, 0, x], [0, 1, y]])
    panned = cv2.warpAffine(old, shift, (_SIDE, _SIDE), borderValue=(-255, -255, -255))
    changed = (np.abs(new - each).max(axis=2) > tolerance for each in (old, panned))
    return float(min(map(np.mean, changed)))


def _grey(image: Floats) -> Floats:
    grey: Floats = image.mean(axis=2) - image.mean()
    return grey
