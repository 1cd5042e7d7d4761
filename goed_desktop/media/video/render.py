"""A decoded frame to an upright sRGB image with square pixels."""

import functools
import struct
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from goed_desktop.media.colour import Coded, to_srgb

_T = Image.Transpose
# By the signs of a display matrix's four entries that turn and mirror.
_TURNS: dict[tuple[int, ...], Image.Transpose] = {
    (-1, 0, 0, 1): _T.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): _T.FLIP_TOP_BOTTOM,
    (-1, 0, 0, -1): _T.ROTATE_180,
    (0, 1, -1, 0): _T.ROTATE_270,
    (0, -1, 1, 0): _T.ROTATE_90,
    (0, 1, 1, 0): _T.TRANSPOSE,
    (0, -1, -1, 0): _T.TRANSVERSE,
}
# Matrices, by their ITU-T H.273 code points.
_SCALERS_MATRICES = (0, 1, 4, 5, 6, 7, 9)
_YCGCO, _ICTCP = 8, 14
_RGB_TO_LMS = np.array([[1688, 2146, 262], [683, 2951, 462], [99, 309, 3688]]) / 4096
_LMS_TO_ICTCP = np.array([[2048, 2048, 0], [6610, -13613, 7003], [17933, -17390, -543]]) / 4096
_OWN_MATRICES = {
    _YCGCO: np.array([[1, -1, 1], [1, 1, 0], [1, -1, -1]], np.float32),
    # Leaving out the curve between the two steps is exact for greys, and dulls vivid colours.
    _ICTCP: np.linalg.inv(_LMS_TO_ICTCP @ _RGB_TO_LMS).astype(np.float32),
}
_TALLEST_SD = 576
_WIDE = (ColorPrimaries.BT2020, ColorPrimaries.SMPTE432)
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


class Renderer:
    """Makes images of one video's frames. `size` is that of the first at full size."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: float, matrix: bytes) -> None:
        self._aspect = pixel_aspect if 0.25 <= pixel_aspect <= 4 else 1
        self._scaler = VideoReformatter()
        signs = _signs(matrix) if matrix else ()
        self._turn = _TURNS.get(signs)
        width, height = self._scaled(first, None)
        self.size = (height, width) if self._turn is not None and signs[1] else (width, height)

    def __call__(self, frame: av.VideoFrame, short_side: int | None = None) -> Image.Image:
        """Shrunk so that its short side is at most `short_side`."""
        size = self._scaled(frame, short_side)
        pixels = self._rgb(frame, size[0], frame.height if frame.interlaced_frame else size[1])
        if frame.interlaced_frame:  # Its two fields show different times.
            image = Image.fromarray(pixels[::2]).resize(size, Image.Resampling.BICUBIC)
        else:
            image = Image.fromarray(pixels)
        if frame.color_primaries in _WIDE or frame.color_trc in _HDR:
            image = image.filter(_colour_table(Coded(frame.color_primaries, frame.color_trc)))
        return image if self._turn is None else image.transpose(self._turn)

    def _rgb(self, frame: av.VideoFrame, width: int, height: int) -> NDArray[Any]:
        scale = functools.partial(
            self._scaler.reformat, frame, width, height, interpolation="BICUBIC", threads=1
        )
        if frame.colorspace not in _OWN_MATRICES or frame.format.is_rgb:
            return scale("rgb24", _stand_in(frame)).to_ndarray()
        same = Colorspace.ITU601  # On both sides, so that the planes are only scaled.
        planes = scale("yuv444p", same, same, dst_color_range=ColorRange.JPEG).to_ndarray()
        centred = np.moveaxis(planes, 0, -1) - np.array([0, 128, 128], np.float32)
        rgb: NDArray[Any] = np.rint(centred @ _OWN_MATRICES[frame.colorspace].T)
        return rgb.clip(0, 255).astype(np.uint8)

    def _scaled(self, frame: av.VideoFrame, short_side: int | None) -> tuple[int, int]:
        width, height = frame.width * self._aspect, frame.height
        scale = min(1, short_side / min(width, height)) if short_side else 1
        return max(1, round(width * scale)), max(1, round(height * scale))


def _stand_in(frame: av.VideoFrame) -> Colorspace | None:
    """The likeliest matrix, where a file names none, or one that FFmpeg's scaler refuses."""
    if frame.colorspace in _SCALERS_MATRICES:
        return None
    if frame.color_primaries == ColorPrimaries.BT2020:
        return Colorspace.BT2020
    # Players take HD for BT.709 and the rest for BT.601.
    return Colorspace.ITU709 if min(frame.width, frame.height) > _TALLEST_SD else Colorspace.ITU601


def _signs(matrix: bytes) -> tuple[int, ...]:
    a, b, _, c, d = struct.unpack_from("5i", matrix)
    return tuple(round(entry / max(abs(a), abs(b), 1)) for entry in (a, b, c, d))


@functools.lru_cache(maxsize=4)
def _colour_table(colours: Coded) -> ImageFilter.Color3DLUT:
    """The mapping that photos get, as a table that is quick enough for playing."""
    levels = np.arange(0, 256, 5, dtype=np.uint8)
    blue, green, red = np.meshgrid(levels, levels, levels, indexing="ij")
    grid = Image.fromarray(np.stack([red, green, blue], axis=-1).reshape(len(levels), -1, 3))
    table = np.asarray(to_srgb(grid, colours), np.float32).reshape(-1, 3) / 255
    return ImageFilter.Color3DLUT(len(levels), table)
