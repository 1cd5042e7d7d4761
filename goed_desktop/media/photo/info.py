"""What a photo's header says. Each field is read alone, so damage to one costs no other."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO, TypeVar

from PIL import Image
from PIL.ExifTags import IFD, Base, Interop

from goed_desktop.media.metadata.exif import Exif

T = TypeVar("T")


@dataclass(frozen=True)
class PhotoInfo:
    """What a photo's own header says."""

    format: str
    width: int
    """Of the upright original, as is the height."""
    height: int
    taken: float | None = None
    """The time on the camera's clock, in seconds, read as if it were UTC.

    It tells bursts and edits apart. The date that users see is among the file's `facts`.
    Stored signatures hold it, so it is read by the decoder, which unlike Exiv2 gets past damage.
    """
    camera: str = ""
    has_more_frames: bool = False
    """An animation, or a document of several pages."""
    duration: float | None = None
    """Of a video, in seconds."""


def unless_damaged(read: Callable[[], T], otherwise: T) -> T:
    try:
        return read()
    except Exception:  # Damaged metadata fails in every way that Python has.
        return otherwise


def describe(format: str, size: tuple[int, int], exif: Image.Exif) -> PhotoInfo:
    tags = ChainMap(unless_damaged(lambda: exif.get_ifd(IFD.Exif), {}), exif)

    def values(name: str) -> list[str]:
        value = tags.get(Base[name.replace("SubSec", "Subsec")])  # As Pillow spells it.
        text = value.decode(errors="replace") if isinstance(value, bytes) else value
        return [text] if isinstance(text, str) else []

    said = Exif(values)
    return PhotoInfo(
        format, *size, unless_damaged(said.taken, None), unless_damaged(said.camera, "")
    )


def tiff_tags(file: BinaryIO) -> Image.Exif:
    """The tags of a file that is laid out as TIFF; none for any other. They read on from `file`."""

    def read() -> Image.Exif:
        exif = Image.Exif()
        file.seek(0)
        exif.load_from_fp(file)
        return exif

    return unless_damaged(read, Image.Exif())


def orientation_of(exif: Image.Exif) -> int:
    return unless_damaged(lambda: int(exif[Base.Orientation]), 1)


def is_adobe_rgb(exif: Image.Exif) -> bool:
    """Cameras set to Adobe RGB embed no profile: they say so with this index."""
    return unless_damaged(lambda: exif.get_ifd(IFD.Interop)[Interop.InteropIndex] == "R03", False)
