from datetime import date

import numpy as np

from goed_desktop.library.photos import Photos
from goed_desktop.organise.trips import find_trips

BERLIN, LISBON, PORTO, MADRID = (52.52, 13.4), (38.72, -9.14), (41.15, -8.61), (40.42, -3.7)
NOWHERE = np.nan, np.nan
SUNDAYS_AT_HOME = [(day, BERLIN, 2) for day in range(3, 300, 7) if not 90 < day < 130]


def trips(*days):
    """From each day's number, position and count of photos."""
    rows = [(day * 86400.0 + n, *at) for day, at, count in days for n in range(count)]
    photos = Photos.unnamed(len(rows))
    photos.has_facts[:] = True
    photos.date[:], photos.latitude[:], photos.longitude[:] = np.reshape(rows, (-1, 3)).T
    return [
        (
            trip.place,
            *((end - date(1970, 1, 1)).days for end in (trip.scope.since, trip.scope.until)),
        )
        for trip in find_trips(photos, 10)
    ]


def test_a_trip_has_the_name_of_the_smallest_place_that_holds_it():
    city = [(100, LISBON, 4), (103, LISBON, 4)]
    tour = [(110, LISBON, 4), (111, PORTO, 4)]
    abroad = [(120, LISBON, 5), (121, MADRID, 4)]
    assert trips(*SUNDAYS_AT_HOME, *city, *tour, *abroad) == [
        ("Portugal and Spain", 120, 121),
        ("Portugal", 110, 111),
        ("Lisbon", 100, 103),
    ]


def test_a_day_at_home_ends_a_trip_and_a_party_at_home_is_none():
    days = [(100, LISBON, 5), (101, BERLIN, 80), (102, MADRID, 5), (120, PORTO, 2)]
    assert trips(*SUNDAYS_AT_HOME, *days) == [("Madrid", 102, 102), ("Lisbon", 100, 100)]


def test_without_positions_a_run_of_busy_days_is_a_trip():
    usual = [(day, NOWHERE, count) for day, _, count in SUNDAYS_AT_HOME]
    busy = [(100, NOWHERE, 30), (101, NOWHERE, 20), (120, NOWHERE, 40)]
    assert trips(*usual, *busy) == [("", 100, 101)]
    assert trips() == []
