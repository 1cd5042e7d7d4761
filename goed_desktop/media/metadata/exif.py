"""What EXIF's tags mean, whether Exiv2 found them for a photo's facts or its decoder did."""

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime

from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.dates import dates
from goed_desktop.media.metadata.fields import Date, DateSource, Facts

TAGS = {
    "Photo": "DateTimeOriginal SubSecTimeOriginal DateTimeDigitized SubSecTimeDigitized"
    " OffsetTimeOriginal OffsetTimeDigitized UserComment",
    "Image": "Make Model DateTime DateTimeOriginal ImageDescription Rating"
    " XPTitle XPSubject XPComment XPKeywords",
    "GPSInfo": "GPSLatitude GPSLatitudeRef GPSLongitude GPSLongitudeRef GPSDateStamp GPSTimeStamp",
}
"""Those that facts come from, by directory."""
_CLOCKS = {"Original": DateSource.CAMERA, "Digitized": DateSource.DIGITISED, "": DateSource.SAVED}
_WHOLE_DATE = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?)(?:\D+(\d\d?)\D(\d\d?)(?:\D(\d\d?))?)?")
_CHARSET = re.compile(r'^charset="?\w+"? ?|^binary comment$')  # Exiv2's own words.
_LISTED_BYTES = re.compile(r"(\d{1,3} ){7,}\d{1,3}")


class Exif:
    """A photo's tags. `values` gives those of a name, as more than one directory may have it."""

    def __init__(self, values: Callable[[str], list[str]]) -> None:
        self._values = values

    def camera(self) -> str:
        return fields.camera(self._tag("Make"), self._tag("Model"))

    def taken(self) -> float | None:
        """The first clock that shows a whole date, true or not. Stored signatures hold this."""
        for kind in _CLOCKS:
            if found := _WHOLE_DATE.match(self._tag(f"DateTime{kind}")):
                year, month, day, hour, minute, second = map(int, found.groups("0"))
                try:
                    whole = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
                except ValueError:  # A clock that was never set writes zeros.
                    continue
                return whole.timestamp() + float(self._fraction(kind) or 0)
        return None

    def facts(self) -> Facts:
        if _LISTED_BYTES.fullmatch(
            comment := self._tag("UserComment")
        ):  # As Pillow saves it again.
            comment = _bytes_in(comment)[8:].replace(b"\0", b"").decode(errors="ignore").strip()
        return Facts(
            dates=self._dates("Original")
            + self._dates("Digitized")
            + self._gps_clock()
            + self._dates(""),
            position=fields.position(self._degrees("GPSLatitude"), self._degrees("GPSLongitude")),
            title=fields.prose(self._windows("Title")),
            caption=fields.prose(
                self._tag("ImageDescription"),
                self._windows("Subject"),
                self._windows("Comment"),
                fields.comment(_CHARSET.sub("", comment)),
            ),
            keywords=fields.names(self._windows("Keywords").split(";")),
            rating=fields.rating(self._tag("Rating")),
            camera=self.camera(),
        )

    def _every(self, name: str) -> list[str]:
        return [value.partition("\0")[0].strip() for value in self._values(name)]

    def _tag(self, name: str) -> str:
        return next(iter(self._every(name)), "")

    def _fraction(self, kind: str) -> str:
        return f".{digits}" if (digits := self._tag(f"SubSecTime{kind}")).isdecimal() else ""

    def _dates(self, kind: str) -> tuple[Date, ...]:
        ending = self._fraction(kind) + self._tag(f"OffsetTime{kind}")
        return dates(_CLOCKS[kind], *(clock + ending for clock in self._every(f"DateTime{kind}")))

    def _gps_clock(self) -> tuple[Date, ...]:
        hours = _sexagesimal(self._tag("GPSTimeStamp"))
        return tuple(
            Date(day.source, day.seconds + hours * 3600, is_utc=True) if 0 <= hours <= 24 else day
            for day in dates(DateSource.GPS, self._tag("GPSDateStamp")[:10])
        )

    def _degrees(self, name: str) -> float:
        size = _sexagesimal(self._tag(name))
        return -size if self._tag(f"{name}Ref").upper().startswith(("S", "W")) else size

    def _windows(self, name: str) -> str:
        """Explorer's fields are UTF-16, kept as lists of bytes."""
        return _bytes_in(self._tag(f"XP{name}")).decode("utf-16-le", "ignore")


def _bytes_in(listed: str) -> bytes:
    return bytes(int(number) & 255 for number in re.findall(r"\d+", listed))


def _sexagesimal(fractions: str) -> float:
    """Degrees or hours from "38/1 42/1 5004/100". Some cameras write unused seconds as 0/0."""
    parts = re.findall(r"(\d+)/(\d+)", fractions)[:3]
    if not parts or not int(parts[0][1]):
        return math.nan
    values = [int(above) / int(below) if int(below) else 0 for above, below in parts]
    return float(sum(value / 60**place for place, value in enumerate(values)))
