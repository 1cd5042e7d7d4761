"""Which of its look-alikes a photo copies: previews choose the likeliest, and the files decide."""

import math
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache

import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile, get_sampling

from goed_desktop.base.opencv import opencv
from goed_desktop.library.cache.previews import PreviewCache, StillChanging
from goed_desktop.library.copies.verdicts import LOSSLESS, Verdict
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.decode import decode
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.photo.info import orientation_of, unless_damaged
from goed_desktop.media.preview import open_preview
from goed_desktop.vision.copies.comparison import Fit, Pixels, fit
from goed_desktop.vision.copies.lineage import Lineage, lineage
from goed_desktop.vision.copies.remaking import Saved

_THUMBNAIL_SIDE = 240
_ROUGH_DIFFERENCE = 5
_CLOSE_LOOKS = 8
# Larger images are halved until they fit. A lens resolves less than a screen or a scanner.
_CAMERA_PIXELS, _OTHER_PIXELS = 2_600_000, 9_000_000
_MOST_PIXELS = 110_000_000
_ONE_AT_A_TIME = threading.Lock()  # Two whole photos and their differences take much memory.
_STORED_TURNS = {3: 2, 6: 1, 8: 3}  # By EXIF's orientation.

_Reader = Callable[[int, int], Pixels]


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
        lineages = dict.fromkeys(originals, Lineage.UNRELATED)
        if match >= 0:
            turns = next(turns for _, turns, row in nearest if row == match)
            lineages[match] = self._lineage(copy, match, turns, read)
        return [Verdict(int(digests[copy]), int(digests[n]), each) for n, each in lineages.items()]

    def best_turn(self, copy: int, original: int) -> tuple[float, int]:
        """The thumbnails' least difference, and the quarter turns of the copy that give it."""
        rows = [copy, original]
        aspect, wanted = self._photos.width[rows] / self._photos.height[rows]
        turns = [n for n in range(4) if math.isclose(aspect ** (-1) ** n, wanted, rel_tol=0.05)]
        differences = (
            (_rms(self._thumbnail(copy, n), self._thumbnail(original, 0)), n) for n in turns
        )
        return min(differences, default=(math.inf, 0))

    def _lineage(self, copy: int, original: int, turns: int, read: _Reader) -> Lineage:
        """At full size, where a slight edit still shows."""
        photos = self._photos
        if int(photos.width[original]) * int(photos.height[original]) > _MOST_PIXELS:
            return Lineage.PERHAPS_EDITED
        with _ONE_AT_A_TIME if photos.width[copy] > 3000 else nullcontext():
            return lineage(
                self._saved(original, read(original, 1), -turns),
                self._saved(copy, read(copy, 1), 0),
            )

    def _saved(self, row: int, pixels: Pixels, turns: int) -> Saved:
        image = Image.fromarray(np.rot90(pixels, turns))
        path, format = self._photos.path(row), self._photos.format[row]
        if format != b"JPEG":
            return Saved(image, is_lossless=format in LOSSLESS)

        def described() -> Saved:
            with JpegImageFile(path) as jpeg:
                options = {"qtables": jpeg.quantization, "subsampling": get_sampling(jpeg)}
                stored = _STORED_TURNS.get(orientation_of(jpeg.getexif()), 0)
            return Saved(image, options, turns=stored - turns)

        return unless_damaged(described, Saved(image))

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
