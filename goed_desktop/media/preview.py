"""The small cached copy of a photo, which thumbnails and all features are made from."""

import io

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
