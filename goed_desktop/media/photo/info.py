"""What EXIF says about a photo. Each field is read alone, so damage to one costs no other."""

import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import BinaryIO, TypeVar

from PIL import Image
from PIL.ExifTags import IFD, Base, Interop

from goed_desktop.media.metadata.fields import camera

T = TypeVar("T")

_MOMENT = re.compile(r"\s*(\d{4})\D(\d\d?)\D(\d\d?)(?:\D+(\d\d?)\D(\d\d?)(?:\D(\d\d?))?)?")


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
    return PhotoInfo(
        format,
        *size,
        unless_damaged(lambda: _taken(exif), None),
        unless_damaged(lambda: _camera(exif), ""),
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


def _taken(exif: Image.Exif) -> float | None:
    tags = ChainMap(unless_damaged(lambda: exif.get_ifd(IFD.Exif), {}), exif)
    for moment, fraction in (
        (Base.DateTimeOriginal, Base.SubsecTimeOriginal),
        (Base.DateTimeDigitized, Base.SubsecTimeDigitized),
        (Base.DateTime, Base.SubsecTime),
    ):
        if found := _MOMENT.match(_text(tags.get(moment))):
            year, month, day, hour, minute, second = map(int, found.groups("0"))
            try:
                whole = datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()
            except ValueError:  # A clock that was never set writes zeros.
                continue
            digits = _text(tags.get(fraction))
            return whole + (float(f"0.{digits}") if digits.isdecimal() else 0)
    return None


def _camera(exif: Image.Exif) -> str:
    return camera(_text(exif.get(Base.Make)), _text(exif.get(Base.Model)))


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return value.partition("\0")[0].strip() if isinstance(value, str) else ""
