"""Photoshop's PSD and PSB, by the flattened picture that follows the layers.

Pillow's own reader knows only 8 bits, and takes a saved selection for transparency.
"""

import io
import math
import os
import struct
from typing import BinaryIO

import numpy as np
from PIL import Image

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.photo.info import tiff_tags
from goed_desktop.media.photo.opened import OpenedPhoto, Pixels

# By Photoshop's number. A duotone is stored as its greys.
_MODES = {0: "1", 1: "L", 2: "P", 3: "RGB", 4: "CMYK", 7: "L", 8: "L", 9: "LAB"}
_PROFILE, _VERSION_INFO, _EXIF = 1039, 1057, 1058
_RAW, _PACKBITS = 0, 1


def open_psd(file: BinaryIO) -> OpenedPhoto:
    version, channels, height, width, depth, number = struct.unpack(">4xH6xHIIHH", file.read(26))
    mode, size = _MODES[number], (width, height)
    palette, resources = _section(file), _resources(_section(file))
    if resources.get(_VERSION_INFO, b"")[4:5] == b"\0":
        raise UnreadablePhoto("saved without Photoshop's “Maximize Compatibility”")
    layers = int.from_bytes(file.read(4 * version))  # PSB, version 2, doubles its lengths.
    file.seek(layers, os.SEEK_CUR)

    def load() -> Pixels:
        row_bytes = -(-width * depth // 8)
        lengths = [row_bytes * height] * channels
        compression = int.from_bytes(file.read(2))
        if compression == _PACKBITS:
            rows = np.frombuffer(file.read(2 * version * channels * height), f">u{2 * version}")
            lengths = rows.reshape(channels, height).sum(axis=1).tolist()
        decoder = {_RAW: "raw", _PACKBITS: "packbits"}[compression]
        bands = [
            _band(Image.frombytes("L", (row_bytes, height), file.read(n), decoder, "L"), depth)
            for n in lengths[: Image.getmodebands(mode)]
        ]
        if mode == "CMYK":  # Stored as the lack of ink.
            bands = [band.point(lambda level: 255 - level) for band in bands]
        image = Image.merge(mode, bands) if len(bands) > 1 else bands[0].crop((0, 0, *size))
        if mode == "P":
            image.putpalette(np.frombuffer(palette, np.uint8).reshape(3, 256).T.tobytes())
        exif = tiff_tags(io.BytesIO(resources.get(_EXIF, b"")))
        return Pixels(image, exif, 1, None if depth == 32 else resources.get(_PROFILE))

    has_layers = layers > 16  # An empty section still holds a few lengths.
    return OpenedPhoto("PSD", size, math.prod(size) * (8 + depth // 2), load, has_layers)


def _band(stored: Image.Image, depth: int) -> Image.Image:
    """A channel's rows of bytes as 8-bit levels."""
    rows = np.asarray(stored)
    if depth == 1:
        return Image.fromarray(np.unpackbits(~rows, axis=1) * np.uint8(255))
    if depth == 32:  # Linear light.
        light = np.nan_to_num(rows.view(">f4")).clip(0, 1)
        return Image.fromarray(np.rint(255 * light ** (1 / 2.2)).astype(np.uint8))
    return Image.fromarray(rows[:, :: depth // 8])


def _section(file: BinaryIO) -> bytes:
    return file.read(int.from_bytes(file.read(4)))


def _resources(data: bytes) -> dict[int, bytes]:
    found, at = {}, 0
    while at + 12 <= len(data):
        number, name_length = struct.unpack_from(">4xHB", data, at)
        start = at + 12 + name_length // 2 * 2  # Names and contents are padded to even lengths.
        length = int.from_bytes(data[start - 4 : start])
        found[number], at = data[start : start + length], start + length + length % 2
    return found
