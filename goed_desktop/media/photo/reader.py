"""Any photo file to an upright sRGB image."""

import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from PIL import Image
from PIL.ExifTags import Base

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.colour import to_srgb
from goed_desktop.media.formats import Kind, format_of, kind_of_content
from goed_desktop.media.photo.common import open_common
from goed_desktop.media.photo.info import PhotoInfo, describe, tiff_tags, unless_damaged
from goed_desktop.media.photo.jpeg2000 import open_jpeg2000
from goed_desktop.media.photo.opened import PIXEL_LIMIT, TOO_LARGE, OpenedPhoto, check_size, size_of
from goed_desktop.media.photo.psd import open_psd
from goed_desktop.media.photo.shrink import shrunk

Image.MAX_IMAGE_PIXELS = PIXEL_LIMIT
# Blocks this large go back to the system when freed. Smaller ones stay with each thread's heap.
Image.core.set_block_size(64 * 2**20)  # type: ignore[attr-defined]
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")  # About odd metadata.

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_COLOUR_FILTER_ARRAY = 32803
_ROUGH_PIXELS = 40_000_000


class _MemoryBudget:
    """A number of bytes, lent in the order asked. A job that needs more than all runs alone."""

    def __init__(self, size: int) -> None:
        self._size = self._free = size
        self._queue = threading.Lock()
        self._returned = threading.Condition()

    @contextmanager
    def taken(self, wanted: int) -> Iterator[None]:
        share = min(wanted, self._size)
        with self._queue, self._returned:
            self._returned.wait_for(lambda: self._free >= share)
            self._free -= share
        try:
            yield
        finally:
            with self._returned:
                self._free += share
                self._returned.notify()


_MEMORY = _MemoryBudget(400 * 2**20)  # For all decoding threads together.


class Decoded(NamedTuple):
    """The upright sRGB image, and what its file says about it."""

    image: Image.Image
    info: PhotoInfo


def decode_photo(
    file: BinaryIO, head: bytes, short_side: int | None, *, rough: bool = False
) -> Decoded:
    format = format_of(head)
    if format is None:
        if kind_of_content(head) is Kind.VIDEO:
            raise UnreadablePhoto("a video, not a photo")
        raise UnreadablePhoto("not a photo in a known format" if head else "an empty file")
    try:
        opened = _open(file, format, short_side)
        check_size(opened.size)
        with _MEMORY.taken(opened.memory):
            decoded = _render(opened, short_side, rough)
            del opened  # It holds the pixels, which must go before the next thread comes in.
        return decoded
    except UnreadablePhoto:
        raise
    except Image.DecompressionBombError as error:
        raise UnreadablePhoto(TOO_LARGE) from error
    except MemoryError as error:
        raise UnreadablePhoto("too large for the memory that is free") from error
    except Exception as error:  # Each codec has its own ways to fail.
        raise UnreadablePhoto(f"a damaged, incomplete or unusual {format} file") from error


def _open(file: BinaryIO, format: str, short_side: int | None) -> OpenedPhoto:
    """The rarer formats' libraries are slow to import, so each waits for its first file."""
    if format == "RAW" or (format == "TIFF" and unless_damaged(lambda: _may_be_raw(file), False)):
        from goed_desktop.media.photo.raw import open_raw

        try:
            return open_raw(file, short_side)
        except ValueError:
            if format == "RAW":
                raise
    file.seek(0)
    if format == "HEIC":
        from goed_desktop.media.photo.heic import open_heic

        return open_heic(file, short_side)
    if format == "JXL":
        from goed_desktop.media.photo.jxl import open_jxl

        return open_jxl(file, short_side)
    if format == "JP2":
        return open_jpeg2000(file, short_side)
    if format == "PSD":
        return open_psd(file)
    return open_common(file, format, short_side)


def _may_be_raw(tiff: BinaryIO) -> bool:
    """Most RAW formats are TIFF files, in which a plain reader finds only a thumbnail."""
    tags = tiff_tags(tiff)
    return (
        Base.DNGVersion in tags
        or (Base.SubIFDs in tags and Base.Make in tags)
        or tags.get(Base.PhotometricInterpretation, _COLOUR_FILTER_ARRAY) == _COLOUR_FILTER_ARRAY
    )


def _render(opened: OpenedPhoto, short_side: int | None, rough: bool) -> Decoded:
    pixels = opened.load()
    width, height = size_of(pixels.data)
    if rough:
        short_side = math.ceil(min(width, height) * math.sqrt(_ROUGH_PIXELS / (width * height)))
    image = to_srgb(shrunk(pixels.data, short_side), pixels.colours, rough=rough)
    if pixels.orientation in _TURNS:
        image = image.transpose(_TURNS[pixels.orientation])
    elif image is pixels.data and not (rough and image.format == "JPEG"):
        image = image.copy()  # Lets go of the reader and its file. A JPEG's holds little.
    image.info.clear()
    wide = (width >= height) != (pixels.orientation in (5, 6, 7, 8))
    short, long = sorted(opened.size)
    size = (long, short) if wide else (short, long)
    info = describe(opened.format, size, pixels.exif)
    return Decoded(image, replace(info, has_more_frames=opened.has_more_frames))
