"""YuNet (Wu, Peng and Yu, 2023): a quick look at the whole picture, then a close one at each find.

It sees faces of about 10 to 300 pixels. At the small end it is unsure and its five points are
rough, so each candidate is enlarged, set upright and detected again, which takes under 1 ms.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats, Ints
from goed_desktop.base.opencv import opencv
from goed_desktop.vision.faces.networks import DETECTOR
from goed_desktop.vision.faces.pictures import Pixels, overlaps, shrunk, square

_LEAST_SCORE = 0.75
_FAINT_SCORE = 0.85
"""For a small face that the first look doubted: enlarged, many a blob passes for one."""
_LEAST_SIDE = 14
MOST_FACES = 200
_PIXELS = 1024 * 768
"""A quarter of a 12-megapixel photo's width, at which a face of 40 pixels has 10."""
_CLOSE_UP_SIDE = 160
_CANDIDATE_SCORE = 0.3
_STRIDES = (8, 16, 32)
_WINDOW, _FACE = 128, 86
"""The close look's side, and the longer side of the face in it."""
_SHEET, _CELL, _CELL_FACE = 7, 64, 52
"""Hints are enlarged side by side, so many across, and looked at in one run."""
_HINT_SHARE = 0.8
"""A hint overstates the side of the smallest faces, which would be enlarged too little."""


class Detection(NamedTuple):
    """A face, in a picture's pixels. Points are complex: across + down · i."""

    score: float
    centre: complex
    size: complex
    points: NDArray[Any]
    """The eyes, the nose and the corners of the mouth."""

    @classmethod
    def upright(cls, centre: complex, size: complex) -> "Detection":
        usual = np.array([-0.2 - 0.1j, 0.2 - 0.1j, 0.1j, -0.17 + 0.25j, 0.17 + 0.25j])
        return cls(0, centre, size, centre + usual * max(size.real, 0.75 * size.imag))

    @property
    def side(self) -> float:
        return max(self.size.real, self.size.imag)

    @property
    def box(self) -> Floats:
        return np.array([self.centre - self.size / 2, self.centre + self.size / 2]).view(float)

    def moved(self, step: complex, shift: complex = 0) -> "Detection":
        centre, points = self.centre * step + shift, self.points * step + shift
        return Detection(self.score, centre, self.size * abs(step), points)


def detect(pixels: Pixels) -> list[Detection]:
    """The faces in an RGB picture, the surest first."""
    scale = (_PIXELS / pixels[..., 0].size) ** 0.5
    view = shrunk(pixels, min(scale, 0.5) if scale < 0.66 else scale)  # Halving is quickest.
    small = shrunk(view, max(_CLOSE_UP_SIDE / min(view.shape[:2]), 0.1))
    step, long_step = (max(pixels.shape[:2]) / max(each.shape[:2]) for each in (view, small))
    look = _Look(view)
    candidates = [each.moved(step) for each in look.faces()]
    candidates += [each.moved(long_step) for each in _Look(small).faces()]
    sure = np.array([each.box / step for each in candidates if each.score >= _LEAST_SCORE])
    faces = []
    for rough in _distinct(candidates + _screened(pixels, look.hints(sure, step))):
        face = look_closely(pixels, rough) or rough
        if face.score < _LEAST_SCORE <= rough.score:
            face = rough
        is_plain = rough.score >= _LEAST_SCORE or face.side >= _CELL_FACE
        if face.side >= _LEAST_SIDE and face.score >= (_LEAST_SCORE if is_plain else _FAINT_SCORE):
            faces.append(face)
    return _distinct(faces)


def look_closely(pixels: Pixels, rough: Detection) -> Detection | None:
    """The face that is about there."""
    down = rough.points[3:].mean() - rough.points[:2].mean()
    tilt, middle = np.angle(down / 1j), complex(_WINDOW, _WINDOW) / 2
    step = complex(np.exp(1j * tilt * (abs(tilt) > 0.45)) * rough.side / _FACE)
    for each in _Look(square(pixels, rough.centre, step, _WINDOW)).faces(most=3):
        if abs(each.centre - middle) < _FACE / 2.5 and each.side > _FACE / 3:
            return each.moved(step, rough.centre - middle * step)
    return None


