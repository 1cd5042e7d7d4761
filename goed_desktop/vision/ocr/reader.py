"""Reads a photo from coarse to fine, and looks closer only where there is a hint of text."""

import math
from pathlib import Path

import numpy as np
from PIL.Image import Image

from goed_desktop.arrays import Floats
from goed_desktop.media.original import Original
from goed_desktop.vision.ocr.boxes import Line
from goed_desktop.vision.ocr.detection import Level
from goed_desktop.vision.ocr.networks import Networks
from goed_desktop.vision.ocr.transcript import Transcript

GLANCE_SIDE, FINEST_SIDE = 640, 3200
"""The longest that a photo's short side is at the first look, and at the closest."""

MOST_PIXELS, LONGEST_SIDE = 40_000_000, 100_000
"""Panoramas and scrolling screenshots are shrunk to fit these."""

_DECODED_SIDE = 1200
"""A camera's JPEG at half its size costs little more than at a quarter, and serves most looks."""

_OVERVIEW_SIDE = 160
"""Letters that fill a large photo are whole only from further away than the first look."""

_ZOOM = 2.3
_HINT, _HINT_BESIDE_TEXT, _HINT_UP_CLOSE = 0.8, -0.5, 2.5
"""The least log-odds of a cell that earns a closer look."""

_SCREENED, _SCREEN_DISCOUNT = -2, 2
"""The least log-odds from the screen that earn a glance, and what they lose as a hint."""

_LARGE_SIDE = 1000
"""In a smaller photo the screen saves a tenth of the time at best, and costs a few words."""

_LARGE_PRINT_BLOCKS = 21
"""A smaller window at the first scale cannot hold a line that is thick enough to read there."""


def read(photo: Path | Original, networks: Networks) -> list[Line]:
    """The lines of a photo. Raises `UnreadablePhoto`."""
    original = Original(photo) if isinstance(photo, Path) else photo
    original.at(_DECODED_SIDE)
    size, short = original.size, min(original.size)
    first, *closer = scales = _scales(size)
    level = Level(size, first, networks)
    small = level.fitted(original.reduced(GLANCE_SIDE))
    odds, overview = _first_odds(level, small, is_large=short >= _LARGE_SIDE), None
    if first * short > 3 * _OVERVIEW_SIDE:
        overview = Level(size, _OVERVIEW_SIDE / short, networks)
        overview = overview if overview.glance(small, overview.everywhere).max() > _HINT else None
    if odds.max() <= _HINT and not overview:
        return []

    transcript = Transcript(original, min(1, scales[-1]), networks)
    if overview:
        overview.detect(small, overview.everywhere)
        transcript.add_thick(overview.boxes())
    level.detect(small, odds > _HINT, _LARGE_PRINT_BLOCKS if closer else 0)
    for scale in closer:
        transcript.add_thick(level.boxes(), is_close=scale != closer[0])
        if scale == closer[0]:
            hints = odds > (_HINT_BESIDE_TEXT if transcript.has_text else _HINT)
        else:
            hints = level.odds > _HINT_UP_CLOSE
        level = Level(size, scale, networks)
        if (hints := transcript.unexplained(hints)).any():
            level.detect(original.at(round(short * scale)), hints)
    transcript.add(level.boxes())
    return transcript.lines()


def _first_odds(level: Level, image: Image, *, is_large: bool) -> Floats:
    """The screen is the better at dense small print, which a glance in a narrow window may miss."""
    if not is_large:
        return level.glance(image, level.everywhere)
    rough = level.screen(image)
    return np.maximum(level.glance(image, rough > _SCREENED), rough - _SCREEN_DISCOUNT)


def _scales(size: tuple[int, int]) -> list[float]:
    """From the first look to the closest. Small pictures are enlarged, which helps the detector."""
    short, long = sorted(size)
    limit = min(math.sqrt(MOST_PIXELS / (short * long)), LONGEST_SIDE / long, FINEST_SIDE / short)
    finest = min(float(np.clip(736 / short, 1, 2.5)), limit)
    first = min(67 * short**0.3 / short, GLANCE_SIDE / short, finest)
    steps = math.ceil(math.log(finest / first, _ZOOM) - 0.05)
    return [float(scale) for scale in np.geomspace(first, finest, steps + 1)]
