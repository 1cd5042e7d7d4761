"""Weighs what a file, its sidecars and its name say against one another."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from goed_desktop.library.facts.gazetteer import gazetteer
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.metadata.fields import Date, DateSource, Facts, Position, merged
from goed_desktop.media.metadata.file_names import name_dates
from goed_desktop.media.metadata.takeout import takeout_facts
from goed_desktop.media.metadata.xmp import xmp_facts

MAX_BYTES = {".xmp": 16 << 20, ".json": 1 << 20}
"""The sidecars that hold facts. Real JSON is 1 KB, and Lightroom's masks can fill megabytes."""

_CREATED = (DateSource.DESCRIPTION, DateSource.DIGITISED)
_HOUR = 3600


def read_facts(name: str, embedded: Facts, sidecars: Iterable[Path] = ()) -> Facts:
    """All the facts, with only the best date. The first of the `sidecars` is trusted most.

    Raises `OSError` if the disk fails.
    """
    said = [_sidecar_facts(path, embedded.dates) for path in sidecars]
    facts = merged([*said, embedded, Facts(name_dates(name))])
    if not facts.dates:
        return facts
    best = min(facts.dates, key=lambda date: date.source)
    if best.is_utc:
        best = _at_the_scene(best, facts.dates, facts.position)
    return replace(facts, dates=(best,))


def _sidecar_facts(path: Path, own: Sequence[Date]) -> Facts:
    suffix = path.suffix.lower()
    try:
        if (status := path.stat()).st_size > MAX_BYTES[suffix] or is_placeholder(status):
            return Facts()
        data = path.read_bytes()
    except (FileNotFoundError, PermissionError):
        return Facts()
    if suffix == ".json":
        return takeout_facts(data)
    facts = xmp_facts(data)
    # Editors copy the photo's dates into its sidecar. Only a new one is the user's correction.
    copied = [date.seconds for date in own if date.source <= DateSource.DIGITISED]
    dates = [
        date._replace(source=DateSource.SIDECAR) if date.source in _CREATED else date
        for date in facts.dates
        if all(abs(date.seconds - seconds) >= 1 for seconds in copied)
    ]
    return replace(facts, dates=tuple(dates))


def _at_the_scene(utc: Date, dates: Sequence[Date], position: Position | None) -> Date:
    """The same moment on a local clock: the file's own, or else by its position, or else ours."""
    for local in sorted(date for date in dates if not date.is_utc):
        ahead = local.seconds - utc.seconds
        in_some_zone = abs(ahead) <= 14 * _HOUR + 2 and (ahead + 2) % (_HOUR / 4) < 4
        if in_some_zone and local.source < DateSource.SAVED and local.seconds % (24 * _HOUR):
            return local
    return Date(utc.source, utc.seconds + _offset(utc.seconds, position))


def _offset(seconds: float, position: Position | None) -> float:
    if position is None:  # Windows knows no local time before 1970.
        return time.localtime(max(seconds, 48 * _HOUR)).tm_gmtoff
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    try:
        zone = ZoneInfo(gazetteer().zone(*position) or f"Etc/GMT{round(-position[1] / 15):+}")
    except ZoneInfoNotFoundError:  # Newer than the system's list.
        return position[1] / 15 * _HOUR
    return (moment.astimezone(zone).utcoffset() or timedelta()).total_seconds()
