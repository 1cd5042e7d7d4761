"""What a photo is known by once its bytes have changed: the evidence that lets a mark follow it."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np
from PIL import Image

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv
from goed_desktop.library.cache.previews import Preview
from goed_desktop.vision.fingerprint import is_page

_SIDE = 128
_HEADER = struct.Struct("<qdd")
_CROPS = np.geomspace(1, 0.25, 20)
_LEAST_CORRELATION = 0.85
"""Aligned edits of a photo lie above this, and other photos of its subject below 0.75."""
_MOST_LOCAL_ERROR = 0.6
"""Another line of text, or another playing card, goes past this somewhere."""
_MOST_ERROR_ELSEWHERE = 0.008
"""Retouching leaves the rest below a tenth of this. A second exposure has twice as much."""


@dataclass(frozen=True)
class Signature:
    """A small grey thumbnail of a photo, with its fingerprint and the moment it was taken."""

    thumbnail: bytes = field(repr=False)
    fingerprint: int
    taken: float | None
    seen: float
    """When the photo was last known to be there. Only a later file can be an edit of it."""

    @classmethod
    def of(cls, preview: Preview, seen: float) -> Self:
        image, jpeg = Image.open(io.BytesIO(preview.jpeg)), io.BytesIO()
        image.draft("L", (_SIDE // 2, _SIDE // 2))
        image.thumbnail((_SIDE, _SIDE))
        image.save(jpeg, "JPEG", quality=80)
        taken = preview.info.taken
        is_moment = taken and taken % 3600  # Scans often share one made-up time, on the hour.
        return cls(jpeg.getvalue(), preview.fingerprint, taken if is_moment else None, seen)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        fingerprint, taken, seen = _HEADER.unpack_from(data)
        return cls(data[_HEADER.size :], fingerprint, taken or None, seen)

    def __bytes__(self) -> bytes:
        return _HEADER.pack(self.fingerprint, self.taken or 0, self.seen) + self.thumbnail

    def is_same_photo(self, other: Self, *, same_name: bool) -> bool:
        """Whether both are one photo, perhaps brightened, turned, mirrored or cropped.

        Retouching passes too if it leaves the rest as it was, unless something speaks for a
        look-alike: another name, another moment, or a page. The same moment proves nothing, since
        a burst's shots share a second.
        """
        other_moment = bool(self.taken and other.taken) and self.taken != other.taken
        page = bool(is_page(np.array([self.fingerprint, other.fingerprint])).any())
        return _match(self.thumbnail, other.thumbnail, other_moment or page or not same_name)


@lru_cache(maxsize=1024)
def _match(first: bytes, second: bytes, everywhere: bool) -> bool:
    try:
        one, other = (np.array(Image.open(io.BytesIO(each)), "f4") for each in (first, second))
    except OSError:
        return False
    for crops in (_CROPS[:1], _CROPS):  # Most edits keep the frame, and that is quick to try.
        for whole, part in ((one, other), (other, one)):  # A crop may be taken back.
            placements = sorted(_placements(whole, part, crops), key=lambda each: -each[0])
            if any(_agree(whole, turned, shift, everywhere) for _, turned, shift in placements[:4]):
                return True
    return False


def _placements(
    whole: Floats, part: Floats, crops: Floats
) -> Iterator[tuple[float, Floats, Floats]]:
    """For each turn and size of `part`: how well it fits, its pixels, and where it fits best."""
    cv2, coarse = opencv(), _detail(_resized(whole, 0.5))
    for turned in (np.rot90(side, turns) for side in (part, part.T) for turns in range(4)):
        for scale in min(np.divide(whole.shape, turned.shape)) * crops:
            template = _resized(turned, scale / 2)[: coarse.shape[0], : coarse.shape[1]]
            if min(template.shape) >= 6:
                fits = cv2.matchTemplate(coarse, _detail(template), cv2.TM_CCOEFF_NORMED)
                _, fit, _, (x, y) = cv2.minMaxLoc(fits)
                shift = np.array([[1, 0, 2 * x], [0, 1, 2 * y]], np.float32)
                yield fit * template.size**0.25, _resized(turned, scale), shift


def _agree(whole: Floats, part: Floats, shift: Floats, everywhere: bool) -> bool:
    """Align the two finely, which also undoes straightening, and compare their detail."""
    cv2 = opencv()
    stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-4
    try:
        _, warp = cv2.findTransformECC(
            _detail(part, 4), _detail(whole, 4), shift, cv2.MOTION_AFFINE, stop, None, 3
        )
    except cv2.error:  # It did not converge.
        return False
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    aligned = cv2.warpAffine(whole, warp, part.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    a, b = (_detail(cv2.GaussianBlur(each, (0, 0), 0.8))[2:-2, 2:-2] for each in (aligned, part))
    if (
        np.linalg.cond(warp[:, :2]) >= 1.06  # Sheared enough, any two shapes fit.
        or (a * b).sum() <= _LEAST_CORRELATION * np.linalg.norm(a) * np.linalg.norm(b)
    ):
        return False
    error, energy = (cv2.blur(each, (7, 7)) for each in ((a - b) ** 2, a * a + b * b))
    if everywhere or error.max() <= _MOST_LOCAL_ERROR:
        return bool(error.max() <= _MOST_LOCAL_ERROR)
    # Brightening wipes out the detail in what was light already.
    is_burnt = (np.maximum(aligned, part) > 248) & (np.minimum(aligned, part) > 160)
    is_intact = cv2.dilate(is_burnt.astype(np.uint8), np.ones((7, 7)))[2:-2, 2:-2] == 0
    detailed = is_intact & (energy > 0.5)
    return bool(
        detailed.any()
        and (
            error[is_intact].max() <= _MOST_LOCAL_ERROR
            or np.median(error[detailed] / energy[detailed]) < _MOST_ERROR_ELSEWHERE
        )
    )


def _resized(image: Floats, scale: float) -> Floats:
    size = [max(1, round(side * scale)) for side in image.shape[::-1]]
    resized: Floats = opencv().resize(image, size, interpolation=opencv().INTER_AREA)
    return resized


def _detail(image: Floats, reach: int = 2) -> Floats:
    """Local contrast normalisation, after which brightness and tone curves hardly matter."""
    blur = opencv().GaussianBlur
    detail: Floats = image - blur(image, (0, 0), reach)
    detail /= np.sqrt(blur(detail * detail, (0, 0), 2 * reach) + 9)
    return detail
