"""Searches that start from what is measured of each photo, not from what its words suggest.

Each gives log-odds: the least of a few margins, since every condition must hold.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.library.photos import Photos
from goed_desktop.vision.measurements import Measurements, unpacked

_SURE = 6
_SCREENSHOT_NAMES = (
    "screenshot|screen shot|screen_shot|bildschirmfoto|capture d|captura de|schermafbeelding|"
    "schermata|skärm|Снимок экрана|スクリーンショット|截屏|截图|스크린샷"
)
# Widths of phones, and heights of monitors, in pixels.
_PHONES = (640, 720, 750, 828, 1080, 1125, 1170, 1179, 1206, 1220, 1242, 1260,
           1284, 1290, 1320, 1440)  # fmt: skip
_MONITORS = (720, 768, 800, 900, 1050, 1080, 1200, 1440, 1600, 1664, 1800, 1964, 2160, 2234, 2880)


@dataclass(frozen=True)
class ReadyMade:
    """A search that these words start."""

    title: str
    summary: str
    words: str
    """A pattern for what people type."""
    margin: Callable[[Photos, Measurements], Floats]

    def log_odds(self, photos: Photos) -> Floats:
        """Squashed, so that a few answers can overrule them."""
        odds: Floats = _SURE * np.tanh(self.margin(photos, unpacked(photos.measurements)) / _SURE)
        return np.where(photos.video, -_SURE, odds).astype(np.float32)  # They are not measured.


def _blurry(photos: Photos, measured: Measurements) -> Floats:
    """A clear sky has no edges to be soft. Faint edges measure softer than they are."""
    limit = 0.28 * measured.contrast / (measured.contrast + 0.12)
    return _least(40 * (limit - measured.sharpness), 60 * (measured.contrast - 0.13))


def _too_dark(photos: Photos, measured: Measurements) -> Floats:
    """Fireworks, or a lit subject on black, have highlights."""
    return _least(25 * (0.38 - measured.highlights), 40 * (0.22 - measured.brightness))


def _screenshot(photos: Photos, measured: Measurements) -> Floats:
    drawn = _least(
        15 * (measured.flatness - 0.3),
        25 * (measured.ruled - 0.22),
        10 * (measured.sharpness - 0.5),
        50 * (measured.print - 0.09),  # A colour chart has all but this.
    )
    short, long = np.minimum(photos.width, photos.height), np.maximum(photos.width, photos.height)
    shape, is_png = long / np.maximum(short, 1), photos.format == b"PNG"
    fits_screen = np.isin(short, _PHONES) & (shape > 1.75) & (shape < 2.35)
    fits_screen |= np.isin(photos.height, _MONITORS) & (photos.width > 1.5 * photos.height)
    is_paper_shaped = (
        np.abs(photos.height / np.maximum(photos.width, 1) - 1.355) < 0.075
    ) & ~fits_screen
    odds: Floats = (
        np.clip(drawn, -5, 3)
        + np.where(is_png, 2, -1)
        + fits_screen * (2.5 + 1.5 * is_png)
        - 6 * (is_paper_shaped & (measured.paper > 0.8))
        - 5 * (short < 200)
        - 2 * ((long < 640) & ~is_png)
        - 8 * (photos.camera != 0)
        + 12 * _is_named_screenshot(photos)
    )
    return odds


def _document(photos: Photos, measured: Measurements) -> Floats:
    printed = _least(12 * (measured.paper - 0.5), 25 * (measured.print - 0.18))
    legible = (np.maximum(photos.width, photos.height) - np.float32(300)) / 50
    return _least(printed, legible, -_screenshot(photos, measured))


def _is_named_screenshot(photos: Photos) -> Mask:
    pattern = re.compile(_SCREENSHOT_NAMES.encode(), re.IGNORECASE)
    rows, named = np.flatnonzero(photos.camera == 0), np.zeros(len(photos), bool)
    places = [found.start() for found in pattern.finditer(photos.name[rows].tobytes())]
    named[rows[np.array(places, int) // photos.name.itemsize]] = True
    return named


def _least(*margins: Floats) -> Floats:
    least: Floats = np.min(margins, axis=0)
    return least


READY_MADE = (
    ReadyMade(
        "Blurry",
        "Photos with nothing sharp in them",
        "blurr?y|blurred|out of focus|unsharp|shaky",
        _blurry,
    ),
    ReadyMade("Too dark", "Underexposed photos", "too dark|under-? ?exposed", _too_dark),
    ReadyMade(
        "Screenshots",
        "Pictures of a screen’s contents",
        "screen ?(shot|capture|grab)s?",
        _screenshot,
    ),
    ReadyMade(
        "Documents", "Scans and photos of printed pages", "documents?|scans|paperwork", _document
    ),
)


def ready_made(text: str) -> ReadyMade | None:
    """The search that these words name, if they name nothing else: not "blurry dog"."""
    words = re.sub(r"^all | (photo|picture|image|shot|one)s$", "", " ".join(text.lower().split()))
    whole = " ".join(text.lower().split())
    return next(
        (e for e in READY_MADE if re.fullmatch(e.words, words) or re.fullmatch(e.words, whole)),
        None,
    )
