"""What a video's container says about when, where and with what it was taken."""

import re
from pathlib import Path

import av

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.fields import Date, DateSource, Facts, Position
from goed_desktop.media.metadata.xmp import xmp_facts
from goed_desktop.media.video.container import Container

_APPLE = "com.apple.quicktime."
_ISO_6709 = re.compile(r"([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)(?![\d.])")
# AVCHD keeps the camera's clock in the picture stream, as decimal digits in tags 18 and 19.
_AVCHD_CLOCK = re.compile(rb"MDPM.(?:.{5})*?\x18.(.{3})\x19(.{4})", re.DOTALL)


def video_facts(path: Path) -> Facts:
    """None for a damaged file. Raises `OSError` if the disk fails."""
    try:
        with Container(path) as video:
            xmp = video.av.metadata.get("xmp")  # Where editors put keywords and ratings.
            return fields.merged([xmp_facts(xmp.encode()) if xmp else Facts(), _facts(video)])
    except UnreadablePhoto:
        return Facts()


def _facts(video: Container) -> Facts:
    tags = {name.lower(): value for name, value in video.av.metadata.items()}

    def tag(*names: str) -> str:
        return next((tags[name] for name in names if name in tags), "")

    return Facts(
        dates=(
            *fields.dates(DateSource.CAMERA, tag(_APPLE + "creationdate"), _avchd_clock(video)),
            *_created(video, tags),
        ),
        position=_position(tag(_APPLE + "location.iso6709", "location")),
        title=fields.line(tag(_APPLE + "title", "title")),
        caption=fields.prose(tag(_APPLE + "description", "description")),
        keywords=fields.names(tag(_APPLE + "keywords", "keywords").split(",")),
        camera=fields.camera(
            tag(_APPLE + "make", "com.android.manufacturer", "make"),
            tag(_APPLE + "model", "com.android.model", "model"),
        ),
    )


def _created(video: Container, tags: dict[str, str]) -> list[Date]:
    """When the file was made, which an export or a trim renews."""
    is_utc = video.format != "AVI"
    # Android writes the time at which recording stopped.
    earlier = (video.av.duration or 0) / av.time_base if "com.android.version" in tags else 0
    stated = tags.get("date", "")
    found = [
        *(fields.dates(DateSource.DESCRIPTION, stated, is_utc=stated.endswith("Z"))),
        *fields.dates(DateSource.DIGITISED, tags.get("creation_time", ""), is_utc=is_utc),
    ]
    return [date._replace(seconds=date.seconds - earlier) for date in found]


def _avchd_clock(video: Container) -> str:
    for stream in video.av.streams.video[:1] if video.format == "MTS" else ():
        head = bytes(next(video.packets(stream.index), b""))[:4096]
        if match := _AVCHD_CLOCK.search(head.replace(b"\0\0\3", b"\0\0")):  # H.264's escape.
            return (match[1] + match[2]).hex(":").replace(":", "", 1)
    return ""


def _position(written: str) -> Position | None:
    match = _ISO_6709.match(written)
    return fields.position(float(match[1]), float(match[2])) if match else None
