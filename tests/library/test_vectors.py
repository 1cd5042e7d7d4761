"""Files, their parts, and the quantised matrices that hold their vectors."""

import os
import tracemalloc

import numpy as np
import pytest

from goed_desktop import Library
from goed_desktop.arrays.parts import AREA, masks_of
from goed_desktop.arrays.quantised import Packed
from goed_desktop.indexing.forgetting import drop_outdated, forget
from goed_desktop.indexing.housekeeping import clear_cache
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import FEATURES, Description, Feature
from goed_desktop.retrieval import space
from goed_desktop.retrieval.methods import METHODS
from tests.pictures import picture

PARTED = Feature("parted", "", "", "1", 48, False, None, part_size=32)


def described(rng, size=48):
    areas = np.zeros(rng.integers(0, 4), AREA)
    areas["mask"] = rng.integers(0, 256, areas["mask"].shape)
    return Description(rng.normal(size=size), rng.normal(size=(len(areas), 32)), areas)


@pytest.mark.parametrize("wanted", [7, 400])
@pytest.mark.parametrize("mapped", [False, True])
def test_merging_and_discarding_neither_lose_nor_shift_a_vector(monkeypatch, wanted, mapped):
    monkeypatch.setattr("goed_desktop.library.cache.checksummed._MAPPED_FROM", 0 if mapped else 1e9)
    rng, cache = np.random.default_rng(0), VectorCache(PARTED)
    hashes, truth = rng.integers(-(2**63), 2**63, 129), [described(rng) for _ in range(129)]
    for start in range(0, 129, 3):
        cache.add(hashes[start : start + 3], truth[start : start + 3])
    cache.discard(hashes[::10])
    rows = np.append(rng.integers(0, 129, wanted), 10)
    matrix, parts = cache.read(hashes[rows])
    assert len(cache.files()) < 9 and np.array_equal(cache.has(hashes[rows]), rows % 10 > 0)
    weights, part_weights = rng.normal(size=(48, 2)), rng.normal(size=32)
    assert np.allclose(matrix @ weights, matrix[:] @ weights, atol=2e-3)
    best = parts.best(part_weights)
    for place, row in enumerate(rows):
        whole, vectors, areas = truth[row] if row % 10 else PARTED.without_parts(np.zeros(48))
        assert np.allclose(matrix[[place]], whole, atol=0.02)
        vectors = Packed.of(vectors).decoded()
        assert np.array_equal(parts.of([place])[:], vectors)
        assert list(parts.areas.of([place])) == list(areas)
        assert best[place] == pytest.approx((vectors @ part_weights).max(initial=-np.inf), abs=0.15)


def test_two_bits_keep_a_vectors_direction_and_its_products_unbiased():
    vectors, others = np.random.default_rng(0).normal(size=(2, 2500, 384)).astype("f4")
    packed = Packed.of(vectors)
    decoded = packed.decoded()
    lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(decoded, axis=1)
    assert packed.codes.nbytes == vectors.size / 4
    assert (np.vecdot(vectors, decoded) / lengths).min() > 0.91
    alike = vectors + others
    assert np.vecdot(decoded, alike).mean() == pytest.approx(np.vecdot(vectors, alike).mean(), 0.01)
    assert np.allclose(packed.times(others[:3]), decoded @ others[:3].T, atol=1)


def test_both_networks_keep_a_photo_and_its_regions_in_6_kb(album):
    library = Library(album, "words")
    library.index()
    parts = library.corpus().space.parts["words"]
    cells = masks_of(parts.areas.of([3]))
    assert len(cells) == parts.counts[3] > 10 and (cells.sum(axis=0) == 1).all()
    caches = [VectorCache(FEATURES[name]) for name in ("visual", "words")]
    stored = [array for cache in caches for shard in cache._stored().shards for array in shard]
    assert sum(array.nbytes for array in stored) <= 24 * 6000


def test_a_feature_gets_the_size_it_asks_for_and_may_give_no_part(album, monkeypatch):
    def describe(image):
        sizes.append(min(image.size))
        whole = np.resize(np.asarray(image).mean(axis=(0, 1)), 48)
        count = 2 * (whole.argmax() == 2)  # Only the blue boats have parts.
        return Description(whole, np.ones((count, 32)), np.zeros(count, AREA))

    sizes = []
    feature = Feature("parted", "", "", "1", 48, False, describe, None, 600, 32)
    monkeypatch.setitem(FEATURES, "parted", feature)
    picture("fields", 30, (1600, 1200)).save(album / "large.jpg")
    library = Library(album, "parted")
    assert (library.index().computed, library.index().computed) == (25, 0) and max(sizes) >= 600
    corpus = library.corpus()
    rows = np.flatnonzero(corpus.space.parts["parted"].counts)
    assert [corpus.photos.path(row).parent.name for row in rows] == ["boats"] * 8


@pytest.mark.parametrize("method", METHODS)
def test_a_mapped_library_ranks_as_a_decoded_one(album, monkeypatch, method):
    def scores():
        search = Library(album, "moments,classic").search(album / "boats" / "00.jpg", method=method)
        search.mark(album / "fields" / "00.jpg", False)
        search.mark(album / "boats" / "01.jpg", True)
        assert len(search.ask(3)) == 3
        return search.outcome().scores

    decoded = scores()
    monkeypatch.setattr(space, "_DECODED_UP_TO", 0)
    assert np.allclose(scores(), decoded, atol=0.01 * decoded.std())


def test_a_product_copies_no_matrix():
    feature, rng = Feature("wide", "", "", "1", 512, False, None), np.random.default_rng(0)
    cache, vectors = VectorCache(feature), rng.normal(size=(20_000, 512)).astype("f4")
    cache.add(np.arange(20_000), list(map(feature.without_parts, vectors)))
    tracemalloc.start()
    products = cache.read(np.arange(20_000)[::-1])[0] @ vectors[5]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert products[::-1].argmax() == 5 and peak < vectors.size / 3


@pytest.fixture
def readers(monkeypatch):
    """Mapped files cannot be deleted, as on Windows, until this list of their readers is empty."""
    readers, unlink = [], os.unlink

    def refusing(path, **options):
        if readers and str(path).endswith(".joblib") and os.name != "nt":
            raise PermissionError(13, "in use")
        unlink(path, **options)

    monkeypatch.setattr("goed_desktop.library.cache.checksummed._MAPPED_FROM", 0)
    monkeypatch.setattr(os, "unlink", refusing)
    return readers


def test_files_in_use_are_merged_once_and_deleted_when_they_are_free(readers):
    rng, cache = np.random.default_rng(0), VectorCache(PARTED)
    for number in range(20):
        cache.add([number], [described(rng)])
        readers.append(cache.read(np.arange(20)))
    assert sorted(np.concatenate([s.hashes for s in cache._stored().shards])) == list(range(20))
    readers.clear()
    assert {file for file, *_ in cache.files()} == set(cache.folder.iterdir())


@pytest.mark.parametrize("clear", [lambda _: clear_cache(), lambda album: forget(str(album))])
def test_vectors_in_use_can_be_cleared_and_forgotten(album, readers, clear):
    Library(album, "moments").index()
    cache, hashes = VectorCache(FEATURES["moments"]), Library(album).inventory().photos.hash
    readers.append(cache.read(hashes))
    assert cache.has(hashes).sum() == 24
    clear(album)
    assert not cache.has(hashes).any()
    readers.clear()
    drop_outdated()
    assert not list(cache.folder.glob("*"))
