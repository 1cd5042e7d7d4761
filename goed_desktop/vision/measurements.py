"""Direct measurements of a preview, which tell blur, darkness, screens and paper."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from goed_desktop.arrays import Ints, Mask

_CELL = 12
_SIDES = 4 * _CELL, 96 * _CELL
_Grey = NDArray[np.int16]


class Measurements(NamedTuple):
    """Each from 0 to 1: numbers for one photo, or arrays for many."""

    sharpness: Any
    """How abrupt the sharpest few edges are, in the direction in which they are softest."""
    contrast: Any
    """The height of the highest few edges."""
    highlights: Any
    """The brightness that 2% of the pixels exceed."""
    brightness: Any
    flatness: Any
    """The share of pixels that equal their neighbours."""
    ruled: Any
    """How much of it is edges that are exactly level or upright."""
    paper: Any
    """The share that is light, colourless and plain but for print."""
    print: Any
    """The root of the share that has letters, dark or light, on a plain ground."""


def measure(preview: Image.Image) -> int:
    """The measurements, a byte each, as one number."""
    if min(preview.size) < _SIDES[0] or max(preview.size) > _SIDES[1]:
        preview = preview.resize(np.clip(preview.size, *_SIDES).tolist(), Image.Resampling.BOX)
    columns, rows = preview.width // _CELL, preview.height // _CELL
    grey = np.asarray(preview.convert("L"))[: rows * _CELL, : columns * _CELL].astype(np.int16)
    lightest, darkest = _cell_peaks(grey), -_cell_peaks(-grey)
    sample = np.asarray(preview.resize((3 * columns, 3 * rows), Image.Resampling.NEAREST))
    channels = np.ascontiguousarray(np.moveaxis(sample, 2, 0))
    value = channels.max(axis=0)
    tint = (value - channels.min(axis=0)).reshape(rows, 3, columns, 3).mean(axis=(1, 3))
    means, ranges = grey.reshape(rows, _CELL, -1, _CELL).mean(axis=(1, 3)), lightest - darkest
    is_ground = _is_ground(lightest, means, 6)
    is_print = _print(grey, is_ground, ranges)
    # Shadows pass for a dark ground, so that must be as even as only a screen's is.
    is_print |= _print(-grey, _is_ground(255 - darkest, 255 - means, 2), ranges)
    measured = Measurements(
        *_sharpness_and_contrast(grey, ranges),
        np.sort(value, axis=None, kind="stable")[int(0.98 * value.size)] / 255,
        value.mean() / 255,
        *_flatness_and_ruled(grey),
        _paper(lightest, is_ground, tint),
        np.sqrt(is_print.mean()),
    )
    return int(np.rint(255 * np.clip(measured, 0, 1)).astype(np.uint8).view("<i8")[0])


def unpacked(measured: Ints) -> Measurements:
    columns = np.ascontiguousarray(measured, "<i8").view(np.uint8).reshape(-1, 8).T
    return Measurements(*(column / np.float32(255) for column in columns))


def _sharpness_and_contrast(grey: _Grey, ranges: _Grey) -> tuple[float, float]:
    """A sharp edge bends as much in one pixel as it rises in all; a blurred one far less.

    Only the sharpest cells count, so a soft background does no harm. A shaken camera leaves the
    edges along its path sharp, so each direction is measured alone.
    """
    line, width, few = grey.ravel(), grey.shape[1], 3 + ranges.size // 300
    twice, bends, by_direction = 2 * line, np.zeros_like(line), []
    bent = bends.reshape(grey.shape)
    for step, weight in ((1, 1), (width, 1), (width - 1, 0.8), (width + 1, 0.8)):
        bends[step:-step] = np.abs(line[2 * step :] + line[: -2 * step] - twice[step:-step])
        bent[:2] = bent[-2:] = bent[:, :2] = bent[:, -2:] = 0  # It wraps round, or is a frame.
        ratios = _cell_peaks(bent) / (ranges + 30.0)
        by_direction.append(weight * np.sort(ratios, axis=None)[-few:].mean())
    return min(by_direction) / 1.5, np.sort(ranges, axis=None)[-4 * few :].mean() / 255


def _flatness_and_ruled(grey: _Grey) -> tuple[float, float]:
    down, across = grey[1:] - grey[:-1], grey[:, 1:] - grey[:, :-1]
    flat = np.count_nonzero((down[:, 1:] | across[1:]) == 0) / grey.size
    ruled = sum(
        np.count_nonzero((np.abs(at[1:-1]) > 5) & (at[1:-1] == at[2:]) & (at[1:-1] == at[:-2]))
        for at in (down.T[::6].copy(), across[::6])
    )
    return flat, 3 * np.sqrt(6 * ruled / grey.size)


def _paper(lightest: _Grey, is_ground: Mask, tint: NDArray[Any]) -> float:
    is_light = (lightest > max(110, 0.7 * lightest.max())) & (tint < 0.22 * lightest)
    return float(np.mean(is_light & is_ground))


def _print(grey: _Grey, is_ground: Mask, ranges: _Grey) -> Mask:
    """The cells with dark letters. They have strokes both ways, unlike a cable or a ruled line."""
    if is_ground.mean() < 0.2:  # As in most photos.
        return np.zeros_like(is_ground)
    is_print, dips = is_ground.copy(), np.zeros_like(grey)
    for along, into in ((grey, dips), (grey.T, dips.T)):
        dips[:] = 0
        into[2:-2] = np.minimum(along[4:], along[:-4]) - along[2:-2]
        is_print &= _cell_peaks(dips) > np.maximum(15, 0.5 * ranges)
    return is_print


def _is_ground(lightest: _Grey, means: NDArray[Any], tolerance: int) -> Mask:
    """The cells that are mostly of one level, which their neighbours share."""
    is_even: Mask = np.maximum(*np.abs(np.gradient(lightest))) < tolerance
    return is_even & (means > 0.65 * lightest)


def _cell_peaks(values: _Grey) -> _Grey:
    """Twice down the columns, which is many times faster than along the rows."""
    strips = values.reshape(-1, _CELL, values.shape[1]).max(axis=1)
    peaks: _Grey = np.ascontiguousarray(strips.T).reshape(-1, _CELL, len(strips)).max(axis=1).T
    return peaks
