"""A face's pixels. They are cut out when wanted, so that the cache holds no picture of one."""

from contextlib import suppress

import numpy as np
from PIL import Image

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.library.cache.previews import PreviewCache
from goed_desktop.library.cache.stills import Stills
from goed_desktop.library.faces.table import Face
from goed_desktop.library.walk import is_local
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import PREVIEW_SIDE, open_preview
from goed_desktop.vision.faces.description import LARGEST_SIDE

_MARGIN = 1.45


def portrait(face: Face, side: int) -> Image.Image:
    """A square of `side` pixels around the face. Raises `UnreadablePhoto`."""
    extent = max(face.box[2] - face.box[0], face.box[3] - face.box[1])
    image = picture_of(face, round(side / (_MARGIN * extent)))
    start, end = np.multiply(face.box, image.size * 2).reshape(2, 2)
    reach = min(max(_MARGIN * max(end - start), 1), *image.size)
    left, top = ((start + end - reach) / 2).clip(0, np.subtract(image.size, reach))
    box = left, top, min(left + reach, image.width), min(top + reach, image.height)
    return image.resize((side, side), Image.Resampling.BICUBIC, box)


def picture_of(face: Face, short_side: int = LARGEST_SIDE) -> Image.Image:
    """The photo or frame: the cached preview, if that is enough or is all there is."""
    if face.time is not None:
        jpeg = Stills(face.hash).get(face.time, face.path)
    else:
        jpeg = preview.jpeg if (preview := PreviewCache().get(face.hash)) else None
    with suppress(UnreadablePhoto, OSError):
        if (not jpeg or short_side > 1.2 * PREVIEW_SIDE) and is_local(face.path):
            return decode(face.path, min(short_side, LARGEST_SIDE), face.time).image
    return open_preview(jpeg or b"")
