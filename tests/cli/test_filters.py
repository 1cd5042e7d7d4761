import csv
import json
import os
import shutil
import sqlite3
from datetime import date

import pytest

from goed_desktop import Library, Scope, UserError
from goed_desktop.cli import main
from goed_desktop.indexing.forgetting import forget
from goed_desktop.library.catalogue import CATALOGUE
from tests.described import LISBON, MUNICH, photo, takeout, xmp


@pytest.fixture
def found(capfd):
    def search(folder, *options):
        assert not main(["search", str(folder), "--features", "classic", "--json", *options])
        return [os.path.basename(r["path"]) for r in json.loads(capfd.readouterr().out)["results"]]

    return search


def listed(library, **filters):
    return [match.path.name for match in library.search(scope=Scope(**filters)).matches()]


def test_every_reference_photo_is_found_by_its_facts(shared, tmp_path, found):
    folder = shutil.copytree(
        shared / "metadata", tmp_path / "photos", copy_function=shutil.copyfile
    )
    rows = list(csv.DictReader((folder / "expected.csv").read_text("utf-8").splitlines()))
    undated = found(folder, "--since", date.today().replace(day=1).isoformat())
    assert sorted(undated) == sorted(row["file"] for row in rows if not row["taken"])
    for row in rows:
        for column in ("taken", "place", "mentions", "rating"):
            if value := row[column]:
                options = ["--since", value, "--until"] if column == "taken" else [f"--{column}"]
                is_same = str.__ge__ if column == "rating" else str.__eq__
                expected = [each["file"] for each in rows if is_same(each[column], value)]
                assert sorted(found(folder, *options, value)) == sorted(expected)


def test_filters_alone_list_the_newest_first_and_narrow_a_ranking(tmp_path, found):
    photo(tmp_path / "old.jpg", "1965:05:01 10:00:00", MUNICH, seed=1)
    photo(tmp_path / "new.jpg", "2020:05:01 10:00:00", kind="fields", photoshop_City="München")
    away = photo(tmp_path / "away.jpg", "2021:05:01 10:00:00", LISBON, dc_subject=["100% 'fun'"])
    assert found(tmp_path, "--place", "MUNICH") == ["new.jpg", "old.jpg"]
    assert found(tmp_path, "--place", "germany", "--like", str(away)) == ["old.jpg", "new.jpg"]
    assert found(tmp_path, "--place", "Lisbon or Munich", "--matches", "--top", "1") == ["away.jpg"]
    assert found(tmp_path, "--mentions", "'FUN' away") == ["away.jpg"]
    assert found(tmp_path, "--mentions", "%") == found(tmp_path, "--place", "Atlantis") == []


@pytest.mark.parametrize(
    "filters", [{"rating": 6}, {"rating": "4"}, {"place": " "}, {"mentions": 1}]
)
def test_a_senseless_filter_is_refused(filters):
    with pytest.raises(UserError):
        Scope(**filters)


def test_sidecars_are_noticed_as_they_come_change_and_go(tmp_path):
    photo(tmp_path / "a.jpg", "2020:05:01 10:00:00")
    shutil.copy(tmp_path / "a.jpg", tmp_path / "twin.jpg")
    library, sidecar = Library(tmp_path, "classic"), tmp_path / "a.XMP"
    library.index()
    for keyword in ("One", "Another"):
        sidecar.write_bytes(xmp(dc_subject=[keyword], exif_DateTimeOriginal="1950-01-01"))
        assert library.index().computed == 0
        assert listed(library, tags=keyword, until=date(1950, 1, 1)) == ["a.jpg"]
    assert listed(library, mentions="one") == []
    sidecar.unlink()
    library.index()
    assert listed(library, since=date(2020, 5, 1)) == ["a.jpg", "twin.jpg"]


def test_a_change_in_one_folder_leaves_the_others_as_they_were(album):
    library = Library(album, "classic")
    library.index()
    (album / "boats/00.jpg").unlink()
    photo(album / "cats/new.jpg", dc_title="Tom")
    (album / "sunsets/03.jpg.json").write_bytes(takeout("2001-01-01", LISBON))
    library.index()
    kept, fresh = library.inventory().photos, Library(album).inventory().photos
    for column in ("folder", "name", "hash", "date", "terms", "file"):
        assert getattr(kept, column).tolist() == getattr(fresh, column).tolist()
    assert listed(library, place="Portugal") == ["03.jpg"]


def test_a_forgotten_folder_takes_its_words_with_it(tmp_path, home):
    photo(tmp_path / "kept/a.jpg", dc_subject=["Both"])
    photo(tmp_path / "gone/b.jpg", dc_subject=["Both"], dc_description="A secret")
    Library(tmp_path, "classic").index()
    forget(str(tmp_path / "gone"))
    db = sqlite3.connect(home / "cache" / CATALOGUE)
    assert db.execute("SELECT text FROM terms").fetchall() == [("Both",)]
    db.close()
    assert listed(Library(tmp_path / "kept", "classic"), mentions="both") == ["a.jpg"]
