"""Which of its look-alikes a photo copies: previews choose the likeliest, and the files decide."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image

from goed_desktop.base.opencv import opencv
from goed_desktop.library.cache.previews import PreviewCache, StillChanging
from goed_desktop.library.copies.verdicts import LOSSLESS, Verdict
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.decode import decode
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.preview import open_preview
from goed_desktop.vision.copies.comparison import Fit, Pixels, fit

_THUMBNAIL_SIDE = 240
_ROUGH_DIFFERENCE = 5
_CLOSE_LOOKS = 8
# Larger images are halved until they fit. A lens resolves less than a screen or a scanner.
_CAMERA_PIXELS, _OTHER_PIXELS = 2_600_000, 9_000_000


class Judge:
    """Compares rows of one table of photos, from any thread."""

    def __init__(self, photos: Photos) -> None:
        self._photos, self._previews = photos, PreviewCache()
        self._thumbnail = lru_cache(300)(self._read_thumbnail)

    def verdicts(self, copy: int, originals: list[int]) -> list[Verdict]:
        """Raises `OSError` or `UnreadablePhoto` if a file is not as it was indexed."""
        nearest = sorted((*self.best_turn(copy, row), row) for row in originals)[:_CLOSE_LOOKS]
        divisor, read = self._divisor(copy, originals), lru_cache(2)(self._read)
        fits, formats = dict[int, Fit](), self._photos.format
        for roughly, turns, original in nearest:
            if roughly < math.inf and self._alike_from_afar(copy, original, turns):
                a, b = np.rot90(read(original, divisor), -turns).copy(), read(copy, divisor)
                is_exact = a.shape == b.shape and set(formats[[copy, original]]) <= LOSSLESS
                if is_exact and opencv().absdiff(a, b).max() >= divisor:  # Halving rounds.
                    continue
                if found := fit(a, b):
                    fits[original] = found
        match = next((row for row, each in fits.items() if each.is_clear_among(fits.values())), -1)
        digests = self._photos.digest
        return [Verdict(int(digests[copy]), int(digests[row]), row == match) for row in originals]

    def best_turn(self, copy: int, original: int) -> tuple[float, int]:
        """The thumbnails' least difference, and the quarter turns of the copy that give it."""
        rows = [copy, original]
        aspect, wanted = self._photos.width[rows] / self._photos.height[rows]
        turns = [n for n in range(4) if math.isclose(aspect ** (-1) ** n, wanted, rel_tol=0.05)]
        differences = (
            (_rms(self._thumbnail(copy, n), self._thumbnail(original, 0)), n) for n in turns
        )
        return min(differences, default=(math.inf, 0))

    def _alike_from_afar(self, copy: int, original: int, turns: int) -> bool:
        cv2 = opencv()
        pair = self._thumbnail(copy, turns), self._thumbnail(original, 0)
        return (
            _rms(*(cv2.resize(each, (24, 24), interpolation=cv2.INTER_AREA) for each in pair))
            < _ROUGH_DIFFERENCE
        )

    def _divisor(self, copy: int, originals: list[int]) -> int:
        """The same for all files, so that like pixels stay alike."""
        photos = self._photos
        limit = _CAMERA_PIXELS if photos.camera[[copy, *originals]].any() else _OTHER_PIXELS
        excess = int(photos.width[copy]) * int(photos.height[copy]) / limit
        return 1 << max(0, math.ceil(math.log(excess, 4)))

    def _read_thumbnail(self, row: int, turns: int) -> Pixels:
        if turns:
            return np.rot90(self._thumbnail(row, 0), turns).copy()
        preview = self._previews.get(int(self._photos.hash[row]))
        image = open_preview(preview.jpeg) if preview else Image.fromarray(self._read(row, 1))
        return np.asarray(
            image.convert("L").resize((_THUMBNAIL_SIDE,) * 2, Image.Resampling.BILINEAR)
        )

    def _read(self, row: int, divisor: int) -> Pixels:
        photos, path = self._photos, self._photos.path(row)
        if is_placeholder(path.stat()):
            raise StillChanging
        short_side = min(int(photos.width[row]), int(photos.height[row]))
        image = decode(path, max(1, short_side // divisor)).image
        if hash_of(path) != photos.hash[row]:
            raise StillChanging
        return np.asarray(image)


def _rms(first: Pixels, second: Pixels) -> float:
    return float(opencv().norm(first, second)) / math.sqrt(first.size)
