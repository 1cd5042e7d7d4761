"""What a photo's folder and its neighbours in time say of it."""

from datetime import date

import pytest

from goed_desktop import Library, Scope
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind
from tests.described import KYOTO, LISBON, photo


def indexed(folder):
    (library := Library(folder, "moments")).index()
    return library.inventory().photos


def stems(photos, allowed):
    return {photos.path(row).stem for row in allowed.nonzero()[0]}


def test_a_folder_dates_only_the_files_that_have_no_date(tmp_path):
    root = tmp_path / "Backup 2003" / "photos"
    dated = {
        "Wedding 1987": "1987-01-01",
        "1987/06": "1987-06-01",
        "1987/Wedding/Church": "1987-01-01",
        "1990s/June 1994": "1994-06-01",
        "1975-12-24 Christmas": "1975-12-24",
        "24.12.1965": "1965-12-24",
        "3-4-1966": "1966-01-01",
        "19720508_zoo": "1972-05-08",
        "1985-1990": "1985-01-01",
    }
    undated = ["Scans", "1920x1080", "100CANON", "Room 2099"]
    for seed, name in enumerate([*dated, *undated]):
        photo(root / name / "scan.jpg", seed=seed)
    photo(root / "Wedding 1987" / "own.jpg", "2012:06:01 10:00:00")
    photos = indexed(root)
    for name in [*dated, *undated]:
        row = photos.row_of(root / name / "scan.jpg")
        day = str(photos.date[row].astype("M8[s]").astype("M8[D]"))
        is_by_folder = photos.dated_by[row] == DateSource.FOLDER
        assert (day if is_by_folder else None) == dated.get(name), name
    assert stems(photos, Scope(since=date(2012, 1, 1), until=date(2013, 1, 1)).allows(photos)) == {
        "own"
    }


def test_folders_are_searched_like_keywords_but_hidden_from_evaluation(tmp_path):
    photo(tmp_path / "Asia Trip" / "Day 1" / "a.jpg")
    photo(tmp_path / "Asia Trip 2" / "b.jpg", seed=1)
    photo(tmp_path / "Asian food" / "c.jpg", seed=2)
    (library := Library(tmp_path, "moments")).index()
    photos = library.corpus().photos
    for scope in (Scope(mentions="asia"), Scope(conditions=(Chip(Kind.FOLDER, "asia trip"),))):
        assert stems(photos, scope.allows(photos)) == {"a", "b"}
        assert not scope.allows(library.corpus().unlabelled().photos).any()
    assert not Scope(mentions=tmp_path.parent.name).allows(photos).any()


@pytest.mark.parametrize(
    ("time", "place"),
    [
        ("01 08:30", "Lisbon"),  # Just before the first.
        ("01 11:30", "Lisbon"),  # Between two in one town.
        ("01 17:00", "Portugal"),  # On the way from one town to another.
        ("01 20:55", "Porto"),
        ("02 06:00", None),  # On the way to Japan.
        ("01 02:00", None),
    ],
)
def test_a_photo_takes_its_place_from_its_neighbours(tmp_path, time, place):
    stops = {"01 09": LISBON, "01 14": LISBON, "01 21": (41.15, -8.61), "02 09": KYOTO}
    for seed, (hour, at) in enumerate(stops.items()):
        photo(tmp_path / f"{seed}.jpg", f"2019:06:{hour}:00:00", at, seed=seed)
    path = photo(tmp_path / "camera.jpg", f"2019:06:{time}:00", seed=9)
    photos = indexed(tmp_path)
    row, known = photos.row_of(path), Vocabulary(photos, Scope(), date.today())
    inferred = [label.partition(",")[0] for label in photos.finder.places.inferred(row)]
    assert place in inferred if place else not inferred
    assert photos.finder.places.known[row] == bool(place)
    for name in ("Lisbon", "Porto", "Portugal", "Kyoto"):
        there = Scope(place=name).allows(photos)
        assert there[row] == (name == place or (name == "Portugal" and bool(place)))
        assert known.counts[known.named(name)[0]] == there.sum()
