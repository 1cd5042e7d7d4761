"""The cache mends itself."""

import random

import pytest

from goed_desktop import Library, UserError
from goed_desktop.base.locations import cache_folder
from goed_desktop.indexing.forgetting import forget
from goed_desktop.library import inventory
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import catalogue
from goed_desktop.library.features import FEATURES
from tests.pictures import save


def flip(path):
    data = bytearray(path.read_bytes())
    start = len(data) // 2 if path.suffix != ".sqlite" else 4096
    data[start:] = random.Random(0).randbytes(len(data) - start)
    path.write_bytes(data)


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "overwritten": lambda path: path.write_bytes(b"garbage" * 999),
    "scrambled": flip,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    "files", ["*.sqlite", "vectors/*/*", "previews*/*/*", "inventories*/*", "**/*"]
)
def test_damage_is_repaired_with_no_help(album, monkeypatch, files, damage):
    monkeypatch.setattr(inventory, "_SNAPSHOT_FROM", 1)

    def results(features="moments"):
        return Library(album, features).search(like=album / "boats" / "00.jpg").results()

    before = results()
    victims = [path for path in cache_folder().glob(files) if path.is_file()]
    assert victims
    for path in victims:
        DAMAGE[damage](path)
    assert results() == before


def test_later_features_read_previews_not_originals(album, monkeypatch):
    Library(album, "moments").index()
    monkeypatch.setattr("goed_desktop.library.cache.previews.decode", None)
    assert Library(album, "classic").index().computed == 24


def test_a_snapshot_is_not_used_once_outdated(album, monkeypatch):
    monkeypatch.setattr(inventory, "_SNAPSHOT_FROM", 1)
    Library(album, "moments").index()
    save(album / "boats" / "new.jpg", seed=50)
    Library(album / "boats", "moments").index()
    assert len(Library(album, "moments").inventory().photos) == 25


@pytest.mark.parametrize("files", ["vectors/*/*", "**/*"])
def test_a_library_in_use_notices_that_its_cache_has_gone(album, files):
    library = Library(album, "moments")
    before = library.search(like=album / "boats" / "00.jpg").results()
    for path in list(cache_folder().glob(files)):
        if path.is_file():
            path.unlink()
    assert library.search(like=album / "boats" / "00.jpg").results() == before


def test_forgetting_a_folder_drops_its_deleted_photos_too(album):
    (library := Library(album, "moments")).index()
    hashes = library.corpus().photos.hash
    (album / "boats" / "00.jpg").unlink()
    Library(album, "moments").index()
    forget(str(album / "boats"))
    assert VectorCache(FEATURES["moments"]).has(hashes).sum() == 16


def test_an_ordinary_sql_error_leaves_the_catalogue_alone(album):
    Library(album, "moments").index()
    with pytest.raises(UserError, match="no such table"), catalogue() as db:
        db.execute("SELECT * FROM nonsense")
    assert len(Library(album, "moments").inventory().photos) == 24


def test_another_library_s_work_disturbs_nothing(album):
    (boats := Library(album / "boats", "moments")).index()
    corpus = boats.corpus()
    Library(album / "fields", "moments").index()
    (album / "fields" / "00.jpg").unlink()
    Library(album / "fields", "moments").index()
    assert boats.corpus() is corpus
    save(album / "boats" / "new.jpg", seed=40)
    Library(album, "moments").index()
    assert len(boats.corpus()) == len(corpus) + 1
