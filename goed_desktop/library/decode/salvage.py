"""A second try at files whose pixels are good, but whose metadata or last bytes are not."""

import re
import struct
import zlib

from PIL import Image

EXIF = re.compile(rb"(?:Exif\0\0|eXIf)((?:II\*\0|MM\0\*).{0,65535})", re.DOTALL)

_MOST_MISSING = 0.25
_JPEG_MARKER = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
_PNG_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")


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


STRIPPERS = {"JPEG": _bare_jpeg, "PNG": _bare_png, "AVIF": _bare_avif}
"""For each format, what rewrites a file with no metadata and a proper end."""


def is_largely_missing(jpeg: Image.Image) -> bool:
    """The decoder paints mid-grey wherever the data had run out."""
    foot = jpeg.crop((0, int(jpeg.height * (1 - _MOST_MISSING)), jpeg.width, jpeg.height))
    darkest, brightest = foot.convert("L").getextrema()
    return darkest == brightest == 128
