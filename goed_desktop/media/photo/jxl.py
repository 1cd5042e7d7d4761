"""JPEG XL, through libjxl, which turns the photo upright itself."""

import io
import math
import re
from typing import Any, BinaryIO

import brotli
import numpy as np
import pillow_jxl

from goed_desktop.media.boxes import outer_boxes
from goed_desktop.media.photo.common import open_common
from goed_desktop.media.photo.info import tiff_tags, unless_damaged
from goed_desktop.media.photo.opened import OpenedPhoto, Pixels

_SAMPLES = {"I;16": np.uint16, "F": np.float32, "F;16": np.float32}
_TIFF = re.compile(rb"(II\*\0|MM\0\*).*", re.DOTALL)
_ASPECTS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def open_jxl(file: BinaryIO, short_side: int | None) -> OpenedPhoto:
    data = file.read()
    size = _stated_size(data)

    def load() -> Pixels:
        is_jpeg, info, samples, profile, boxes = pillow_jxl.Decoder()(data)
        if is_jpeg:  # A repacked JPEG comes back as that file.
            return open_common(io.BytesIO(samples), "JPEG", short_side).load()
        exif = tiff_tags(io.BytesIO(unless_damaged(lambda: _exif_block(boxes), b"")))
        pixels = np.frombuffer(samples, _SAMPLES.get(info.mode, np.uint8))
        pixels = pixels.reshape(info.height, info.width, -1)
        return Pixels(pixels[..., 0] if pixels.shape[2] == 1 else pixels, exif, 1, profile or None)

    return OpenedPhoto("JXL", size, math.prod(size) * 12, load)


def _exif_block(boxes: list[Any]) -> bytes:
    for box in boxes:
        name, data = box.box_type, box.data
        if name == b"brob" and data[:4] == b"Exif":  # Compressed, as cjxl does by default.
            name, data = b"Exif", brotli.Decompressor().process(data[4:], output_buffer_limit=2**20)
        if name == b"Exif" and (found := _TIFF.search(data)):  # Writers differ on what precedes it.
            return found[0]
    return b""


def _stated_size(data: bytes) -> tuple[int, int]:
    """Read the size header here, since the binding tells nothing until it has decoded all."""
    start = _codestream_start(data) + 2
    bits = int.from_bytes(data[start : start + 9], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (take(5) + 1) if small else take((9, 13, 18, 30)[take(2)]) + 1

    small = take(1)
    height, aspect = side(), take(3)
    if not aspect:
        return side(), height
    across, down = _ASPECTS[aspect - 1]
    return height * across // down, height


def _codestream_start(data: bytes) -> int:
    if data.startswith(b"\xff\x0a"):
        return 0
    for kind, _ in outer_boxes(file := io.BytesIO(data)):
        if kind in (b"jxlc", b"jxlp"):
            return file.tell() + (4 if kind == b"jxlp" else 0)
    raise ValueError("no codestream")
