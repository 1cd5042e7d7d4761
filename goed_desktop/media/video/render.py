"""A decoded frame to an upright sRGB image with square pixels."""

import functools
import struct

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, VideoReformatter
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
_UNSPECIFIED = 2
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
        # Where a file is silent, players take HD for BT.709 and the rest for BT.601.
        is_untagged_hd = frame.colorspace == _UNSPECIFIED and (
            min(frame.width, frame.height) > _TALLEST_SD
        )
        pixels = self._scaler.reformat(
            frame,
            size[0],
            frame.height if frame.interlaced_frame else size[1],
            "rgb24",
            Colorspace.ITU709 if is_untagged_hd else None,
            interpolation="BICUBIC",
            threads=1,
        ).to_ndarray()
        if frame.interlaced_frame:  # Its two fields show different times.
            image = Image.fromarray(pixels[::2]).resize(size, Image.Resampling.BICUBIC)
        else:
            image = Image.fromarray(pixels)
        if frame.color_primaries in _WIDE or frame.color_trc in _HDR:
            image = image.filter(_colour_table(Coded(frame.color_primaries, frame.color_trc)))
        return image if self._turn is None else image.transpose(self._turn)

    def _scaled(self, frame: av.VideoFrame, short_side: int | None) -> tuple[int, int]:
        width, height = frame.width * self._aspect, frame.height
        scale = min(1, short_side / min(width, height)) if short_side else 1
        return max(1, round(width * scale)), max(1, round(height * scale))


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
