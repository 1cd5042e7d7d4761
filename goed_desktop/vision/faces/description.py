"""SFace (Zhong and others, 2021): a face as a direction, near those of the same person."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.media.decode import decode
from goed_desktop.vision.faces.detection import Detection, detect, look_closely
from goed_desktop.vision.faces.networks import DESCRIBER
from goed_desktop.vision.faces.pictures import Pixels, square

_SIDE = 112
_POINTS = np.array([38.29 + 51.7j, 73.53 + 51.5j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.2j])


def vector_of(pixels: Pixels, face: Detection) -> Floats:
    """Of the face as cut out by the similarity that best takes its points to the usual ones."""
    centred = face.points - face.points.mean()
    step = complex(np.vdot(centred, centred) / np.vdot(centred, _POINTS))
    centre = face.points.mean() + (complex(_SIDE, _SIDE) / 2 - _POINTS.mean()) * step
    planes = square(pixels, centre, step, _SIDE).transpose(2, 0, 1)[None].astype(np.float32)
    return DESCRIBER.run(data=planes)[0][0]
