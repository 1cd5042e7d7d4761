"""An opened photo, as every format's reader presents it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.colour import ColourSpace

PIXEL_LIMIT = 500_000_000
"""Above the 200 megapixels of phones and the 400 of pixel-shift cameras."""

TOO_LARGE = f"larger than the limit of {PIXEL_LIMIT // 10**6} megapixels"

STAND_IN_SHARE = 0.8
"""An embedded copy stands in for the photo if it has this share of the side wanted.

It lets in an iPhone's 240-pixel thumbnail, which still exceeds what the networks see.
"""


@dataclass(frozen=True)
class Pixels:
    """Decoded pixels as stored. A decoder's own buffer stays an array, to spare a copy."""

    data: Image.Image | NDArray[Any]
    exif: Image.Exif
    orientation: int
    """The EXIF turn that is still to be made."""
    colours: ColourSpace


@dataclass(frozen=True)
class OpenedPhoto:
    """What the header tells, before any memory is spent."""

    format: str
    size: tuple[int, int]
    """Of the original, turned either way."""
    memory: int
    """About how many bytes `load` takes."""
    load: Callable[[], Pixels]
    has_more_frames: bool = False


def size_of(data: Image.Image | NDArray[Any]) -> tuple[int, int]:
    return (data.shape[1], data.shape[0]) if isinstance(data, np.ndarray) else data.size


def check_size(size: tuple[int, int]) -> None:
    if size[0] * size[1] > PIXEL_LIMIT:
        raise UnreadablePhoto(f"{size[0]:,} × {size[1]:,} pixels, {TOO_LARGE}")
