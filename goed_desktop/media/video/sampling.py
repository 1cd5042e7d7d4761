"""Choosing the moments that stand for a video: about one a shot, and more as a take moves on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from PIL import Image

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv
from goed_desktop.media.preview import PREVIEW_SIDE, Storyboard, encode_preview, open_preview
from goed_desktop.media.video.skim import skim
from goed_desktop.media.video.video import Frame, Video

MOST_MOMENTS = 1000

_CUT = 0.6
"""This share of a frame being new makes a moment at once."""
_SAME = 0.03
"""Less than this share never does."""
_PATIENCE = 2.0
"""Between the two, the share times the seconds since the last moment must reach this."""
_BLACK = 20
_LOOKS_FOR_A_POSTER = 4
_STILLS = 12
"""Besides its moments, a video keeps about this many frames to scrub through."""
_THUMBNAIL = 48
_NOISE = 5
_CONTRAST_SHARE = 0.3
"""A pixel has changed if it differs by more than the noise and this share of the contrast."""


def sample(
    video: Video, storyboard: Storyboard, previews: Iterable[bytes] = ()
) -> Iterator[tuple[Storyboard, tuple[float, bytes] | None]]:
    """After each frame looked at: the storyboard, and any new moment's or still's time and preview.

    Given any of those storyboards, with its moments' previews, it goes on exactly as it would have.
    """
    kept = [thumbnail(open_preview(preview)) for preview in previews]
    stride = max(video.duration, 1) / _STILLS
    for time, pixels in skim(video, storyboard.reached):
        image = video.render(pixels, PREVIEW_SIDE)
        del pixels  # In 4K it is 25 MB, which the decoder can use for the next.
        times, spans, view, preview = storyboard.times, storyboard.spans, thumbnail(image), None
        if view.max() > _BLACK and (not kept or _has_moved_on(view, time, spans[-1], kept)):
            if (earlier := _repeated(view, kept)) is not None:
                spans += ((time, earlier),)
            elif len(kept) < _allowed(time / max(video.duration, 1)):
                times, spans = (*times, time), (*spans, (time, len(kept)))
                preview = encode_preview(image)
                kept.append(thumbnail(open_preview(preview)))
        if not preview and time // stride != storyboard.reached // stride:
            preview = encode_preview(image)
        storyboard = Storyboard(times, spans, time)
        yield storyboard, (time, preview) if preview else None
    if kept:
        yield replace(storyboard, is_complete=True), None
    else:
        time, pixels = video.first
        still = time, encode_preview(video.render(pixels, PREVIEW_SIDE))
        yield Storyboard((time,), ((time, 0),), storyboard.reached, is_complete=True), still


def poster(video: Video) -> Frame:
    """The frame that stands for a video until it is sampled, and outside any search."""
    early = islice(skim(video), _LOOKS_FOR_A_POSTER)
    lit = (
        each for each in early if thumbnail(video.render(each.pixels, _THUMBNAIL)).max() > _BLACK
    )
    return next(lit, None) or video.first


def _has_moved_on(view: Floats, time: float, span: tuple[float, int], kept: list[Floats]) -> bool:
    since, moment = span
    new = novelty(kept[moment], view)
    return new > _CUT or (new > _SAME and new * (time - since) > _PATIENCE)


def _repeated(view: Floats, kept: list[Floats]) -> int | None:
    """An earlier moment that shows the same."""
    if not kept:
        return None
    coarse = np.stack([each[2::4, 2::4] for each in kept]) - view[2::4, 2::4]
    nearest = int(np.abs(coarse).sum(axis=(1, 2, 3)).argmin())
    return nearest if novelty(kept[nearest], view) <= _SAME else None


def _allowed(share_played: float) -> int:
    """The cap is released along the way, so that a busy start leaves moments for the end."""
    return int(MOST_MOMENTS * min(1, 0.1 + 0.9 * share_played))


def thumbnail(image: Image.Image) -> Floats:
    small = np.asarray(image.resize((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BOX), np.float32)
    blurred: Floats = opencv().GaussianBlur(small, (0, 0), 0.8)
    return blurred


def novelty(old: Floats, new: Floats) -> float:
    """The share of `new` that lies outside `old` or differs from it, once the two are aligned."""
    cv2 = opencv()
    tolerance = _NOISE + _CONTRAST_SHARE * min(np.std(each, (0, 1)).mean() for each in (old, new))
    window = np.sqrt(cv2.createHanningWindow((_THUMBNAIL, _THUMBNAIL), cv2.CV_32F))
    (x, y), _ = cv2.phaseCorrelate(*(_grey(each) * window for each in (old, new)))
    shift = np.array([[1, 0, x], [0, 1, y]])
    panned = cv2.warpAffine(old, shift, (_THUMBNAIL, _THUMBNAIL), borderValue=(-255, -255, -255))
    changed = (np.abs(new - each).max(axis=2) > tolerance for each in (old, panned))
    return float(min(map(np.mean, changed)))


def _grey(image: Floats) -> Floats:
    grey: Floats = image.mean(axis=2) - image.mean()
    return grey
