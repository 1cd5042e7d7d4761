"""What stands for a file in the cache: a small copy and, for a video, when its moments are.

Thumbnails and all features are made from that copy, the preview.
"""

import bisect
import io
from dataclasses import dataclass

from PIL import Image, JpegImagePlugin

from goed_desktop.base.errors import UnreadablePhoto

PREVIEW_SIDE = 288
"""The short side. JPEGs of 8 megapixels and more reach it by decoding at an eighth."""

_LONGEST_SIDE = 4 * PREVIEW_SIDE
_TINY_SIDE = 224


def encode_preview(image: Image.Image) -> bytes:
    if (scale := _LONGEST_SIDE / max(image.size)) < 1:
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        image = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    out = io.BytesIO()
    # The networks enlarge a tiny photo, and its artefacts with it. SigLIP notices halved colour.
    image.save(out, "JPEG", quality=98 if min(image.size) < _TINY_SIDE else 90, subsampling="4:4:4")
    return out.getvalue()


def open_preview(data: bytes) -> Image.Image:
    """Raises `UnreadablePhoto` if the bytes are damaged."""
    try:
        image = JpegImagePlugin.JpegImageFile(io.BytesIO(data))
        if max(image.size) > _LONGEST_SIDE or image.mode != "RGB":
            raise ValueError("not a preview")
        image.load()
    except (OSError, SyntaxError, ValueError) as error:
        raise UnreadablePhoto("a damaged preview") from error
    return image


@dataclass(frozen=True)
class Storyboard:
    """A video's moments, as far as it has been sampled. Times are in seconds."""

    times: tuple[float, ...] = ()
    spans: tuple[tuple[float, int], ...] = ()
    """When each stretch starts, and the moment that shows it. A view that returns has several."""
    reached: float = -1
    is_complete: bool = False

    def moment_at(self, time: float) -> int:
        return self.spans[max(0, bisect.bisect(self.spans, (time, len(self.times))) - 1)][1]
