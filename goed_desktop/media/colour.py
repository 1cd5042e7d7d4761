"""Bringing a photo's colours to sRGB."""

import functools
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageCms

from goed_desktop.arrays import Floats

# ITU-T H.273 code points, which HEIC and AVIF may give in place of a profile.
_BT2020, _DISPLAY_P3 = 9, 12
_GAMMA_22, _PQ, _HLG = 4, 16, 18
_ADOBE = -1  # Has no code point.

# The x, y of red, green and blue. All have the D65 white.
_SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_WIDE_PRIMARIES = {
    _BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    _DISPLAY_P3: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
    _ADOBE: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
}
_D65 = (0.3127, 0.3290)
_LEVELS = 4095
_BAND_ROWS = 64


@dataclass(frozen=True)
class Coded:
    """A colour space named by code points."""

    primaries: int
    transfer: int


ADOBE_RGB = Coded(_ADOBE, _GAMMA_22)

ColourSpace = bytes | Coded | None
"""An ICC profile, code points, or nothing, which means sRGB."""


def to_srgb(image: Image.Image, colours: ColourSpace, *, rough: bool = False) -> Image.Image:
    """If `rough`, only inks and high dynamic range are converted, which would look far off."""
    is_hdr = isinstance(colours, Coded) and colours.transfer in (_PQ, _HLG)
    if rough and not is_hdr and image.mode != "CMYK":
        colours = None
    if isinstance(colours, bytes) and (transform := _profile_transform(colours, image.mode)):
        return transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if isinstance(colours, Coded) and (is_hdr or colours.primaries in _WIDE_PRIMARIES):
        return _from_coded(image, colours)
    return image


@functools.lru_cache(maxsize=16)
def _profile_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is damaged or meant for another mode: the pixels are still good."""
    try:
        return ImageCms.ImageCmsTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # Its one-pixel cache is not for sharing among threads.
        )
    except (OSError, ValueError):
        return None


def _from_coded(image: Image.Image, colours: Coded) -> Image.Image:
    primaries = _WIDE_PRIMARIES.get(colours.primaries, _SRGB)
    mix = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(primaries)).T.astype(np.float32) * _LEVELS
    light = _light(np.linspace(0, 1, 256), colours.transfer).astype(np.float32)
    level = np.linspace(0, 1, _LEVELS + 1)
    srgb = np.where(level <= 0.0031308, 12.92 * level, 1.055 * level ** (1 / 2.4) - 0.055)
    encoded = np.rint(255 * srgb).astype(np.uint8)
    pixels = np.array(image)
    for top in range(0, image.height, _BAND_ROWS):
        band = pixels[top : top + _BAND_ROWS]
        band[:] = encoded[np.rint(light[band] @ mix).clip(0, _LEVELS).astype(np.uint16)]
    return Image.fromarray(pixels)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Floats:
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65)]).T
    matrix: Floats = columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])
    return matrix


def _light(signal: Floats, transfer: int) -> Floats:
    """Linear light, with white at 1."""
    if transfer == _GAMMA_22:
        return signal**2.2
    if transfer == _PQ:
        power = signal ** (1 / 78.84375)
        share = (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** 6.277395
        return _with_soft_highlights(share * 10_000 / 203)  # White is 203 cd/m².
    if transfer == _HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return _with_soft_highlights(np.where(signal <= 0.5, signal**2 / 3, upper) / 0.265)
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _with_soft_highlights(light: Floats) -> Floats:
    """Fit HDR's brighter-than-white into the top of the range, and leave the mid-tones alone."""
    return np.where(light <= 0.6, light, 0.6 + 0.4 * np.tanh((light - 0.6) / 0.4))
