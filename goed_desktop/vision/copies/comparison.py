"""Whether two images differ by no more than resizing and compression explain.

Those leave noise wherever there is contrast, and keep the average tones and colours. An edit
either shifts the averages, changes the sharpness, or leaves a spot that stands out from the noise.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats
from goed_desktop.base.opencv import opencv

Pixels = NDArray[np.uint8]

_CELL = 8
_SAMPLES = 40_000
# These and the numbers below are set so that each test passes over 99% of true copies.
_NEAR_MISS = 1.15
_SHARPNESS_RATIO, _MOST_NOISE, _SPOT_RATIO, _COLOUR_SPOT = 1.55, 6.5, 1.75, 6.5


class Fit(NamedTuple):
    """What an original leaves unexplained in a copy, in grey levels."""

    error: Floats
    noise: float
    is_copy: bool
    """False for a near miss, which still casts doubt on the originals that passed."""

    def is_clear_among(self, fits: Iterable["Fit"]) -> bool:
        """A thumbnail that is too small to tell two receipts apart is a copy of neither."""
        return self.is_copy and all(self._beats(each) for each in fits if each is not self)

    def _beats(self, rival: "Fit") -> bool:
        """Whether it fits clearly better at the spot where the two originals differ most."""
        apart = np.abs(self.error - rival.error)
        own, other = (rms(each.error[apart >= apart.max() / 2]) for each in (self, rival))
        return other > 1.6 * own and other - own > self.noise


def fit(original: Pixels, copy: Pixels) -> Fit | None:
    """None if they differ far too much for a copy.

    Both are RGB and lie the same way up, and `original` is not the smaller.
    """
    cv2 = opencv()
    grey, found = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (original, copy))
    found, expected = found.astype(np.float32), _averaged(grey, found.shape)
    if not _as_sharp(grey, expected, found):
        return None
    if original.shape != copy.shape:
        expected = _resampled_like(found, grey, expected)
    error = blurred(found - expected, 1)
    contrast = np.minimum(contrast_of(found), contrast_of(expected))
    peaks = cell_peaks(np.abs(error)) / (1 + contrast / 150)
    # A changed digit is judged against the other digits, which are as hard to compress.
    noise = float(np.percentile(peaks[contrast >= 0.3 * contrast.max()], 80))
    # A faint error that recurs in more cells than a digit covers is noise too.
    recurring = min(4, 0.7 * np.sort(peaks, axis=None)[-13:][0])
    excess = max(noise / _MOST_NOISE, peaks.max() / (_SPOT_RATIO * (1.2 + max(noise, recurring))))
    if excess < _NEAR_MISS:
        excess = max(excess, _colour_excess(original, copy, noise))
    return Fit(error, noise, is_copy=bool(excess <= 1)) if excess < _NEAR_MISS else None


def _as_sharp(original: Pixels, averaged: Floats, copy: Floats) -> bool:
    """Programs that shrink without averaging leave more fine detail, by aliasing."""
    found, expected = _sharpness(copy), _sharpness(averaged)
    if found < _SHARPNESS_RATIO * expected:
        return expected < _SHARPNESS_RATIO * found
    sampled = opencv().resize(original, copy.shape[::-1]).astype(np.float32)
    return found < _SHARPNESS_RATIO * _sharpness(sampled)


def _colour_excess(original: Pixels, copy: Pixels, noise: float) -> float:
    """Above 1 for no copy. Most formats store colour coarsely, so it is compared at a quarter."""
    cv2 = opencv()
    shape = -(-copy.shape[0] // 4), -(-copy.shape[1] // 4)
    a, b = (cv2.cvtColor(_averaged(each, shape), cv2.COLOR_RGB2YCrCb) for each in (original, copy))
    square = np.ones((5, 5), np.uint8)
    ranges = np.minimum(*(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, square) for each in (a, b)))
    # Rounding errors cancel out, except in flat areas, where every block is rounded alike.
    limit = 0.8 + 0.15 * noise + np.mean(ranges[..., 0] < 1.5) * (1 + 0.3 * noise)
    shift = blurred(a - b, 3)
    # Contrast is changed about the mean, so in a fine texture the shifts cancel out.
    tones, error = blurred(a[..., 0] - a[..., 0].mean(), 1), blurred(a - b, 1)
    gain = abs(np.mean(tones * error[..., 0])) / (1.3 * rms(tones) + 1e-6)
    spot = (_chroma(error) / (1 + _chroma(ranges) / 60)).max()
    shifted = max(rms(shift[..., 0]), rms(_chroma(shift)), gain)
    return float(max(shifted / limit, spot / _COLOUR_SPOT))


def _chroma(colours: Floats) -> Floats:
    size: Floats = opencv().magnitude(colours[..., 1], colours[..., 2])
    return size


def _resampled_like(copy: Floats, original: Pixels, averaged: Floats) -> Floats:
    """The original shrunk as the copy was: the mix of the usual ways that fits it best."""
    ways = [way.astype(np.int16) for way in _departures(original, np.rint(averaged))]
    step = copy.size // _SAMPLES | 1
    x = np.array([way.ravel()[::step] for way in ways], float)
    y = (copy - averaged).ravel()[::step]
    for weight, way in zip(
        np.linalg.solve(x @ x.T + 100 * np.eye(len(x)), x @ y), ways, strict=True
    ):
        averaged += np.float32(weight) * way
    return averaged


def _departures(original: Pixels, averaged: Floats) -> Iterator[Floats]:
    """How other filters, and a shift or stretch of under a pixel, depart from plain averaging."""
    cv2 = opencv()
    height, width = averaged.shape
    for how in (cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST_EXACT):
        yield cv2.resize(original, (width, height), interpolation=how) - averaged
    smooth = cv2.GaussianBlur(original, (0, 0), 0.5 * len(original) / height)
    yield cv2.resize(smooth, (width, height)) - averaged
    yield cv2.Laplacian(averaged, -1)
    yield (across := cv2.Sobel(averaged, -1, 1, 0, ksize=1))
    yield (down := cv2.Sobel(averaged, -1, 0, 1, ksize=1))
    yield across * np.linspace(-8, 8, width, dtype=np.float32)
    yield down * np.linspace(-8, 8, height, dtype=np.float32)[:, None]


def _averaged(image: Pixels, shape: tuple[int, ...]) -> Floats:
    cv2 = opencv()
    small: Pixels = cv2.resize(image, shape[::-1], interpolation=cv2.INTER_AREA)
    return small.astype(np.float32)


def blurred(values: Floats, sigma: float) -> Floats:
    blurred: Floats = opencv().GaussianBlur(values, (0, 0), sigma)
    return blurred


def cell_peaks(values: Floats) -> Floats:
    peaks: Floats = opencv().dilate(values, np.ones((_CELL, _CELL), np.uint8), anchor=(0, 0))
    return peaks[::_CELL, ::_CELL]


def contrast_of(grey: Floats) -> Floats:
    """The range of greys in each cell and its neighbours."""
    lightest, darkest = (opencv().dilate(cell_peaks(each), None) for each in (grey, -grey))
    contrast: Floats = lightest + darkest
    return contrast


def _sharpness(grey: Floats) -> float:
    """The energy of fine detail, above a floor that compression can add to or take away."""
    return rms(opencv().Laplacian(blurred(grey, 1), -1)) ** 2 + 0.5


def rms(values: Floats) -> float:
    return float(opencv().norm(values)) / math.sqrt(values.size)
