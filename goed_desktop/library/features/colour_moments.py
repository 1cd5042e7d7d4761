"""The TSVM-SAL paper's features: mean, spread and skew of each CIE-Lab channel."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv
from goed_desktop.library.features.feature import Feature

if TYPE_CHECKING:
    from PIL.Image import Image


def colour_moments(preview: Image) -> Floats:
    cv2 = opencv()
    lab = cv2.cvtColor(np.asarray(preview, np.float32) / 255, cv2.COLOR_RGB2Lab)
    channels = lab.reshape(-1, 3).T.astype(np.float64, order="C")
    mean = channels.mean(axis=1)
    offsets = channels - mean[:, None]
    squares = offsets * offsets
    # Roots keep all nine in Lab's own units.
    spread, skew = np.sqrt(squares.mean(axis=1)), np.cbrt((squares * offsets).mean(axis=1))
    return np.concatenate([mean, spread, skew])


MOMENTS = Feature(
    name="moments",
    title="Colour moments",
    summary="Overall colour and contrast only, as in the TSVM-SAL paper.",
    version="1",
    size=9,
    standardised=True,
    describe=colour_moments,
)