class _Look:
    """One run of the network."""

    def __init__(self, pixels: Pixels) -> None:
        height, self._width = (-(-side // 32) * 32 for side in pixels.shape[:2])
        planes = np.zeros((1, 3, height, self._width), np.float32)
        for plane, colour in zip(planes[0, ::-1], opencv().split(pixels), strict=True):  # To BGR.
            plane[: len(pixels), : pixels.shape[1]] = colour
        self._outputs = [each[0] for each in DETECTOR.run(input=planes)]

    def faces(self, most: int = MOST_FACES) -> list[Detection]:
        found = []
        for level, stride in enumerate(_STRIDES):
            kinds, objects, boxes, points = self._outputs[level:12:3]
            scores = np.sqrt(kinds * objects).ravel()
            for cell in self._peaks(scores, stride, _CANDIDATE_SCORE)[:most]:
                five = points[cell].view(np.complex64)
                corner = complex(*divmod(cell, self._width // stride)[::-1])
                centre, size = complex(*boxes[cell, :2]), complex(*np.exp(boxes[cell, 2:]))
                face = Detection(float(scores[cell]), centre, size, five)
                found.append(face.moved(stride, corner * stride))
        return sorted(found, key=lambda each: -each.score)

    def hints(self, known: Floats, step: float) -> Iterator[tuple[complex, float]]:
        """The centres and sides, times `step`, of where small faces may be outside these boxes.

        They go by a face's own pixels alone, and the likeliest comes first.
        """
        objects, boxes = self._outputs[12:]
        cells = self._peaks(objects.ravel(), 8, 1e-6)[: 2 * MOST_FACES]
        centres = 8 * (boxes[cells, :2] + np.transpose(np.divmod(cells, self._width // 8)[::-1]))
        is_new = ~(overlaps(np.c_[centres, centres + 1], known) > 0).any(axis=1)
        sides = _HINT_SHARE * 8 * step * np.exp(boxes[cells, 2:].max(axis=1))
        return zip((step * centres[is_new] @ [1, 1j]).tolist(), sides[is_new].tolist(), strict=True)

    def _peaks(self, scores: Floats, stride: int, least: float) -> Ints:
        around = opencv().dilate(scores.reshape(-1, self._width // stride), None).ravel()
        cells = np.flatnonzero(scores >= np.maximum(around, least))
        return cells[np.argsort(-scores[cells])]


def _screened(pixels: Pixels, hints: Iterator[tuple[complex, float]]) -> list[Detection]:
    """The hints that hold a face, a sheet at a time for as long as sheets have some."""
    found: list[Detection] = []
    while lot := list(islice(hints, _SHEET**2)):
        sheet = np.zeros((_CELL * -(-len(lot) // _SHEET), _CELL * _SHEET, 3), np.uint8)
        for number, (centre, side) in enumerate(lot):
            top, left = (_CELL * each for each in divmod(number, _SHEET))
            cut = square(pixels, centre, side / _CELL_FACE, _CELL)
            sheet[top : top + _CELL, left : left + _CELL] = cut
        before = len(found)
        for face in _Look(sheet).faces():
            left, top = (int(each // _CELL) for each in (face.centre.real, face.centre.imag))
            if 0 <= (number := top * _SHEET + left) < len(lot) and face.side < 1.5 * _CELL:
                zoom, middle = lot[number][1] / _CELL_FACE, complex(left + 0.5, top + 0.5) * _CELL
                found.append(face.moved(zoom, lot[number][0] - middle * zoom))
        if all(face.score < _LEAST_SCORE for face in found[before:]):
            break
    return [each._replace(score=each.score / 2) for each in found]  # Less sure than any seen whole.


def _distinct(found: list[Detection]) -> list[Detection]:
    """Non-maximum suppression."""
    found = sorted(found, key=lambda each: -each.score)
    boxes, is_left = np.array([each.box for each in found]), np.ones(len(found), bool)
    kept: list[Detection] = []
    while is_left.any() and len(kept) < MOST_FACES:
        best = int(is_left.argmax())
        kept.append(found[best])
        is_left &= overlaps(boxes[best], boxes)[0] < 0.6
        is_left[best] = False
    return kept
