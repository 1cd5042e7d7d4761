"""SFace (Zhong and others, 2021): a face as a direction, near those of the same person."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from goed_desktop.arrays import Floats
from goed_desktop.vision.faces.detection import Detection, detect, look_closely
from goed_desktop.vision.faces.networks import DESCRIBER
from goed_desktop.vision.faces.pictures import Pixels, area, square

Records = NDArray[Any]
FOUND = np.dtype([("box", "<f4", 4), ("weight", "<f4"), ("code", "i1", 128)])
"""A box in shares of the upright picture; how telling the face is, up to 1; and its vector."""

LARGEST_SIDE = 3100
"""The short side of a 12-megapixel photo. A larger one is looked at no closer."""
_SIDE = 112
_POINTS = np.array([38.29 + 51.7j, 73.53 + 51.5j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.2j])
_GLANCE_PIXELS = 1_900_000
_ENOUGH_DETAIL = 32
_USELESS, _TELLING = np.array([(5, 0.75, 0), (11, 0.9, 40)])
"""The vector's length, which blur and shade reduce; the detector's score; and the side."""


def glance_side(size: tuple[int, int], format: str) -> int:
    """The short side to decode first. Only a JPEG is cheaper at a half, a quarter or an eighth."""
    if format not in ("JPEG", "RAW"):
        return LARGEST_SIDE
    enough = (each for each in (8, 4, 2) if size[0] * size[1] >= _GLANCE_PIXELS * each**2)
    return min(size) // next(enough, 1)


def find_faces(glance: Image, closer: Callable[[], Image]) -> Records:
    """The picture with all its detail, `closer`, is asked for only if a face is small."""
    faces = detect(pixels := np.asarray(glance))
    whole = closer() if any(face.side < _ENOUGH_DETAIL for face in faces) else glance
    found = [
        _described(*_closely(whole, face.moved(whole.width / glance.width)))
        if whole.width > glance.width and face.side < 2 * _ENOUGH_DETAIL
        else _described(pixels, face)
        for face in faces
    ]
    boxes = np.reshape([face.box for face in faces], (-1, 4)) / (glance.size * 2)
    records = np.array(
        [(box, *rest) for box, rest in zip(boxes.clip(0, 1), found, strict=True)], FOUND
    )
    return np.compress(area(records["box"]) > 0, records)


def face_within(picture: Image, box: Sequence[float]) -> Records:
    """The face that the user has boxed, whether or not the detector sees one there."""
    start, end = np.multiply(box, picture.size * 2).view(complex)
    drawn = Detection.upright((start + end) / 2, end - start)
    return np.array([(box, *_described(*_closely(picture, drawn)))], FOUND)


def vectors_of(records: Records) -> Floats:
    """Of length 1, or 0 for a face that was never described."""
    vectors = records["code"].astype(np.float32)
    vectors /= np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1)[:, None]
    return vectors


def _closely(picture: Image, rough: Detection) -> tuple[Pixels, Detection]:
    """Only the face's surroundings, since a whole photo is slow to turn into an array."""
    reach = 1.25 * rough.side * (1 + 1j)
    box = np.array([rough.centre - reach, rough.centre + reach + 1 + 1j]).view(float)
    left, top, right, bottom = box.clip(0, picture.size * 2).astype(int).tolist()
    pixels, rough = (
        np.asarray(picture.crop((left, top, right, bottom))),
        rough.moved(1, -complex(left, top)),
    )
    return pixels, look_closely(pixels, rough) or rough


def _described(pixels: Pixels, face: Detection) -> tuple[float, Floats]:
    """Its weight and its code."""
    vector = _vector(pixels, face)
    signs = np.array([np.linalg.norm(vector), face.score, face.side])
    weight = ((signs - _USELESS) / (_TELLING - _USELESS)).clip(0, 1).prod()
    return max(weight, 0.05), np.rint(vector * 127 / np.abs(vector).max())


def _vector(pixels: Pixels, face: Detection) -> Floats:
    """Of the face as cut out by the similarity that best takes its points to the usual ones."""
    centred = face.points - face.points.mean()
    step = complex(np.vdot(centred, centred) / np.vdot(centred, _POINTS))
    centre = face.points.mean() + (complex(_SIDE, _SIDE) / 2 - _POINTS.mean()) * step
    planes = square(pixels, centre, step, _SIDE).transpose(2, 0, 1)[None].astype(np.float32)
    return DESCRIBER.run(data=planes)[0].ravel()
