"""Albums of older stores take their members once. Release 0.2.0 wrote version-2/, at /photos."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from goed_desktop.cli import main
from goed_desktop.storage.store import Store, store_path
from tests.pictures import save

HERE = Path(__file__).parent
WIDE = {"boats/00.jpg", "boats/01.jpg", "boats/02.jpg", "fields/01.jpg", "sunsets/00.jpg"}
"""What that release listed above the line that was moved."""


def install(version, tmp_path):
    """Puts a released store in place, as if it had been written for the photos returned."""
    photos = shutil.copytree(HERE / "version-1" / "photos", tmp_path / "photos")
    shutil.copy(HERE / f"version-{version}" / "searches.sqlite", store_path())

    def moved(text):
        return re.sub('"/(photos[^"]*)"', lambda path: json.dumps(str(tmp_path / path[1])), text)

    with closing(sqlite3.connect(store_path())) as db, db:
        db.create_function("moved", 1, moved)
        for table, column in (
            ("searches", "folders"),
            ("searches", "state"),
            ("preferences", "value"),
        ):
            db.execute(f"UPDATE {table} SET {column} = moved({column})")
        for row, path in db.execute(
            "SELECT rowid, path FROM samples WHERE path != x'2e'"
        ).fetchall():
            here = os.fsencode(tmp_path / path.decode().lstrip("/"))
            db.execute("UPDATE samples SET path = ? WHERE rowid = ?", (here, row))
    return photos


def stored(name):
    with closing(Store()) as store:
        return store.load(store.named(name).id)


@pytest.fixture
def listed(capfd):
    def listed(folder, name, *more, features="moments"):
        capfd.readouterr()
        assert main(["search", str(folder), "--features", features, "--saved", name, *more]) == 0
        return [
            Path(line).relative_to(folder).as_posix()
            for line in capfd.readouterr().out.splitlines()
        ]

    return listed


def test_answers_and_a_moved_line_are_honoured_and_then_nothing_changes(tmp_path, listed):
    photos = install(2, tmp_path)
    boats = listed(photos, "Boats", "--matches")
    # That release ignored the folder that Boats was saved in.
    assert {"boats/00.jpg", "sunsets/00.jpg"} <= set(boats)
    assert not {"boats/02.jpg", "fields/00.jpg"} & set(boats)
    assert set(listed(photos, "Wide", "--matches")) == WIDE
    assert all(each.signature for each in stored("Wide").members.values())
    for seed in range(4):
        save(photos / "boats" / f"later {seed}.jpg", "boats", 40 + seed)
    save(photos / "fields" / "later.jpg", "fields", 40)
    assert listed(photos, "Boats", "--matches") == boats
    assert set(listed(photos, "Wide", "--matches")) == WIDE
    assert len(listed(photos, "Fields", "--matches")) == 3  # Filters alone stay live.
    ranked = listed(photos, "Boats")
    assert len(ranked) == 14 and ranked[:2] == ["boats/00.jpg", "sunsets/00.jpg"]
    assert set(ranked[-2:]) == {"boats/02.jpg", "fields/00.jpg"}
    assert not listed(photos, "Wide", "--matches", "--only", "videos")
    like = str(photos / "boats" / "later 0.jpg")
    assert "boats/later 0.jpg" in listed(photos, "Wide", "--matches", "--like", like)
    with closing(Store()) as store:
        [recent] = [store.load(each.id) for each in store.entries() if not each.name]
    assert recent.members is None and recent.scope.folder == str(photos / "boats")


def test_the_first_release_s_album_takes_its_members(tmp_path, listed):
    photos, name = install(1, tmp_path), 'Boats; "ours"'
    members = listed(photos, name, "--matches", features="visual,words")
    query = stored(name)
    said = {mark.answer.name: mark.sample.hash for mark in query.marks.values()}
    assert query.holds(said["YES"]) and not (query.holds(said["NO"]) or query.holds(said["UNSURE"]))
    assert len(query.held) == len(members) and all(map(query.holds, query.cut.above))
    assert not any(map(query.holds, query.cut.below))


@pytest.mark.parametrize("opened", ["a part", "another library", "a part left out", "unplugged"])
def test_no_list_is_made_without_all_the_photos(tmp_path, listed, album, opened):
    album = album.rename(tmp_path / "other")
    photos = install(2, tmp_path)
    if opened == "unplugged":
        shutil.rmtree(album / "boats")
        for photo in album.glob("*/0[012].jpg"):
            photo.unlink()
        photos.rename(tmp_path / "away")
    more = ["--exclude", str(photos / "sunsets")] * (opened == "a part left out")
    folder = photos if more else photos / "boats" if opened == "a part" else album
    listed(folder, "Wide", "--matches", *more)
    assert stored("Wide").members is None
    if opened == "unplugged":
        (tmp_path / "away").rename(photos)
    assert set(listed(photos, "Wide", "--matches")) == WIDE and len(stored("Wide").members) == 5


def test_a_library_that_has_moved_is_known_by_its_marked_photos(tmp_path, listed):
    moved = install(2, tmp_path).rename(tmp_path / "moved")
    assert set(listed(moved, "Wide", "--matches")) == WIDE and len(stored("Wide").members) == 5


def test_an_exported_album_carries_no_list(tmp_path, listed):
    listed(install(2, tmp_path), "Wide", "--matches")
    assert main(["saved", "--export", "Wide", str(file := tmp_path / "wide.goedsearch")]) == 0
    assert [each["role"] for each in json.loads(file.read_bytes())["photos"]] == ["example", "no"]
