"""How a photo was exposed, in the words on a camera. It is only ever shown, never searched."""

from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from goed_desktop.base.crashes import reading
from goed_desktop.media.metadata.blocks import read_blocks
from goed_desktop.media.metadata.fields import line

_TAGS = ("FNumber", "ExposureTime", "FocalLength", "ISOSpeedRatings", "ExposureBiasValue")
_LENS = "Exif.Photo.LensModel"
_GROUPS = ("Photo", "Image")  # Older RAW formats keep them in the first directory.


class Exposure(NamedTuple):
    """Either is empty if the photo does not tell."""

    settings: str = ""
    lens: str = ""


def exposure_of(path: Path) -> Exposure:
    """Raises `OSError` if the disk fails."""
    keys = [[f"Exif.{group}.{tag}" for group in _GROUPS] for tag in _TAGS]
    with reading(path):
        tags = read_blocks(path, [*chain(*keys), _LENS]).tags
    *numbers, lens = (
        next((value for key in each for value in tags.get(key, ())), "")
        for each in (*keys, [_LENS])
    )
    aperture, seconds, focal_length, speed, bias = map(_number, numbers)
    parts = (
        aperture > 0 and f"ƒ/{round(aperture, 1):g}",
        seconds > 0 and _shutter(seconds),
        focal_length > 0 and f"{round(focal_length, 1):g} mm",
        speed > 0 and f"ISO {speed:.0f}",
        round(bias, 1) and f"{bias:+.1f} EV",
    )
    return Exposure("  ·  ".join(str(part) for part in parts if part), line(lens))


def _shutter(seconds: float) -> str:
    return f"1/{1 / seconds:.0f} s" if seconds < 0.3 else f"{round(seconds, 1):g} s"


def _number(written: str) -> float:
    """The first in a list. A lens without contacts gives 0/0."""
    try:
        return float(Fraction(written.partition(" ")[0]))
    except (ValueError, ZeroDivisionError):
        return 0
