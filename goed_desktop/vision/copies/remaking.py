"""Making one picture from another as a program would have: resized, and compressed as it was."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv
from goed_desktop.vision.copies.comparison import rms

_HOW = Image.Resampling
_WINDOW, _BLOCK = 320, 16

_Box = tuple[int, int, int, int]
_Resizer = Callable[[_Box], Image.Image]


@dataclass(frozen=True)
class Saved:
    """A file's picture, and how it was compressed."""

    image: Image.Image
    jpeg: dict[str, Any] | None = None
    """The options that make Pillow compress as this JPEG was."""
    is_lossless: bool = False
    turns: int = 0
    """The quarter turns, anticlockwise, that lay the picture as the file stores it."""

    @property
    def is_repeatable(self) -> bool:
        return bool(self.jpeg or self.is_lossless)

    def again(self, image: Image.Image) -> Image.Image:
        if not self.jpeg:
            return image
        image.save(data := io.BytesIO(), "JPEG", **self.jpeg)
        return Image.open(data).convert("RGB")


class Remake(NamedTuple):
    """One part of a picture three times."""

    resized: Image.Image
    saved: Image.Image
    """The resized source, compressed."""
    found: Image.Image
    """What the file holds."""

    @property
    def miss(self) -> float:
        return distance(self.saved, self.found)


class Remaker:
    """Makes `target` from `source`, by the usual way of resizing that comes closest."""

    def __init__(self, source: Saved, target: Saved) -> None:
        start, self._found = (_turned(each.image, target.turns) for each in (source, target))
        self._target, window = target, _busiest(self._found)
        tried = ((self._remake(way, window), way) for way in _resizers(start, self._found.size))
        self.sample, self._way = min(tried, key=lambda each: each[0].miss)

    def whole(self) -> Remake:
        if self.sample.found.size == self._found.size:
            return self.sample
        return self._remake(self._way, (0, 0, *self._found.size))

    def usual_noise(self) -> float:
        """What compression does to the sample when it has not met these blocks before."""
        pixels = np.pad(np.asarray(self.sample.resized), ((3, 0), (3, 0), (0, 0)), "symmetric")
        shifted = Image.fromarray(pixels)
        return distance(shifted, self._target.again(shifted))

    def _remake(self, way: _Resizer, box: _Box) -> Remake:
        return Remake(resized := way(box), self._target.again(resized), self._found.crop(box))


def distance(first: Image.Image, second: Image.Image) -> float:
    return rms(grey(first) - grey(second))


def grey(image: Image.Image) -> Floats:
    return np.asarray(image.convert("L"), np.float32)


def _turned(image: Image.Image, turns: int) -> Image.Image:
    return image.rotate(90 * turns, expand=True) if turns % 4 else image


def _busiest(image: Image.Image) -> _Box:
    """Of nine windows that start where a JPEG's blocks do, the one with the most contrast."""
    starts = (
        {max(0, side - _WINDOW) * n // 2 // _BLOCK * _BLOCK for n in range(3)}
        for side in image.size
    )
    boxes = [
        (x, y, min(x + _WINDOW, image.width), min(y + _WINDOW, image.height))
        for x, y in product(*starts)
    ]
    return max(boxes, key=lambda box: float(np.abs(np.diff(grey(image.crop(box)))).sum()))


def _resizers(source: Image.Image, size: tuple[int, int]) -> Iterator[_Resizer]:
    if source.size == size:
        yield source.crop
        return

    def by_pillow(how: Image.Resampling, box: _Box) -> Image.Image:
        left, top, right, bottom = np.multiply(box, source.size * 2) / (size * 2)
        return source.resize((box[2] - box[0], box[3] - box[1]), how, (left, top, right, bottom))

    for how in (_HOW.LANCZOS, _HOW.BICUBIC, _HOW.BILINEAR, _HOW.BOX, _HOW.NEAREST):
        yield partial(by_pillow, how)
    cv2, pixels = opencv(), np.asarray(source)

    def by_opencv(how: int, box: _Box) -> Image.Image:
        resized = cv2.resize(pixels, size, interpolation=how)
        return Image.fromarray(resized[box[1] : box[3], box[0] : box[2]])

    for flag in (cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC):
        yield partial(by_opencv, flag)
