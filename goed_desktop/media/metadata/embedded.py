"""The facts inside a photo: its XMP, IPTC and EXIF, trusted in that order but for dates."""

import math
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from goed_desktop.base.crashes import reading
from goed_desktop.media.formats import Kind, kind_of
from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.blocks import read_blocks
from goed_desktop.media.metadata.dates import dates
from goed_desktop.media.metadata.fields import Date, DateSource, Facts
from goed_desktop.media.metadata.xmp import xmp_facts

_EXIF_TAGS = {
    "Image": "Make Model DateTime DateTimeOriginal ImageDescription Rating"
    " XPTitle XPSubject XPComment XPKeywords",
    "Photo": "DateTimeOriginal SubSecTimeOriginal DateTimeDigitized SubSecTimeDigitized"
    " OffsetTimeOriginal OffsetTimeDigitized UserComment",
    "GPSInfo": "GPSLatitude GPSLatitudeRef GPSLongitude GPSLongitudeRef GPSDateStamp GPSTimeStamp",
}
_EXIF_KEYS = [f"Exif.{group}.{tag}" for group, tags in _EXIF_TAGS.items() for tag in tags.split()]
_CHARSET = re.compile(r'^charset="?\w+"? ?|^binary comment$')  # Exiv2's own words.
_LISTED_BYTES = re.compile(r"(\d{1,3} ){7,}\d{1,3}")

_Tags = dict[str, list[str]]


def embedded_facts(path: Path) -> Facts:
    """Damage costs only the facts that it touches. Raises `OSError` if the disk fails."""
    with reading(path):
        return _facts_in(path)


def _facts_in(path: Path) -> Facts:
    if kind_of(str(path)) is Kind.VIDEO:
        from goed_desktop.media.metadata.video_tags import video_facts

        # Older cameras keep a video's EXIF in a thumbnail beside it.
        thumbnails = filter(Path.is_file, map(path.with_suffix, (".THM", ".thm")))
        return fields.merged([*map(embedded_facts, islice(thumbnails, 1)), video_facts(path)])
    blocks = read_blocks(path, _EXIF_KEYS)
    exif = _exif_facts(blocks.tags) if blocks.tags else Facts()
    iptc = _iptc_facts(blocks.tags) if blocks.tags else Facts()
    xmp = xmp_facts(blocks.xmp) if blocks.xmp else Facts()
    facts = fields.merged([xmp, iptc, exif])
    # XMP's copy of the position is rounded, and goes stale when a tool corrects only the EXIF.
    return replace(facts, position=exif.position or xmp.position)


def _exif_facts(tags: _Tags) -> Facts:
    def tag(name: str) -> str:
        return tags.get(f"Exif.{name}", [""])[0].partition("\0")[0].strip()

    def windows(name: str) -> str:
        """Explorer's fields are UTF-16, kept as lists of bytes."""
        return _bytes_in(tag(f"Image.XP{name}")).decode("utf-16-le", "ignore")

    def time(kind: str) -> str:
        clock, fraction = tag(f"Photo.DateTime{kind}"), tag(f"Photo.SubSecTime{kind}")
        return clock + f".{fraction}" * fraction.isdecimal() + tag(f"Photo.OffsetTime{kind}")

    def degrees(name: str) -> float:
        size = _sexagesimal(tag(f"GPSInfo.{name}"))
        return -size if tag(f"GPSInfo.{name}Ref").upper().startswith(("S", "W")) else size

    hours = _sexagesimal(tag("GPSInfo.GPSTimeStamp"))
    gps_clock = tuple(
        Date(day.source, day.seconds + hours * 3600, is_utc=True) if 0 <= hours <= 24 else day
        for day in dates(DateSource.GPS, tag("GPSInfo.GPSDateStamp")[:10])
    )
    if _LISTED_BYTES.fullmatch(comment := tag("Photo.UserComment")):  # As Pillow saves it again.
        comment = _bytes_in(comment)[8:].replace(b"\0", b"").decode(errors="ignore").strip()
    comment = fields.comment(_CHARSET.sub("", comment))
    return Facts(
        dates=dates(DateSource.CAMERA, time("Original"), tag("Image.DateTimeOriginal"))
        + dates(DateSource.DIGITISED, time("Digitized"))
        + gps_clock
        + dates(DateSource.SAVED, tag("Image.DateTime")),
        position=fields.position(degrees("GPSLatitude"), degrees("GPSLongitude")),
        title=fields.prose(windows("Title")),
        caption=fields.prose(
            tag("Image.ImageDescription"), windows("Subject"), windows("Comment"), comment
        ),
        keywords=fields.names(windows("Keywords").split(";")),
        rating=fields.rating(tag("Image.Rating")),
        camera=fields.camera(tag("Image.Make"), tag("Image.Model")),
    )


def _iptc_facts(tags: _Tags) -> Facts:
    def every(name: str) -> list[str]:
        return tags.get(f"Iptc.Application2.{name}", [""])

    def tag(name: str) -> str:
        return every(name)[0]

    created = f"{tag('DateCreated')} {tag('TimeCreated')}"
    digitised = f"{tag('DigitizationDate')} {tag('DigitizationTime')}"
    return Facts(
        dates=dates(DateSource.DESCRIPTION, created) + dates(DateSource.DIGITISED, digitised),
        location=fields.location(
            tag("SubLocation"),
            tag("City"),
            tag("ProvinceState"),
            tag("CountryName") or tag("CountryCode"),
        ),
        title=fields.prose(tag("ObjectName"), tag("Headline")),
        caption=fields.prose(tag("Caption")),
        keywords=fields.names(every("Keywords")),
    )


def _bytes_in(listed: str) -> bytes:
    return bytes(int(number) & 255 for number in re.findall(r"\d+", listed))


def _sexagesimal(fractions: str) -> float:
    """Degrees or hours from "38/1 42/1 5004/100". Some cameras write unused seconds as 0/0."""
    parts = re.findall(r"(\d+)/(\d+)", fractions)[:3]
    if not parts or not int(parts[0][1]):
        return math.nan
    values = [int(above) / int(below) if int(below) else 0 for above, below in parts]
    return float(sum(value / 60**place for place, value in enumerate(values)))
