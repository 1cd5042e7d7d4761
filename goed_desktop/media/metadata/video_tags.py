"""What a video's container says about when, where and with what it was taken."""

import re
from pathlib import Path

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.fields import Facts, Position
from goed_desktop.media.metadata.video_clock import video_dates
from goed_desktop.media.metadata.xmp import xmp_facts
from goed_desktop.media.video.container import Container

_APPLE = "com.apple.quicktime."
_ISO_6709 = re.compile(r"([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)(?![\d.])")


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
