"""Which of two copies was made from the other, and whether anything else was done to it.

Size does not tell: saving again or enlarging adds bytes and pixels, but nothing to see. So each is
remade from the other. What the remake leaves unexplained is an edit, or the source's own detail.
"""

from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv
from goed_desktop.vision.copies.comparison import blurred, cell_peaks, contrast_of, rms
from goed_desktop.vision.copies.remaking import Remaker, Saved, distance
from goed_desktop.vision.copies.traces import Traces, repeats_pixels

_EXACT, _GHOST, _FAINT_GHOST = 0.3, 0.6, 0.85
_FEW_STRAYS, _MANY_STRAYS = 0.15, 0.2
_SPOT, _ROUNDING = 2.2, 0.35


class Lineage(IntEnum):
    """What a picture is to one with more pixels or bytes. The catalogue stores these numbers."""

    UNRELATED = 0
    MADE_FROM_IT = 1
    ITS_SOURCE = 2
    EITHER_WAY = 3
    """Nothing shows which came first."""
    PERHAPS_EDITED = 4


class _Trial(NamedTuple):
    """How well a picture is remade from another."""

    miss: float
    """As a share of the two pictures' distance: 0 if the very pixels come out."""
    excess: float
    """Their distance, in units of what compression explains."""
    apart: float
    noise: float
    """The distance that compression usually makes."""
    traces: Traces

    def is_ghost(self, share: float = _GHOST) -> bool:
        """The other shows this one's compression already, so it came later (a JPEG ghost)."""
        return self.noise > 1 and self.apart < share * self.noise

    @classmethod
    def of(cls, remaker: Remaker, target: Saved) -> Self:
        resized, saved, found = remaker.sample
        apart, noise = distance(resized, found), remaker.usual_noise()
        excess = apart / (distance(resized, saved) + 0.5)
        traces = Traces.of(remaker.sample, target)
        return cls(remaker.sample.miss / (apart + 0.1), excess, apart, noise, traces)


def lineage(larger: Saved, smaller: Saved) -> Lineage:
    """Of two that look like copies, and lie the same way up."""
    down, up = Remaker(larger, smaller), Remaker(smaller, larger)
    is_resized = larger.image.size != smaller.image.size
    trials = _Trial.of(down, smaller), _Trial.of(up, larger)
    found = _direction(*trials, larger, smaller)
    later = trials[found is Lineage.ITS_SOURCE]
    if later.traces.is_quantised and (is_resized or later.miss > 0.1):
        found = Lineage.EITHER_WAY  # Its supposed source shows its compression.
    remaker, made = (up, larger) if found is Lineage.ITS_SOURCE else (down, smaller)
    return Lineage.PERHAPS_EDITED if _edit_strength(remaker, made, is_resized) > 1 else found


def _direction(down: _Trial, up: _Trial, larger: Saved, smaller: Saved) -> Lineage:
    is_resized = larger.image.size != smaller.image.size
    # Two JPEGs of one size and a like quality are always each other's ghosts.
    if down.is_ghost() and (is_resized or up.noise < _GHOST * down.noise):
        return Lineage.ITS_SOURCE
    if up.is_ghost() and (is_resized or (not smaller.jpeg and up.traces.is_quantised)):
        return Lineage.MADE_FROM_IT
    # WebP, AVIF and HEIC cannot be remade, so they are sources only on the JPEG's clear evidence.
    is_unclear = down.is_ghost(_FAINT_GHOST) or (down.miss > 0.05 and not is_resized)
    if smaller.jpeg and not larger.is_repeatable and is_unclear:
        return Lineage.EITHER_WAY
    if min(up.miss, down.miss) < _EXACT:
        is_source = up.miss < down.miss if is_resized else up.miss <= down.miss
        return Lineage.ITS_SOURCE if is_source else Lineage.MADE_FROM_IT
    return _likelier_direction(down, up, larger, smaller)


