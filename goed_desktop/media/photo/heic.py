"""HEIC and HEIF, through libheif, which makes the container's turns itself."""

import math
import os
from typing import Any, BinaryIO

import numpy as np
import pillow_heif
from PIL import Image

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.boxes import outer_boxes
from goed_desktop.media.colour import Coded, ColourSpace
from goed_desktop.media.photo.info import unless_damaged
from goed_desktop.media.photo.opened import STAND_IN_SHARE, OpenedPhoto, Pixels

pillow_heif.options.DEPTH_IMAGES = pillow_heif.options.AUX_IMAGES = False

_TILED_FROM = 8
"""Times the side wanted. The tiles shrink by half of that, and a better filter does the rest."""


def open_heic(file: BinaryIO, short_side: int | None) -> OpenedPhoto:
    # libheif would fill in the rest without a word, and the thumbnail may be whole.
    if file.seek(0, os.SEEK_END) < 0.99 * dict(outer_boxes(file)).get(b"mdat", 0):
        raise UnreadablePhoto("cut short: part of the picture is missing")
    file.seek(0)
    image = pillow_heif.HeifImageFile(file)  # type: ignore[no-untyped-call]
    size, colours, more = image.size, _colours(image.info), image.is_animated
    exif = unless_damaged(image.getexif, Image.Exif())
    # The embedded thumbnail decodes a hundred times sooner. `draft` takes it only if its shape,
    # crop, turn and colours are the photo's.
    if short_side and image.draft(None, (math.ceil(short_side * STAND_IN_SHARE),) * 2):
        memory = math.prod(image.size) * 8
        return OpenedPhoto(
            "HEIC", size, memory, lambda: Pixels(image.copy(), exif, 1, colours), more
        )

    def load() -> Pixels:
        if short_side and _TILED_FROM * short_side <= min(size):
            from goed_desktop.media.photo.heic_tiles import shrunk_tiles

            if small := unless_damaged(lambda: shrunk_tiles(file), None):
                return Pixels(small, exif, 1, colours)
        whole = pillow_heif.open_heif(file, hdr_to_16bit=False)
        pixels = np.asarray(whole)
        if pixels.dtype != np.uint8:  # Deep greys are left deep.
            pixels = (pixels >> (whole.info["bit_depth"] - 8)).astype(np.uint8)
        return Pixels(pixels, exif, 1, colours)

    return OpenedPhoto("HEIC", size, math.prod(size) * 6, load, more)


def _colours(info: dict[Any, Any]) -> ColourSpace:
    if profile := info.get("icc_profile"):
        return bytes(profile)
    if coded := info.get("nclx_profile"):
        return Coded(coded["color_primaries"], coded["transfer_characteristics"])
    return None
