"""What a video's container says about when, where and with what it was taken.

Its `creation_time` should be UTC, but many cameras write local time.
"""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.boxes import outer_boxes
from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.dates import DAY, are_zones_apart, dates, name_dates
from goed_desktop.media.metadata.fields import Date, DateSource, Facts, Position
from goed_desktop.media.metadata.xmp import xmp_facts
from goed_desktop.media.video.container import Container

_APPLE = "com.apple.quicktime."
_ISO_6709 = re.compile(r"([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)(?![\d.])")
_SLACK = 10
"""Seconds between a camera's naming a file, starting it and closing it, beside the recording."""
_END_OF_1970 = 365 * DAY
_LARGEST_NOTE = 256 << 10
# AVCHD keeps the camera's clock in the picture stream, as decimal digits in tags 18 and 19.
_AVCHD_CLOCK = re.compile(rb"MDPM.(?:.{5})*?\x18.(.{3})\x19(.{4})", re.DOTALL)
# Most makers keep a date as in EXIF, each in a box of its own design. Sony's is in XML.
_NOTED_CLOCK = re.compile(
    rb'(\d{4}:\d\d:\d\d \d\d:\d\d:\d\d)\0|<CreationDate value="([-+:T\d]{25})"'
)
_MAKER_TAGS = ("make", "model", "comment", "encoder", "handler_name", "compatible_brands")
_KEEPS_UTC = re.compile(r"com\.android\.|com\.apple\.quicktime\.(make|model)|xavc|msnv")
_KEEPS_LOCAL = re.compile(
    r"gopro|ambarella|novatek|canon|caep|casio|fujifilm|kodak|nikon|niko\b|olympus|panasonic|pentax"
)
_NAME_OF_LOCAL = re.compile(r"(gopr|g[hpsx]\d\d|dsc[fn_]|mvi_|p[\da-c]\d\d|imgp|cimg)\d{4}(?!\d)")
_GOPRO_WITH_ZONES = re.compile(r"H2[2-9]\.")  # The firmware of HERO11 and later.


def video_facts(path: Path) -> Facts:
    """None for a damaged file. Raises `OSError` if the disk fails."""
    try:
        with Container(path) as video:
            xmp = video.av.metadata.get("xmp")  # Where editors put keywords and ratings.
            return fields.merged([xmp_facts(xmp.encode()) if xmp else Facts(), _facts(path, video)])
    except UnreadablePhoto:
        return Facts()


def _facts(path: Path, video: Container) -> Facts:
    tags = {name.lower(): value for name, value in video.av.metadata.items()}

    def tag(*names: str) -> str:
        return next((tags[name] for name in names if name in tags), "")

    return Facts(
        dates=video_dates(path, video, tags),
        position=_position(tag(_APPLE + "location.iso6709", "location")),
        title=fields.line(tag(_APPLE + "title", "title")),
        caption=fields.prose(tag(_APPLE + "description", "description")),
        keywords=fields.names(tag(_APPLE + "keywords", "keywords").split(",")),
        camera=fields.camera(
            tag(_APPLE + "make", "com.android.manufacturer", "make"),
            tag(_APPLE + "model", "com.android.model", "model"),
        ),
    )


def _position(written: str) -> Position | None:
    match = _ISO_6709.match(written)
    return fields.position(float(match[1]), float(match[2])) if match else None


def video_dates(path: Path, video: Container, tags: dict[str, str]) -> tuple[Date, ...]:
    said = dates(DateSource.CAMERA, tags.get("com.apple.quicktime.creationdate", ""))
    said += dates(DateSource.CAMERA, _avchd_clock(video))
    said += dates(DateSource.DESCRIPTION, tags.get("date", ""))
    noted = dates(DateSource.CAMERA, *_noted_clocks(path)) if video.format == "MP4" else ()
    # When the file was made, which an export or a trim renews.
    created = dates(DateSource.DIGITISED, tags.get("creation_time", ""))
    if not created:
        return said + noted
    if 0 <= created[0].seconds < _END_OF_1970:  # A clock that has run on from zero.
        return (*said, *noted, created[0]._replace(source=DateSource.SAVED))
    return (*said, _started(created[0], noted, path, video, tags))


def _started(
    created: Date, noted: tuple[Date, ...], path: Path, video: Container, tags: dict[str, str]
) -> Date:
    """By the surest evidence of the zone: the maker's clock, the name, the file, the maker."""
    length = (video.av.duration or 0) / av.time_base
    named = [date for date in name_dates(path.name) if not date.is_utc]
    for clock in (*noted, *named):  # Cameras stamp either the start of a recording or its end.
        ahead = (clock.seconds + lag - created.seconds for lag in (0, length))
        if clock.span < DAY and any(are_zones_apart(each, _SLACK) for each in ahead):
            return clock._replace(source=min(clock.source, created.source))
    seconds = created.seconds - (length if "com.android.version" in tags else 0)
    if zoned := re.fullmatch(r"([-+]\d\d)(\d\d)", tags.get("com.samsung.android.utc_offset", "")):
        zone = int(zoned[1]) * 3600 + int(zoned[1][0] + zoned[2]) * 60
        return Date(created.source, seconds + zone, zone=zone)
    is_local = video.format == "AVI" or _is_local(created.seconds, length, named, path, video, tags)
    return Date(created.source, seconds, is_utc=not is_local)


def _is_local(
    created: float,
    length: float,
    named: list[Date],
    path: Path,
    video: Container,
    tags: dict[str, str],
) -> bool:
    every = [tags, *(stream.metadata for stream in video.av.streams)]
    maker = " ".join([*tags, *(each.get(key, "") for each in every for key in _MAKER_TAGS)]).lower()
    if _KEEPS_UTC.search(maker):
        return False
    ahead = [created + lag - path.stat().st_mtime for lag in (0, length)]
    # A file's time that equals it proves little: a card's local times are often mounted as UTC.
    is_files_time = min(map(abs, ahead)) <= _SLACK
    if not is_files_time and any(are_zones_apart(each, _SLACK) for each in ahead):
        return True
    if _KEEPS_LOCAL.search(maker) or _NAME_OF_LOCAL.match(path.name.lower()):
        return not _GOPRO_WITH_ZONES.match(tags.get("firmware", ""))
    here = created + time.localtime(max(created, 2 * DAY)).tm_gmtoff
    return not is_files_time and any(day.holds(created) and not day.holds(here) for day in named)


def _noted_clocks(path: Path) -> list[str]:
    with path.open("rb") as file:
        found = (match for note in _notes(file) for match in _NOTED_CLOCK.finditer(note))
        return [(match[1] or match[2]).decode() for match in found]


def _notes(file: BinaryIO) -> Iterator[bytes]:
    """The boxes that makers fill as they please, beside the movie's header or in it."""
    for kind, end in outer_boxes(file):
        for inner, stop in (
            outer_boxes(file, file.tell(), end) if kind == b"moov" else [(kind, end)]
        ):
            if inner in (b"udta", b"uuid", b"meta"):
                yield file.read(min(max(stop - file.tell(), 0), _LARGEST_NOTE))


def _avchd_clock(video: Container) -> str:
    for stream in video.av.streams.video[:1] if video.format == "MTS" else ():
        head = bytes(next(video.packets(stream.index), b""))[:4096]
        if match := _AVCHD_CLOCK.search(head.replace(b"\0\0\3", b"\0\0")):  # H.264's escape.
            return (match[1] + match[2]).hex(":").replace(":", "", 1)
    return ""
