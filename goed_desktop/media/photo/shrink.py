"""From stored pixels of any depth to a small, opaque, 8-bit image."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from goed_desktop.media.photo.opened import size_of

BACKGROUND = (204, 204, 204)
"""Shows through transparency: a grey on which both white and black drawings can be seen."""

_BAND_PIXELS = 2_000_000


def shrunk(data: Image.Image | NDArray[Any], short_side: int | None) -> Image.Image:
    """Work a band of rows at a time, so that a huge photo is never held twice."""
    width, height = size_of(data)
    scale = min(1, short_side / min(width, height)) if short_side else 1
    # Averaging boxes is quick but aliases, so the last halving is left to a better filter.
    box = max(1, int(1 / scale / 2))
    if box == 1 and isinstance(data, Image.Image) and _is_plain(data):
        image = data
    else:
        white = _white(data)
        rows = box * max(1, _BAND_PIXELS // (width * box))
        for top in range(0, height, rows):
            band = _plain(_band(data, top, min(top + rows, height)), white).reduce(box)
            if top == 0:
                image = Image.new(band.mode, (band.width, -(-height // box)))
            image.paste(band, (0, top // box))
    if scale == 1:
        return image
    size = round(width * scale), round(height * scale)
    return image.resize(size, Image.Resampling.BICUBIC, (0, 0, width / box, height / box))


def _band(data: Image.Image | NDArray[Any], top: int, bottom: int) -> Image.Image:
    if isinstance(data, np.ndarray):
        return Image.fromarray(data[top:bottom])
    return data.crop((0, top, data.width, bottom))


def _is_plain(image: Image.Image) -> bool:
    return image.mode in ("RGB", "L", "CMYK") and not image.has_transparency_data


def _white(data: Image.Image | NDArray[Any]) -> float:
    """The value of white in deep greys. Files of 32 bits do not state it, so it is guessed."""
    if isinstance(data, np.ndarray):
        return 1 if data.dtype.kind == "f" else 65535
    if data.mode not in ("I", "F"):
        return 65535
    brightest = np.max(data.getextrema())
    # Floating-point highlights may pass 1.
    return 1 if brightest < 16 else 255 if brightest <= 255 else max(65535, float(brightest))


def _plain(image: Image.Image, white: float) -> Image.Image:
    if image.mode[0] in "IF":
        shades = np.nan_to_num(np.asarray(image, np.float32)) * (255 / white)
        return Image.fromarray(np.rint(shades.clip(0, 255)).astype(np.uint8))
    if image.has_transparency_data:
        layer, backdrop = image.convert("RGBA"), Image.new("RGB", image.size, BACKGROUND)
        backdrop.paste(layer, mask=layer)
        return backdrop.convert("L") if image.mode[0] == "L" else backdrop
    return image if _is_plain(image) else image.convert("RGB")
