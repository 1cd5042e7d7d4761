from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from goed_desktop.library.photos import Photos
from goed_desktop.organise.trips import find_trips

BERLIN, LISBON, PORTO, MADRID = (52.52, 13.4), (38.72, -9.14), (41.15, -8.61), (40.42, -3.7)
NOWHERE = np.nan, np.nan
SUNDAYS_AT_HOME = [(day, BERLIN, 2) for day in range(3, 300, 7) if not 90 < day < 130]


def trips(*days, folder="2019-06"):
    """From each day's number, position and count of photos. Days 100 to 109 are in `folder`."""
    rows = [(day * 86400.0 + n, *at) for day, at, count in days for n in range(count)]
    photos = Photos.unnamed(len(rows))
    photos.has_facts[:] = True
    photos.date[:], photos.latitude[:], photos.longitude[:] = np.reshape(rows, (-1, 3)).T
    is_filed = (photos.date // 86400 // 10 == 10).astype(photos.folder.dtype)
    photos = replace(photos, folder=is_filed, folders={0: "/photos", 1: f"/photos/{folder}"})
    return [
        (
            trip.name,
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


@pytest.mark.parametrize(
    ("name", "stops"),
    [
        ("Copenhagen and Helsingør", [(55.68, 12.57), (56.03, 12.6)]),  # Not "Capital Region".
        ("Iceland", [(64.14, -21.9), (64.06, -21.95), (64.17, -21.7)]),
        ("Tuscany", [(43.77, 11.25), (43.32, 11.33)]),
        ("Bali", [(-8.5, 115.26), (-8.65, 115.22), (-8.72, 115.17)]),
        ("Portugal, Spain and France", [LISBON, MADRID, (48.86, 2.35)]),
        ("Portugal, Spain and 2 more countries", [LISBON, MADRID, (48.86, 2.35), (41.9, 12.5)]),
    ],
)
def test_a_trip_is_called_what_a_traveller_would_call_it(name, stops):
    [(found, *_)] = trips(*SUNDAYS_AT_HOME, *((100 + n, at, 5) for n, at in enumerate(stops)))
    assert found == name


def test_a_day_at_home_ends_a_trip_and_a_party_at_home_is_none():
    days = [(100, LISBON, 5), (101, BERLIN, 80), (102, MADRID, 5), (120, PORTO, 2)]
    assert trips(*SUNDAYS_AT_HOME, *days) == [("Madrid", 102, 102), ("Lisbon", 100, 100)]


def test_without_positions_a_run_of_busy_days_is_a_trip():
    usual = [(day, NOWHERE, count) for day, _, count in SUNDAYS_AT_HOME]
    busy = [(100, NOWHERE, 30), (101, NOWHERE, 20), (120, NOWHERE, 40)]
    assert trips(*usual, *busy, folder="Ski week") == [("Ski week", 100, 101)]
    for no_name in ("2019-06", "100CANON", "DCIM", "New folder (2)"):
        assert trips(*usual, *busy, folder=no_name) == []
    assert trips() == []