def _likelier_direction(down: _Trial, up: _Trial, larger: Saved, smaller: Saved) -> Lineage:
    """For files from programs that resize or compress in ways of their own.

    That the smaller does not explain the larger is not enough: it may have been saved twice.
    """
    is_resized = larger.image.size != smaller.image.size
    if down.is_ghost(_FAINT_GHOST) and (is_resized or up.noise < down.noise):
        return Lineage.EITHER_WAY
    if not (is_resized or smaller.is_repeatable) and up.excess < 0.95:
        return Lineage.ITS_SOURCE  # As a phone's HEIC is of its JPEG.
    is_explained = down.traces.strays is not None and down.traces.strays < _FEW_STRAYS
    may_be_made = is_explained or not smaller.is_repeatable
    is_larger_unexplained = (up.traces.strays or 0) > _MANY_STRAYS
    is_made = may_be_made and (is_larger_unexplained or (larger.is_lossless and not is_resized))
    if is_resized:  # A source has detail that cannot be got back, but artefacts may pass for it.
        margin = 1.35 if is_explained or larger.is_repeatable else 1.7
        has_detail = up.traces.residual > margin * max(down.traces.residual, _ROUNDING)
        is_made = (is_made or has_detail) and not repeats_pixels(larger, smaller)
    elif up.traces.is_saved_twice and not is_explained:
        is_made = False
    return Lineage.MADE_FROM_IT if is_made else Lineage.EITHER_WAY


def _edit_strength(remaker: Remaker, made: Saved, is_resized: bool) -> float:
    """Above 1 if tones, colours, sharpness or one spot differ by more than noise explains."""
    remake = remaker.whole()
    if remake.saved.tobytes() == remake.found.tobytes():
        return 0
    cv2, strengths = opencv(), []
    colours = [cv2.cvtColor(np.asarray(each), cv2.COLOR_RGB2YCrCb) for each in remake]
    for channel in range(3):
        planes = (each[..., channel].astype(np.float32) for each in colours)
        if channel:  # Most formats store colour coarsely.
            planes = (cv2.pyrDown(plane) for plane in planes)
        resized, saved, found = planes
        error, smooth = blurred(found - saved, 1), blurred(resized, 1)
        if not channel:
            noise = rms(found - saved)
            strengths.append(_sharpening(smooth, error, made, is_resized))
        allowed = 0.35 + 0.05 * noise if made.is_repeatable else 0.6 + 0.12 * noise
        # Rounding may fall the other way, which takes the file no further from its source.
        departure = blurred(found - resized, 1)
        strengths.append(min(_shift(smooth, each) for each in (error, departure)) / allowed)
        peaks = np.minimum(*(cell_peaks(np.abs(each)) for each in (error, departure)))
        expected = cv2.dilate(cell_peaks(np.abs(blurred(saved - resized, 1))), None)
        if is_resized or not made.is_repeatable:  # An unknown filter errs most at edges.
            expected += contrast_of(smooth) / 60
        spots = np.sort(peaks / (1 + expected), axis=None)
        usual = spots[-max(20, len(spots) // 100) :][0]
        strengths.append(spots[-1] / (_SPOT * (0.3 + usual)) / (1.5 if channel else 1))
    return float(max(strengths))


def _shift(tones: Floats, error: Floats) -> float:
    """How far brightness and contrast have moved, in grey levels."""
    spread = tones - tones.mean()
    return float(np.hypot(error.mean(), np.mean(spread * error) / (rms(spread) + 2)))


def _sharpening(smooth: Floats, error: Floats, made: Saved, is_resized: bool) -> float:
    """Above 1 for too much, or too much blurring. Many programs sharpen a little as they shrink."""
    detail = opencv().Laplacian(smooth, -1)
    blur = float(np.mean(detail * error)) / (rms(detail) ** 2 + 0.2)
    if blur < 0:
        return -blur / (0.12 if is_resized else 0.05)
    return blur / (0.05 if made.is_repeatable else 0.12)
