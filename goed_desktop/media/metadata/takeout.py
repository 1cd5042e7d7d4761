"""The facts in the JSON file that Google Takeout puts beside a photo or video."""

import json
import math
from typing import Any

from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.dates import is_unset
from goed_desktop.media.metadata.fields import Date, DateSource, Facts

_YEARS_1826_TO_2200 = -4.55e9, 7.26e9
_AT_UPLOAD_SECONDS = 120


def takeout_facts(data: bytes) -> Facts:
    """None from a file that is damaged, or some other program's."""
    try:
        said = json.loads(data)
    except (ValueError, RecursionError):
        return Facts()
    if not isinstance(said, dict) or not said.keys() & {"photoTakenTime", "geoData", "geoDataExif"}:
        return Facts()
    positions = (
        fields.position(_number(said.get(key), "latitude"), _number(said.get(key), "longitude"))
        for key in ("geoData", "geoDataExif")
    )
    people = said["people"] if isinstance(said.get("people"), list) else []
    return Facts(
        dates=_dates(said),
        position=next(filter(None, positions), None),
        caption=fields.prose(_text(said, "description")),  # Its "title" is only the file's name.
        people=fields.names(_text(person, "name") for person in people[: fields.MAX_NAMES]),
        rating=5 if said.get("favorited") is True else None,
    )


def _dates(said: dict[str, Any]) -> tuple[Date, ...]:
    taken = _number(said.get("photoTakenTime"), "timestamp")
    earliest, latest = _YEARS_1826_TO_2200
    if not earliest < taken < latest:
        return ()
    # Google gives a photo that has no date the time of its upload.
    at_upload = abs(taken - _number(said.get("creationTime"), "timestamp")) < _AT_UPLOAD_SECONDS
    date = Date(DateSource.UPLOADED if at_upload else DateSource.TAKEOUT, taken, is_utc=True)
    return () if is_unset(date) else (date,)


def _number(holder: Any, key: str) -> float:
    try:
        return float(holder[key])
    except (TypeError, KeyError, ValueError, OverflowError):
        return math.nan


def _text(holder: Any, key: str) -> str:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else ""
