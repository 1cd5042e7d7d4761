"""Finds the EXIF, IPTC and XMP blocks of any photo format, through Exiv2, without decoding it."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from goed_desktop.media.boxes import jxl_metadata
from goed_desktop.media.formats import HEAD_BYTES, format_of
from goed_desktop.media.metadata.fields import WINDOWS_1252

_JPEG_HEAD = 128 << 10
_TIFF_ENDS = 2 << 20
_MOST = 32 << 20
_ONE_AT_A_TIME = threading.Lock()  # Exiv2's XMP toolkit has global state.


@dataclass
class Blocks:
    """A file's metadata. Tags go by Exiv2's keys, and repeat only in IPTC."""

    tags: dict[str, list[str]] = field(default_factory=dict)
    xmp: bytes = b""
    is_whole: bool = True


def read_blocks(path: Path, exif_keys: Iterable[str] = ()) -> Blocks:
    """All that precedes any damage. Raises `OSError` if the disk fails.

    Exiv2 is given bytes: it cannot open every name on Windows, and it maps files into memory,
    which crashes a program when the drive is unplugged.
    """
    with path.open("rb", buffering=0) as file:
        head = file.read(_JPEG_HEAD)
        format = format_of(head[:HEAD_BYTES])
        if format is None:
            return Blocks()
        if format == "JXL":  # Exiv2's wheels are built without Brotli.
            exif, xmp = jxl_metadata(file)
            return Blocks(_parse(exif, exif_keys).tags, xmp)
        if len(head) < _JPEG_HEAD:
            return _parse(head, exif_keys)
        if format != "JPEG":
            return _parse(
                _ends(file, _TIFF_ENDS if format in ("TIFF", "RAW") else _MOST), exif_keys
            )
        blocks = _parse(head, exif_keys)
        return blocks if blocks.is_whole else _parse(head + file.read(_MOST), exif_keys)


def _ends(file: BinaryIO, length: int) -> memoryview:
    """The file with zeros, which take no memory, in place of the pixels in its middle."""
    size = file.seek(0, os.SEEK_END)
    data = np.zeros(size, np.uint8).data
    for start in (0, max(length, size - length)):
        file.seek(start)
        file.readinto(data[start : start + length])  # type: ignore[attr-defined]
    return data


def _parse(data: bytes | memoryview, exif_keys: Iterable[str]) -> Blocks:
    import exiv2  # type: ignore[import-untyped]

    tags: defaultdict[str, list[str]] = defaultdict(list)
    blocks = Blocks(tags, is_whole=False)
    # C++ exceptions arrive as several kinds of Python's.
    with _ONE_AT_A_TIME, suppress(Exception):
        exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
        image = exiv2.ImageFactory.open(data)
        with suppress(Exception):
            image.readMetadata()
            blocks.is_whole = True
        exif = image.exifData()
        for key in exif_keys if len(exif) else ():
            if key in exif:
                tags[key].append(_text(exif[key]))
        for datum in image.iptcData():
            tags[datum.key()].append(_text(datum))
        # Where a format's reader keeps the packet, take that rather than a rewritten one.
        image.writeXmpFromPacket(True)
        if not (packet := image.xmpPacket()) and len(image.xmpData()):
            image.writeXmpFromPacket(False)
            packet = image.xmpPacket()
        blocks.xmp = packet.translate(WINDOWS_1252).rstrip("\0").encode()
    return blocks


def _text(datum: Any) -> str:
    text: str = datum.toString()
    return text.translate(WINDOWS_1252)
