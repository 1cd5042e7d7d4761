"""Making photo files of every format, and comparing pictures."""

import io
import struct

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401  Registers its encoder.
from PIL import Image

from tests.pictures import NO_POOL

pillow_heif.register_heif_opener()

FORMATS = ["JPEG", "PNG", "WebP", "HEIC", "AVIF", "JXL", "TIFF", "GIF", "BMP"]


def quarters(size=(96, 64)):
    """Four colours, so that each of the eight turns looks different."""
    colours = [[(220, 40, 40), (40, 200, 60)], [(40, 60, 220), (240, 230, 200)]]
    return Image.fromarray(np.array(colours, np.uint8)).resize(size, Image.Resampling.NEAREST)


def encoded(image, format, **options):
    out = io.BytesIO()
    if format != "TIFF":
        options["quality"] = 95
    if format == "HEIC":
        format, options["enc_params"] = "HEIF", {"preset": "ultrafast"} | NO_POOL
    image.save(out, format, **options)
    return out.getvalue()


def tagged(main, exif=None, gps=None):
    tags = Image.Exif()
    tags.update(main)
    tags.update({key: value for key, value in ((0x8769, exif), (0x8825, gps)) if value})
    return tags.tobytes()


def gap(image, other):
    """The mean difference in levels, at the first one's size."""
    return np.abs(np.asarray(image, float) - np.asarray(other.resize(image.size))).mean()


def dng(size, preview, orientation):
    """A RAW file whose sensor is bright on the left and dark on the right."""
    width, height = size
    sensor = np.full((height, width), 2000, "<u2")
    sensor[:, : width // 2] = 40_000
    data = bytearray(b"II*\0\0\0\0\0")

    def add(content):
        data.extend(content + bytes(len(content) % 2))
        return len(data) - len(content) - len(content) % 2

    def directory(tags):
        entries = b""
        for tag, value in sorted(tags.items()):
            if isinstance(value, int):
                kind, count, value = 4, 1, struct.pack("<I", value)
            elif isinstance(value, tuple):
                kind, count, value = 3, len(value), struct.pack(f"<{len(value)}H", *value)
            elif isinstance(value, str):
                kind, count, value = 2, len(value) + 1, value.encode() + b"\0"
            else:
                kind, count = 1, len(value)
            stored = value if len(value) <= 4 else struct.pack("<I", add(value))
            entries += struct.pack("<HHI4s", tag, kind, count, stored)
        return add(struct.pack("<H", len(tags)) + entries + bytes(4))

    def strip(size, content):
        return {256: size[0], 257: size[1], 273: add(content), 278: size[1], 279: len(content)}

    main = {**strip(size, sensor.tobytes()), 254: 0, 258: (16,), 259: (1,), 262: (32803,)}
    main |= {277: (1,), 33421: (2, 2), 33422: bytes([0, 1, 1, 2])}
    if preview:
        main = {330: directory(main), **strip(preview.size, encoded(preview, "JPEG"))}
        main |= {254: 1, 258: (8, 8, 8), 259: (7,), 262: (6,), 277: (3,)}
    main |= {271: "Test", 272: "Sensor", 274: (orientation,), 50706: bytes([1, 4, 0, 0])}
    data[4:8] = struct.pack("<I", directory(main))
    return bytes(data)
