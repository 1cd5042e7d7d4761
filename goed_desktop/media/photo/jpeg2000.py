"""JPEG 2000, through Pillow, decoding no finer a resolution than is wanted."""

import io
import math
import re
from typing import BinaryIO

from PIL import Image
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from goed_desktop.media.photo.info import orientation_of, tiff_tags
from goed_desktop.media.photo.opened import OpenedPhoto, Pixels

_HEAD_BYTES = 1 << 20
# Pillow passes on none of these three.
_PROFILE = re.compile(rb"(....)colr[\x02\x03]..", re.DOTALL)
_EXIF = re.compile(rb"JpgTiffExif->JP2(?:Exif\0\0)?(.{8,65535})", re.DOTALL)
_HALVINGS = re.compile(rb"\xff\x4f\xff\x51.{38,}?\xff\x52\0.{6}(.)", re.DOTALL)


def open_jpeg2000(file: BinaryIO, short_side: int | None) -> OpenedPhoto:
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    image = Jpeg2KImageFile(file)
    size = image.size
    image.reduce = halvings = _halvings(head, size, short_side) if short_side else 0

    def load() -> Pixels:
        image.load()
        found = _EXIF.search(head)
        exif = tiff_tags(io.BytesIO(found[1])) if found else Image.Exif()
        # A copy, since `reduce` is a number on this class and a method on the rest.
        return Pixels(image.copy(), exif, orientation_of(exif), _profile(head))

    return OpenedPhoto("JP2", size, math.prod(size) * 24 // 4**halvings, load)


def _halvings(head: bytes, size: tuple[int, int], short_side: int) -> int:
    """The most that the file offers and that leave enough pixels."""
    offered = ord(found[1]) if (found := _HALVINGS.search(head)) else 0
    for count in range(offered, 0, -1):
        scale = 1 << count
        # The decoder rounds a side up and Pillow to the nearest, and it fails where they differ.
        is_agreed = all(-side % scale <= scale // 2 for side in size)
        if is_agreed and min(size) >= short_side * scale:
            return count
    return 0


def _profile(head: bytes) -> bytes | None:
    found = _PROFILE.search(head, 0, 4096)
    return head[found.end() : found.start() + int.from_bytes(found[1])] if found else None
