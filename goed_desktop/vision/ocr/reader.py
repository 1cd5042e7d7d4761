"""Reads a photo from coarse to fine, and looks closer only where there is a hint of text."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from goed_desktop.media.decode import decode
from goed_desktop.media.photo.reader import Decoded
from goed_desktop.vision.ocr.boxes import Line
from goed_desktop.vision.ocr.detection import Level
from goed_desktop.vision.ocr.networks import Networks
from goed_desktop.vision.ocr.transcript import Transcript

GLANCE_SIDE, FINEST_SIDE = 640, 3200
"""The longest that a photo's short side is at the first look, and at the closest."""

MOST_PIXELS, LONGEST_SIDE = 40_000_000, 100_000
"""Panoramas and scrolling screenshots are shrunk to fit these."""

_OVERVIEW_SIDE = 160
"""Letters that fill a large photo are whole only from further away than the first look."""

_ZOOM = 2.3
_HINT, _HINT_BESIDE_TEXT, _HINT_UP_CLOSE = 0.8, -0.5, 2.5
"""The least log-odds of a cell that earns a closer look."""

_LARGE_PRINT_BLOCKS = 21
"""A smaller window at the first scale cannot hold a line that is thick enough to read there."""


def read(photo: Path | Callable[[int], Decoded], networks: Networks) -> list[Line]:
    """The lines of a file, or of what decodes it at a short side. Raises `UnreadablePhoto`."""
    at = partial(decode, photo) if isinstance(photo, Path) else photo
    small, info = at(GLANCE_SIDE)
    size, short = (info.width, info.height), min(info.width, info.height)
    first, *closer = scales = _scales(size)
    level = Level(size, first, networks)
    odds, overview = level.glance(small), None
    if first * short > 3 * _OVERVIEW_SIDE:
        overview = Level(size, _OVERVIEW_SIDE / short, networks)
        overview = overview if overview.glance(small).max() > _HINT else None
    if odds.max() <= _HINT and not overview:
        return []

    side = min(short, math.ceil(short * scales[-1]))
    transcript = Transcript(small if side <= GLANCE_SIDE else at(side).image, networks)
    if overview:
        overview.detect(small, np.ones(overview.odds.shape, bool))
        transcript.add_thick(overview.boxes())
    level.detect(small, odds > _HINT, _LARGE_PRINT_BLOCKS if closer else 0)
    for scale in closer:
        transcript.add_thick(level.boxes())
        if scale == closer[0]:
            hints = odds > (_HINT_BESIDE_TEXT if transcript.has_text else _HINT)
        else:
            hints = level.odds > _HINT_UP_CLOSE
        level = Level(size, scale, networks)
        level.detect(transcript.image, transcript.unexplained(hints))
    transcript.add(box for box, _ in level.boxes())
    return transcript.lines()


def _scales(size: tuple[int, int]) -> list[float]:
    """From the first look to the closest. Small pictures are enlarged, which helps the detector."""
    short, long = sorted(size)
    limit = min(math.sqrt(MOST_PIXELS / (short * long)), LONGEST_SIDE / long, FINEST_SIDE / short)
    finest = min(float(np.clip(736 / short, 1, 2.5)), limit)
    first = min(67 * short**0.3 / short, GLANCE_SIDE / short, finest)
    steps = math.ceil(math.log(finest / first, _ZOOM) - 0.05)
    return [float(scale) for scale in np.geomspace(first, finest, steps + 1)]
