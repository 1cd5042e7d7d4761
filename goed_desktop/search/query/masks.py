"""Which photos each kind of chip allows."""

from datetime import date
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.library.faces.names import showing
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.search.query.kind import Kind
from goed_desktop.search.query.ready_made import ready_made
from goed_desktop.search.query.year import FEASTS, OF_THE_WEEK

_DAY = 86400
_YEARS = range(1800, 2200)
_DAYS = np.arange(str(_YEARS.start), str(_YEARS.stop), dtype="M8[D]")
_MEASURED: WeakKeyDictionary[Photos, dict[str, Mask]] = WeakKeyDictionary()
"""Each mark asks again."""


def mask(photos: Photos, kind: Kind, value: Any) -> Mask:
    allowed: Mask
    match kind, value:
        case Kind.ANY, parts:
            allowed = np.logical_or.reduce([mask(photos, *part) for part in parts])
        case Kind.ALL, parts:
            allowed = np.logical_and.reduce([mask(photos, *part) for part in parts])
        case Kind.NOT, (part,):
            allowed = ~mask(photos, *part)
        case Kind.TAG, name:
            allowed = photos.finder.tagged(name) | showing(photos, name)
        case Kind.PERSON, name:
            allowed = showing(photos, name)
        case Kind.MENTIONS, words:
            allowed = photos.finder.mentioning(words)
        case Kind.WRITTEN, phrase:
            allowed = photos.finder.showing(phrase)
        case Kind.FOLDER, words:
            allowed = photos.finder.filed_under(words)
        case Kind.ALBUM, (_, hashes):
            allowed = np.zeros(len(photos), bool)
            allowed[photos.by_hash.find(list(hashes))[0]] = True
        case Kind.PLACE, name:
            allowed = photos.finder.in_place(name)
        case Kind.CAMERA, name:
            allowed = photos.finder.taken_with(name)
        case Kind.DATES, (since, until):
            allowed = photos.date >= (_start_of(since) if since else -np.inf)
            allowed &= photos.date < (_start_of(until) + _DAY if until else np.inf)
        case Kind.YEARLY, (since, until):
            allowed = _on_days(photos, _in_any_year(since, until))
        case Kind.RECURRING, name:
            allowed = _on_days(photos, _days_called(name))
        case Kind.STARS, (least, most):  # A rejected photo has -1.
            allowed = (photos.rating <= most) & (photos.rating >= least - (not least and most < 5))
        case Kind.SECONDS, (least, most):
            allowed = (photos.duration >= least) & (photos.duration <= (most or np.inf))
            allowed &= photos.video
        case Kind.ONLY, media:
            allowed = photos.video == (media == "videos")
        case Kind.FORMAT, name:
            allowed = photos.format == name.encode()
        case Kind.LOOKS, title:
            known = _MEASURED.setdefault(photos, {})
            if title not in known:
                search = ready_made(title)
                known[title] = (
                    search.log_odds(photos) > 0 if search else np.zeros(len(photos), bool)
                )
            allowed = known[title]
        case Kind.HAS, "place":
            allowed = photos.finder.places.known
        case _:
            allowed = photos.dated_by != DateSource.FILE
    return allowed


def _start_of(day: date) -> int:
    return (day - date(1970, 1, 1)).days * _DAY


def _on_days(photos: Photos, chosen: Mask) -> Mask:
    """By a table of days, since a million dates are slow to take apart."""
    days = (photos.date / _DAY - _DAYS[0].astype(int)).astype(int)
    return np.asarray(chosen.take(days, mode="clip"))


def _in_any_year(since: date, until: date) -> Mask:
    months = _DAYS.astype("M8[M]")
    numbers = (months.astype(int) % 12 + 1) * 100 + (_DAYS - months).astype(int) + 1
    first, last = (day.month * 100 + day.day for day in (since, until))
    join = np.logical_and if first <= last else np.logical_or
    return np.asarray(join(numbers >= first, numbers <= last))


def _days_called(name: str) -> Mask:
    if name in FEASTS:
        first, more = FEASTS[name]
        firsts = np.array([first(year) for year in _YEARS], "M8[D]")
        return np.isin(_DAYS, firsts[:, None] + np.arange(more + 1))
    return np.isin((_DAYS.astype(int) + date(1970, 1, 1).weekday()) % 7, OF_THE_WEEK.get(name, []))
