"""Chooses one date among those that a file, its sidecars and its name give."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from goed_desktop.library.facts.gazetteer import gazetteer
from goed_desktop.media.metadata.dates import DAY, HOUR, are_zones_apart
from goed_desktop.media.metadata.fields import Date, DateSource, Position

_CREATED = (DateSource.DESCRIPTION, DateSource.DIGITISED)


def date_taken(dates: Sequence[Date], position: Position | None) -> Date:
    """The most trusted, in local time. A year, month or day yields to a time within it."""
    ranked = sorted(dates, key=lambda date: date.source)
    best = _at_the_scene(ranked[0], dates, position)
    for date in ranked[1:]:
        if best.span >= DAY and date.span < best.span and date.source < DateSource.UPLOADED:
            local = _at_the_scene(date, dates, position)
            best = local if best.holds(local.seconds) else best
    return best


def corrections(said: Sequence[Date], own: Sequence[Date], position: Position | None) -> list[Date]:
    """Of a sidecar's dates. Editors copy the photo's `own` into it, and those correct nothing."""
    own = [date for date in own if date.source <= DateSource.DIGITISED]
    return [
        date._replace(source=DateSource.SIDECAR) if date.source in _CREATED else date
        for date in said
        if not _repeats(date, own, position)
    ]


def _repeats(said: Date, own: Sequence[Date], position: Position | None) -> bool:
    if any(said.holds(date.seconds) for date in own):
        return True
    if said.zone is None:
        return False
    moment = said._replace(seconds=said.seconds - said.zone)
    scene = _offset(moment.seconds, position) if position else None
    if said.zone == scene:  # The user has put right a clock that was still on the time of home.
        return False
    clocks = [date for date in own if not date.is_utc and date.span < DAY]
    stated = [date.zone for date in clocks if date.zone is not None]
    if any(moment.holds(date.seconds - zone) for date in clocks for zone in stated):
        return True
    if any(date.zone is not None and date.source is DateSource.CAMERA for date in clocks):
        return False
    if said.zone == 0:  # Programs give UTC for any zone. Another zone may be a shift by the user.
        middle, slack = said.seconds + said.span / 2, said.span / 2 + 1
        return any(are_zones_apart(date.seconds - middle, slack) for date in clocks)
    return scene is not None and any(moment.holds(date.seconds - scene) for date in clocks)


def _at_the_scene(date: Date, dates: Sequence[Date], position: Position | None) -> Date:
    """The same moment on a local clock: the file's own, or else by its position, or else ours."""
    if not date.is_utc:
        return date
    clocks = sorted((each for each in dates if not each.is_utc), key=lambda each: each[:2])
    for local in clocks:
        is_same = are_zones_apart(local.seconds - date.seconds)
        is_corrected = date.source is DateSource.SIDECAR and local.source < DateSource.NAME
        if is_same and not is_corrected and local.source < DateSource.SAVED and local.seconds % DAY:
            return local
    stated = [] if position else [each.zone for each in clocks if each.zone]
    zone = stated[0] if stated else _offset(date.seconds, position)
    return Date(date.source, date.seconds + zone, zone=zone)


def _offset(seconds: float, position: Position | None) -> float:
    if position is None:  # Windows knows no local time before 1970.
        return time.localtime(max(seconds, 48 * HOUR)).tm_gmtoff
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    try:
        zone = ZoneInfo(gazetteer().zone(*position) or f"Etc/GMT{round(-position[1] / 15):+}")
    except ZoneInfoNotFoundError:  # Newer than the system's list.
        return position[1] / 15 * HOUR
    return (moment.astimezone(zone).utcoffset() or timedelta()).total_seconds()
