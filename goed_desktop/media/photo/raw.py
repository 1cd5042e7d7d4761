"""Camera RAW, through LibRaw: the camera's own preview, or failing that a plain development."""

import io
import math
from dataclasses import replace
from typing import Any, BinaryIO

import rawpy
from PIL import Image

from goed_desktop.media.photo.common import open_common
from goed_desktop.media.photo.info import tiff_tags, unless_damaged
from goed_desktop.media.photo.opened import STAND_IN_SHARE, OpenedPhoto, Pixels, size_of

_ORIENTATION_OF_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)
_ENOUGH_TO_VIEW = 720
"""A preview with this short side beats a development, however large a picture is wanted."""


def open_raw(file: BinaryIO, short_side: int | None) -> OpenedPhoto:
    """Raises ValueError for a file that LibRaw does not know."""
    tags = tiff_tags(file)
    file.seek(0)
    try:
        raw = rawpy.imread(file)
    except rawpy.LibRawError as error:
        raise ValueError(error) from error
    size = raw.sizes.width, raw.sizes.height
    preview = unless_damaged(lambda: _preview(raw, short_side), None)
    wanted = min(STAND_IN_SHARE * (short_side or math.inf), _ENOUGH_TO_VIEW, min(size) / 3)
    usable = preview is not None and min(preview.size) >= wanted

    def load() -> Pixels:
        with raw:
            pixels = _turned(preview, raw) if preview else None
            if pixels is None:
                pixels = _developed(raw, short_side)
            elif not usable:
                exif = pixels.exif
                pixels = unless_damaged(
                    lambda: replace(_developed(raw, short_side), exif=exif), pixels
                )
        return replace(pixels, exif=tags or pixels.exif)

    return OpenedPhoto(
        "RAW", size, preview.memory if preview and usable else math.prod(size) * 14, load
    )


def _preview(raw: Any, short_side: int | None) -> OpenedPhoto:
    thumb = raw.extract_thumb()
    if thumb.format == rawpy.ThumbFormat.JPEG:
        return open_common(io.BytesIO(thumb.data), "JPEG", short_side)
    pixels = Pixels(thumb.data, Image.Exif(), 1, None)
    return OpenedPhoto("RAW", size_of(thumb.data), thumb.data.nbytes, lambda: pixels)


def _turned(preview: OpenedPhoto, raw: Any) -> Pixels | None:
    """Most previews lie as the sensor does, but some converters store them upright."""
    pixels = unless_damaged(preview.load, None)
    like_sensor = (preview.size[0] >= preview.size[1]) == (raw.sizes.width >= raw.sizes.height)
    turn = _ORIENTATION_OF_FLIP[raw.sizes.flip & 7] if like_sensor else 1
    return pixels and replace(pixels, orientation=turn)


def _developed(raw: Any, short_side: int | None) -> Pixels:
    half = short_side is not None and 2 * short_side <= min(raw.sizes.width, raw.sizes.height)
    pixels = raw.postprocess(half_size=half, use_camera_wb=True)
    return Pixels(pixels[..., 0] if pixels.shape[2] == 1 else pixels, Image.Exif(), 1, None)
