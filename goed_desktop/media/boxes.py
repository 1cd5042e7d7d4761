"""The boxes of an ISO media file: an MP4, a MOV, a HEIC or a JPEG XL."""

import math
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import brotli

_MOST_BOXES = 100_000
_MOST_METADATA = 4 << 20
_TIFF = re.compile(rb"(II\*\0|MM\0\*).*", re.DOTALL)


def outer_boxes(
    file: BinaryIO, start: int = 0, stop: float = math.inf
) -> Iterator[tuple[bytes, int]]:
    """The kind and the end of each outermost box in a range, with the file at its contents."""
    end = start
    with suppress(struct.error, OverflowError):  # The file's end, or a size past any.
        for _ in range(_MOST_BOXES):
            if end >= stop or file.seek(end) < 0:
                return
            size, kind = struct.unpack(">I4s", file.read(8))
            if size == 1:
                [size] = struct.unpack(">Q", file.read(8))
            yield kind, (end := end + size)
            if size < 8:
                return


def jxl_metadata(file: BinaryIO) -> tuple[bytes, bytes]:
    """A JPEG XL file's EXIF, laid out as TIFF, and its XMP. Either is empty if it has none."""
    found: dict[bytes, bytes] = {}
    for kind, end in outer_boxes(file):
        is_compressed = kind == b"brob"  # As cjxl does by default.
        name = file.read(4) if is_compressed else kind
        if name in (b"Exif", b"xml ") and name not in found:
            left = end - file.tell()  # A last box need not state its size.
            data = file.read(left if 0 <= left < _MOST_METADATA else _MOST_METADATA)
            with suppress(brotli.error):
                found[name] = _decompressed(data) if is_compressed else data
    exif = _TIFF.search(found.get(b"Exif", b""))  # Writers differ on what precedes it.
    return exif[0] if exif else b"", found.get(b"xml ", b"")


def _decompressed(data: bytes) -> bytes:
    return bytes(brotli.Decompressor().process(data, output_buffer_limit=_MOST_METADATA))
