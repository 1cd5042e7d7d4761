"""The files in version-1/ were written by release 0.1.0, with its library at /photos."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from PIL import Image

from goed_desktop import Library, Scope
from goed_desktop.indexing.housekeeping import clear_cache
from goed_desktop.search.query.query import Answer
from goed_desktop.storage import backups
from goed_desktop.storage.exchange import import_search
from goed_desktop.storage.store import Store, store_path

RELEASED = Path(__file__).parent / "version-1"


@pytest.fixture
def photos(tmp_path):
    """The released store is in place, and its photos are here."""
    shutil.copy(RELEASED / "searches.sqlite", store_path())
    with closing(sqlite3.connect(store_path())) as db, db:
        for row, path in db.execute("SELECT rowid, path FROM samples").fetchall():
            if path != b".":
                here = os.fsencode(tmp_path / path.decode().lstrip("/"))
                db.execute("UPDATE samples SET path = ? WHERE rowid = ?", (here, row))
    return shutil.copytree(RELEASED / "photos", tmp_path / "photos")


def assert_whole(query):
    assert (query.text, query.avoid, query.method) == ("blue triangles", "circles", "goed")
    assert (query.settings.gamma, query.examples[0].box) == (0.5, (0, 0, 0.9, 0.8))
    assert list(query.answers.values()) == [Answer.YES, Answer.NO, Answer.UNSURE]


def test_the_store_opens_whole_and_is_backed_up_first(photos):
    with closing(Store()) as store:
        entry = store.named('Boats; "ours"')
        query, imported = store.load(entry.id), store.load(store.named("Imported").id)
        assert (store.preference("open search"), store.preference("theme")) == (entry.id, "dark")
        assert list(store.preference("excluded")) == ["/photos/private"]
        assert entry.folders == ["/photos"]
    assert_whole(query)
    assert_whole(imported)
    assert query.scope == Scope(since=date(2001, 2, 3), formats=("JPEG",))
    assert (len(query.questions), len(query.cut.neighbours)) == (2, 2)
    assert query.examples[0].preview and all(sample.vectors for sample in imported.samples)
    best = Library(photos).resume(query).results(3)
    assert {match.path.parent.name for match in best} == {"boats"}
    with closing(sqlite3.connect(backups.backups()[0])) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize("source", ["file", "cache"])
def test_old_marks_get_their_signatures_from_the_file_or_the_cache(photos, source):
    def turn():
        with Image.open(photo) as image:
            image.rotate(90, expand=True).save(photo)

    photo = photos / "fields" / "00.jpg"
    if source == "cache":
        Library(photos, "moments").index()
        turn()
    with closing(Store()) as store:
        query = store.load(store.preference("open search"))
    clear_cache()
    if source == "file":
        turn()
    search = Library(photos, "moments").resume(replace(query, text="", avoid=""))
    assert search.results()[-1].path == photo


def test_an_old_backup_can_be_restored():
    before = (RELEASED / "searches.sqlite").read_bytes()
    backups.restore(RELEASED / "searches.sqlite")
    with closing(Store()) as store:
        assert_whole(store.load(store.preference("open search")))
    assert (RELEASED / "searches.sqlite").read_bytes() == before


def test_the_exported_search_opens_whole_and_works_on_other_photos(album):
    name, query = import_search(RELEASED / "boats.goedsearch")
    assert name == json.loads((RELEASED / "boats.goedsearch").read_bytes())["name"]
    assert_whole(query)
    for photo in album.glob("*/0[012].jpg"):
        photo.unlink()
    best = Library(album).resume(replace(query, text="", avoid="")).results(5)
    assert {match.path.parent.name for match in best} == {"boats"}
