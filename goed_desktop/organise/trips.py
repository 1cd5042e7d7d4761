"""Finding trips: runs of days away from the places where the photographer usually is."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Ints, Mask
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.organise.trip_names import folder_of, place_of
from goed_desktop.search.query.scope import Scope

_DAY, _EARTH_RADIUS_KM = 86400, 6371
HOME_KM = 60
HOME_WEEKS = 10
"""A place is home if it has photos from this many weeks, or from the most and at least four."""
LONGEST_PAUSE = 3
"""The days without a photo that do not end a trip."""
FEWEST_PHOTOS = 5


class Trip(NamedTuple):
    """Its rows are in order of time."""

    scope: Scope
    name: str
    rows: Ints


def find_trips(photos: Photos, most: int) -> list[Trip]:
    """Of those that have a name, the `most` with the most photos, the newest first."""
    rows = np.flatnonzero(photos.has_facts & (photos.dated_by < DateSource.UPLOADED))
    rows = rows[np.argsort(photos.date[rows], kind="stable")]
    if not len(rows):
        return []
    days, starts = np.unique((photos.date[rows] // _DAY).astype(int), return_index=True)
    bounds = np.append(starts, len(rows))
    spans = [rows[bounds[first] : bounds[last + 1]] for first, last in _runs(photos, rows, days)]
    largest = sorted((s for s in spans if len(s) >= FEWEST_PHOTOS), key=len, reverse=True)
    named = (trip for trip in (_trip(photos, span) for span in largest) if trip.name)
    return sorted(islice(named, most), key=lambda trip: -photos.date[trip.rows[0]])


def _runs(photos: Photos, rows: Ints, days: Ints) -> Iterator[tuple[int, int]]:
    """Each trip's first and last place in `days`. A day with no position counts if it is busy."""
    day_of = days.searchsorted(photos.date[rows] // _DAY)
    counts, has_position = np.bincount(day_of), ~np.isnan(photos.latitude[rows])
    placed, first, many = np.unique(day_of[has_position], return_index=True, return_counts=True)
    away, home = np.zeros((2, len(days)), bool)
    home[placed] = _is_home(photos, rows[has_position][first + many // 2], days[placed])
    away[placed] = ~home[placed]
    busy = ~home & (counts >= max(FEWEST_PHOTOS, 3 * np.median(counts)))
    members = np.flatnonzero(away | busy)
    ends = (np.diff(days[members]) > LONGEST_PAUSE + 1) | (np.diff(home.cumsum()[members]) > 0)
    for run in np.split(members, np.flatnonzero(ends) + 1):
        if away[run].any() or len(run) > 1:
            yield run[0], run[-1]


def _is_home(photos: Photos, rows: Ints, days: Ints) -> Mask:
    """For one photo a day."""
    degrees = np.column_stack([photos.latitude[rows], photos.longitude[rows]]).round(1)
    spots, spot_of = np.unique(degrees, axis=0, return_inverse=True)
    north, east = np.radians(spots.T, dtype=float)
    points = np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    )
    near = (points @ point > np.cos(HOME_KM / _EARTH_RADIUS_KM) for point in points)
    weeks = np.array([len(np.unique(days[each[spot_of]] // 7)) for each in near], int)
    is_home: Mask = weeks[spot_of] >= np.clip(weeks.max(initial=0), 4, HOME_WEEKS)
    return is_home


def _trip(photos: Photos, rows: Ints) -> Trip:
    since, until = (date(1970, 1, 1) + timedelta(photos.date[rows[end]] // _DAY) for end in (0, -1))
    scope, placed = Scope(since=since, until=until), rows[~np.isnan(photos.latitude[rows])]
    name, label = place_of(photos, placed)
    if label and photos.take(rows).finder.in_place(label).all():  # The filter would lose nothing.
        scope = replace(scope, place=label)
    return Trip(scope, name or folder_of(photos, rows), rows)
