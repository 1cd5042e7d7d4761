"""JPEG XL, through libjxl, which turns the photo upright itself."""

import io
import math
from typing import BinaryIO

import numpy as np
import pillow_jxl

from goed_desktop.media.boxes import jxl_metadata, outer_boxes
from goed_desktop.media.photo.common import open_common
from goed_desktop.media.photo.info import tiff_tags
from goed_desktop.media.photo.opened import OpenedPhoto, Pixels

_SAMPLES = {"I;16": np.uint16, "F": np.float32, "F;16": np.float32}
_ASPECTS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def open_jxl(file: BinaryIO, short_side: int | None) -> OpenedPhoto:
    data = file.read()
    size = _stated_size(data)

    def load() -> Pixels:
        is_jpeg, info, samples, profile, _ = pillow_jxl.Decoder()(data)
        if is_jpeg:  # A repacked JPEG comes back as that file.
            return open_common(io.BytesIO(samples), "JPEG", short_side).load()
        exif = tiff_tags(io.BytesIO(jxl_metadata(io.BytesIO(data))[0]))
        pixels = np.frombuffer(samples, _SAMPLES.get(info.mode, np.uint8))
        pixels = pixels.reshape(info.height, info.width, -1)
        return Pixels(pixels[..., 0] if pixels.shape[2] == 1 else pixels, exif, 1, profile or None)

    return OpenedPhoto("JXL", size, math.prod(size) * 12, load)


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
