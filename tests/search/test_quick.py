"""Searching by words before all photos are indexed for them, through the real networks."""

import json

import numpy as np
import pytest

from goed_desktop import Library
from goed_desktop.cli import main
from goed_desktop.indexing.photos import PhotoPass
from goed_desktop.library.cache import estimates
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features.words import WORDS
from goed_desktop.library.folders import Folders
from goed_desktop.search.index import Index
from goed_desktop.storage.exchange import export_search
from tests.pictures import make_album

SAMPLE, CHECKED = 9, 4


def shrink_limits(monkeypatch):
    """Makes an album of 24 photos a large library."""
    monkeypatch.setattr(estimates, "SAMPLE", SAMPLE)
    monkeypatch.setattr("goed_desktop.search.index._SMALL", 12)
    monkeypatch.setattr("goed_desktop.search.index._FIRST_WORDS", 3)
    monkeypatch.setattr("goed_desktop.search.library.QUICK_STEPS", (CHECKED // 2,) * 2)


@pytest.fixture(autouse=True)
def limits(monkeypatch):
    shrink_limits(monkeypatch)


def test_a_quick_search_covers_all_photos_and_keeps_its_estimates_to_itself(album):
    library = Library(album)
    search = library.search(text="blue triangles", quick=True)
    results, photos = search.results(), search.corpus.photos
    assert {path.parent.name for path, _ in results[:8]} == {"boats"}
    assert search.estimated == 24 - SAMPLE - CHECKED
    is_real = VectorCache(WORDS).has(photos.hash)
    assert [each.estimated for each in results] == [~is_real[photos.row_of(p)] for p, _ in results]
    assert sum(not each.estimated for each in results[:8]) >= CHECKED

    search.mark(next(each.path for each in results if each.estimated))
    exported = export_search("", search.query, search.corpus)
    assert library.index().computed == 24 - SAMPLE - CHECKED
    assert not search.estimated and not any(each.estimated for each in search.results())
    assert export_search("", search.query, search.corpus) == exported


def test_estimates_multiply_as_they_decode_and_lie_near_the_real_vectors(album, monkeypatch):
    library = Library(album)
    hashes = library.search(text="circles", quick=True).corpus.photos.hash
    whole, parts, estimated = estimates.with_estimates(WORDS, hashes)
    weights = np.random.default_rng(0).standard_normal((WORDS.size, 2), "f4") / 28
    for matrix in (whole, parts.of(slice(None)), parts.of([0, 9, 23])):
        assert matrix @ weights == pytest.approx(matrix[:] @ weights, abs=0.005)
        assert matrix.squared_lengths == pytest.approx((matrix[:] ** 2).sum(axis=1), rel=1e-3)
    guessed = whole[estimated]
    monkeypatch.setattr(estimates, "_MOST_COPIED", 0)
    assert estimates.with_estimates(WORDS, hashes)[0][:] == pytest.approx(whole[:], abs=1e-5)
    library.index()
    real = VectorCache(WORDS).read(hashes)[0][estimated]
    assert np.linalg.norm(guessed - real) < np.linalg.norm(real - real.mean(axis=0))


def test_the_command_says_what_is_estimated_and_without_quick_finishes_it(album, capfd):
    def search(*options):
        assert main(["search", str(album), "--text", "green bars", "--json", *options]) == 0
        out, err = capfd.readouterr()
        return json.loads(out), err

    report, notes = search("--quick")
    assert report["estimated"] == sum("estimated" in each for each in report["results"]) == 11
    assert "Words are estimated for 11 photos" in notes
    report, notes = search()
    assert "estimated" not in json.dumps(report) + notes


def test_a_small_folder_gets_the_real_network(tmp_path):
    library = Library(make_album(tmp_path / "photos", each=4))
    library.search(text="circles", quick=True)
    assert library.index().computed == 0


def test_hurried_photos_come_first_and_then_the_sample(album, monkeypatch):
    (folders := Folders(album)).scan()
    Library(album, "visual").index()
    photos, order = folders.inventory().photos, []
    in_order = PhotoPass._in_order

    def watched(*arguments):
        for row in in_order(*arguments):
            order.append(int(photos.hash[row]))
            yield row

    monkeypatch.setattr(PhotoPass, "_in_order", watched)
    sample = estimates.sample_of(photos.hash, WORDS).tolist()
    hurried = np.setdiff1d(photos.hash, sample)[:3]
    index = Index(folders, WORDS.with_sources())
    index.hurry(hurried)
    assert index.compute() == len(order) == 24
    assert order[: 3 + SAMPLE] == [*hurried, *sample]
