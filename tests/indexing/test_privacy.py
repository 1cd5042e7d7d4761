"""Every byte of the cache and the log is searched for what should have gone."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from goed_desktop import Library
from goed_desktop.base.locations import cache_folder
from goed_desktop.indexing.forgetting import drop_outdated, forget
from goed_desktop.library.cache.previews import PreviewCache
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import CATALOGUE
from goed_desktop.library.features import FEATURES
from goed_desktop.library.written import cache
from goed_desktop.media.hashing import hash_of
from goed_desktop.vision.ocr.boxes import Line
from tests.pictures import save

SECRETS = "Quokka", "Wombat", "Numbat", "Zebrafish"
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:e="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">
<dc:description><rdf:Alt><rdf:li>Wombat</rdf:li></rdf:Alt></dc:description>
<e:PersonInImage><rdf:Bag><rdf:li>Numbat</rdf:li></rdf:Bag></e:PersonInImage>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def traces(album, home, monkeypatch):
    """Indexes a private photo, and gives the function that lists what is left of it."""
    monkeypatch.setattr("goed_desktop.library.inventory._SNAPSHOT_FROM", 1)
    (album / "private").mkdir()
    save(photo := album / "private" / "Quokka.jpg", seed=99, xmp=XMP.encode())
    Library(album, "moments").index()
    cache.store({(hash := hash_of(photo)): [Line("Zebrafish", ((0, 0),) * 4, b"")]})
    preview = PreviewCache().get(hash).jpeg

    def find():
        data = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
        assert VectorCache(FEATURES["moments"]).has([hash]).all()  # Its marks go on teaching.
        codings = "utf-8", "utf-16-le", "utf-32-le"
        words = [w for w in SECRETS if any(w.lower().encode(c) in data.lower() for c in codings)]
        return words + ["preview"] * (preview in data)

    with closing(sqlite3.connect(cache_folder() / CATALOGUE)) as other:
        other.execute("SELECT * FROM files").fetchall()  # It keeps the write-ahead log there.
        assert find() == [*SECRETS, "preview"]
        yield find


@pytest.mark.parametrize("how", ["file", "folder", "left out"])
def test_nothing_stays_of_a_photo_that_has_gone(album, traces, how):
    if how == "file":
        (album / "private" / "Quokka.jpg").unlink()
    elif how == "folder":
        shutil.rmtree(album / "private")
    report = Library(album, "moments", ["private"] * (how == "left out")).index()
    assert (report.photos, report.computed, traces()) == (24, 0, [])


def test_an_unplugged_drive_is_no_deletion(album, traces, tmp_path):
    (other := tmp_path / "other").mkdir()
    for seed in range(2):
        save(other / f"{seed}.jpg", seed=50 + seed)
    (library := Library([album, other], "moments")).index()
    album.rename(tmp_path / "away")
    (other / "0.jpg").unlink()
    assert library.index().offline == 25 and traces() == [*SECRETS, "preview"]


@pytest.mark.parametrize("then", ["kept", "unplugged", "deleted", "forgotten"])
def test_an_upgrade_keeps_another_librarys_text_until_its_photo_goes(album, tmp_path, then):
    photo = save(tmp_path / "other" / "a.jpg", seed=50)
    Library(photo.parent, "moments").index()
    cache.store({(hash := hash_of(photo)): [Line("Zebrafish", ((0, 0),) * 4, b"")]})
    (cache_folder() / CATALOGUE).rename(old := cache_folder() / "catalogue-11.sqlite")
    Library(album, "moments").index()
    assert cache.lines_of(hash) and not old.exists()
    library = Library([album, photo.parent], "moments")
    if then == "unplugged":
        photo.parent.rename(tmp_path / "away")
    elif then == "deleted":
        photo.unlink()
    if then == "forgotten":
        forget(str(photo.parent))
    else:
        assert library.index().computed <= (then == "kept")
    assert bool(cache.lines_of(hash)) == (then in ("kept", "unplugged"))


def test_outdated_caches_go_and_another_features_stay():
    old = ["previews-1/ab/cd", "stills-1/ab/0", "catalogue-2.sqlite-wal", "inventories-1/a"]
    old += ["catalogue-1.sqlite", "vectors/words-1/a", "vectors/words-2-parts/a"]
    kept = ["vectors/words-x-1-parts/a", f"{CATALOGUE}-wal", cache.TEXT_CACHE]
    for path in map(cache_folder().joinpath, old + kept):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    drop_outdated()
    assert [name for name in old + kept if (cache_folder() / name).exists()] == kept
