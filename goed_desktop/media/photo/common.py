"""The formats that Pillow reads by itself, with a second try where only metadata is damaged."""

import io
import math
import re
import struct
import zlib
from importlib import import_module
from typing import BinaryIO

from PIL import Image, ImageFile

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.colour import ADOBE_RGB, Coded, ColourSpace
from goed_desktop.media.photo.info import is_adobe_rgb, orientation_of, unless_damaged
from goed_desktop.media.photo.opened import OpenedPhoto, Pixels, check_size

# Pillow's plugin, and the bytes a pixel that it holds at its peak. Naming the plugin keeps a
# misnamed file away from all the others, such as the one that runs Ghostscript.
_PLUGINS = {
    "JPEG": ("Jpeg", 4),
    "PNG": ("Png", 4),
    "WebP": ("WebP", 16),
    "AVIF": ("Avif", 12),
    "TIFF": ("Tiff", 10),
    "GIF": ("Gif", 4),
    "BMP": ("Bmp", 4),
    "PNM": ("Ppm", 4),
    "PCX": ("Pcx", 4),
}
_CODE_POINTS = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
_EXIF = re.compile(rb"(?:Exif\0\0|eXIf)((?:II\*\0|MM\0\*).{0,65535})", re.DOTALL)
_MOST_MISSING = 0.25
_JPEG_MARKER = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
_PNG_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")


def open_common(file: BinaryIO, format: str, short_side: int | None) -> OpenedPhoto:
    try:
        image = _opened(file, format)
    except (OSError, SyntaxError, ValueError):
        image = _salvaged(file, format)
    size = image.size
    check_size(size)
    has_more_frames = unless_damaged(lambda: getattr(image, "is_animated", False), True)
    _draft(image, short_side)
    memory = math.prod(image.size) * _PLUGINS[format][1]
    if image.info.get("progressive"):  # Holds all its coefficients, whatever the scale.
        memory += math.prod(size) * 6

    def load() -> Pixels:
        try:
            image.load()
            pixels = image
        except (OSError, SyntaxError, ValueError):
            image.im = Image.new("1", (0, 0)).im  # Frees the first attempt.
            pixels = _salvaged(file, format)
            _draft(pixels, short_side)
            pixels.load()
            if format == "JPEG" and _is_largely_missing(pixels):
                raise UnreadablePhoto("cut short: much of the picture is missing") from None
        exif = unless_damaged(pixels.getexif, Image.Exif())
        return Pixels(pixels, exif, orientation_of(exif), _colours(image, exif, file))

    return OpenedPhoto(format, size, memory, load, has_more_frames)


def _opened(file: BinaryIO, format: str) -> ImageFile.ImageFile:
    name = _PLUGINS[format][0]
    reader = getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")
    file.seek(0)
    image: ImageFile.ImageFile = reader(file)
    return image


def _salvaged(file: BinaryIO, format: str) -> ImageFile.ImageFile:
    if format not in _STRIPPERS:
        raise UnreadablePhoto(f"a damaged, incomplete or unusual {format} file")
    file.seek(0)
    data = file.read()
    image = _opened(io.BytesIO(_STRIPPERS[format](data)), format)
    if found := _EXIF.search(data):  # The damage may lie elsewhere, and the turn matters.
        image.info.setdefault("exif", found[1])
    return image


def _draft(image: ImageFile.ImageFile, short_side: int | None) -> None:
    if short_side:
        image.draft(None, (short_side, short_side))
    # Fewer, longer calls into the decoder mean less waiting for other threads' Python.
    image.decodermaxblock = 1 << 20


def _colours(image: Image.Image, exif: Image.Exif, file: BinaryIO) -> ColourSpace:
    profile = image.info.get("icc_profile")
    if profile and isinstance(profile, bytes):
        return profile
    if image.format == "AVIF":  # Pillow does not pass its code points on.
        file.seek(0)
        found = _CODE_POINTS.search(file.read(4096))
        return Coded(ord(found[1]), ord(found[2])) if found else None
    return ADOBE_RGB if is_adobe_rgb(exif) else None


def _bare_jpeg(data: bytes) -> bytes:
    parts, at = [data[:2]], 2
    while found := _JPEG_MARKER.search(data, at):
        marker, at = ord(found[1]), found.start(2) + int.from_bytes(found[2])
        if marker == 0xDA:  # The pixels start.
            parts.append(data[found.start() :])
            break
        if marker < 0xE0 or marker == 0xEE:  # Tables, and Adobe's note of the colour model.
            parts.append(data[found.start() : at])
    return b"".join([*parts, b"\xff\xd9"])


def _bare_png(data: bytes) -> bytes:
    parts, at = [data[:8]], 8
    while at + 8 <= len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        if name in _PNG_PIXEL_CHUNKS:
            parts.append(data[at : at + length + 12])
        at += length + 12
    return b"".join([*parts, struct.pack(">I4sI", 0, b"IEND", zlib.crc32(b"IEND"))])


def _bare_avif(data: bytes) -> bytes:
    return re.sub(rb"(?s)(infe.{8,10})Exif", rb"\1skip", data)  # Unknown items are passed over.


_STRIPPERS = {"JPEG": _bare_jpeg, "PNG": _bare_png, "AVIF": _bare_avif}
"""For each format, what rewrites a file with no metadata and a proper end."""


def _is_largely_missing(jpeg: Image.Image) -> bool:
    """The decoder paints mid-grey wherever the data had run out."""
    foot = jpeg.crop((0, int(jpeg.height * (1 - _MOST_MISSING)), jpeg.width, jpeg.height))
    darkest, brightest = foot.convert("L").getextrema()
    return darkest == brightest == 128
