"""Makes a large library: real files, the real catalogue and cache, and blends of real vectors.

Indexing a million photos would take hours. So the files are hard links to a few real photos, and
each is entered as a collage of its source and another: two in three of its regions come from the
first, its whole vector is mixed likewise, and noise is added. No two collages are alike, except
that one file in ten continues a burst. Places, keywords and text are made up.
"""

import multiprocessing
import os
import shutil
from pathlib import Path

import numpy as np

from benchmarks.data.sets import BOTH, corpus_of
from benchmarks.text import matching
from goed_desktop import Library
from goed_desktop.arrays.text_search import english_words
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import Connection, catalogue, changing
from goed_desktop.library.facts.index import store_terms
from goed_desktop.library.facts.terms import terms_of
from goed_desktop.library.features import FEATURES, Description
from goed_desktop.library.written import cache as ocr_cache
from goed_desktop.media.metadata.fields import Facts
from goed_desktop.search.corpus.corpus import Corpus

A_FOLDER = 200
A_FILE = 10_000
AN_OUTING = 50
HOME = 48.14, 11.57
BURST_SHARE = 0.1
OWN_SHARE = 2 / 3
NOISE = 0.2


def of_size(count: int, options) -> Path:
    """Its folder of photos, with `home` beside it. It is made once: 6 GB for a million photos."""
    folder = options.keep / str(count) / "photos"
    if not folder.exists():  # In another process, so that this one's memory can be measured.
        maker = multiprocessing.get_context("fork").Process(
            target=_make, args=(folder, count, options.data)
        )
        maker.start()
        maker.join()
        if maker.exitcode:
            shutil.rmtree(folder.parent, ignore_errors=True)
            raise RuntimeError("the large library could not be made")
    return folder


def enter(folder: Path) -> None:
    os.environ["GOED_DESKTOP_HOME"] = str(folder.with_name("home"))


def _make(folder: Path, count: int, data: Path) -> None:
    real = corpus_of(data / "scenes", *BOTH)
    enter(folder)
    rng = np.random.default_rng(0)
    originals = folder.with_name("originals")
    originals.mkdir(parents=True)
    sources = [shutil.copyfile(real.photos.path(n), f"{originals}/{n}") for n in range(len(real))]
    is_new = np.append(True, rng.random(count - 1) > BURST_SHARE)
    shot = np.cumsum(is_new) - 1
    pairs = np.column_stack([shot % len(real), rng.integers(len(real), size=count)[shot]])
    np.save(folder.with_name("sources.npy"), pairs)
    for number in range(count):
        album = f"{folder}/{number // A_FOLDER // 50:03}/{number // A_FOLDER:05}"
        if not number % A_FOLDER:
            os.makedirs(album)
        os.link(sources[pairs[number, 0]], f"{album}/IMG_{number:07}.jpg")
    Library(folder).folders.scan()
    hashes = np.sort(rng.integers(-(2**63), 2**63, count))
    taken = 1e9 + np.cumsum(np.where(is_new, 3 + rng.exponential(6e8 / count, count), 0.7))
    looks = rng.integers(1, 2**63, count)[shot]
    looks ^= rng.integers(2**34, size=count)  # A burst's frames are alike, and yet no copies.
    order = rng.permutation(count)
    hashes[order] = hashes.copy()
    measurements = real.photos.measurements[pairs[:, 0]]
    with catalogue() as db, changing(db):
        db.executemany(
            "INSERT INTO hashes (hash, format, width, height, taken, camera, fingerprint,"
            " first_read, digest, measurements)"
            " VALUES (?1, CAST('JPEG' AS BLOB), 448, 336, ?2, 1, ?3, 0, ?1, ?4)",
            zip(*(x[order].tolist() for x in (hashes, taken, looks, measurements)), strict=True),
        )
        areas, terms = _outings(db, count, rng)
        files = db.execute("SELECT folder, name FROM files ORDER BY name").fetchall()
        db.executemany(
            "UPDATE files SET state = 1, has_facts = 1, dated_by = 2, hash = ?, date = ?,"
            " latitude = ?, longitude = ?, terms = ? WHERE folder = ? AND name = ?",
            (
                (*facts, *file)
                for *facts, file in zip(
                    hashes.tolist(), taken, *areas.T, terms.tolist(), files, strict=True
                )
            ),
        )
    texts = matching.lines(rng)
    ocr_cache.store({key: [] if n % 10 else next(texts) for n, key in enumerate(hashes.tolist())})
    for name in BOTH:
        cache, whole = VectorCache(FEATURES[name]), real.space.block(name).vectors[:]
        regions, areas = _regions(real, name)
        for start in range(0, count, A_FILE):
            own, other = pairs[start : start + A_FILE].T
            wholes = noisy(OWN_SHARE * whole[own] + (1 - OWN_SHARE) * whole[other], rng)
            slots = np.arange(regions.shape[1])
            is_own = (slots + other[:, None]) % 3 < 3 * OWN_SHARE
            parts = noisy(regions[np.where(is_own, own[:, None], other[:, None]), slots], rng)
            described = list(map(Description, wholes, parts, areas[own]))
            cache.add(hashes[start : start + A_FILE], described)
    Library(folder).index()


def _outings(db: Connection, count: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Each photo's position and terms. An outing has one keyword, and most are at home."""
    spots = rng.uniform((40, 0), (55, 50), (count // AN_OUTING + 1, 2))
    spots[np.arange(len(spots)) % 4 > 0] = HOME
    words = rng.choice(["regatta"] * 30 + sorted(english_words())[::20], len(spots)).tolist()
    terms = [
        store_terms(db, terms_of(Facts(position=tuple(spot), keywords=(word,))))
        for spot, word in zip(spots.tolist(), ["regatta", *words[1:]], strict=True)
    ]
    return tuple(np.repeat(each, AN_OUTING, axis=0)[:count] for each in (spots, terms))


def _regions(real: Corpus, name: str) -> tuple[np.ndarray, np.ndarray]:
    """By photo and region. A photo with fewer than the most repeats some."""
    parts = real.space.parts[name]
    slots = np.arange(parts.counts.max()) % parts.counts[:, None]
    rows = slots + (np.cumsum(parts.counts) - parts.counts)[:, None]
    return parts.of(slice(None))[:][rows], parts.areas.of(slice(None))[rows]


def noisy(vectors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Drawing fresh noise for every row would take most of the time."""
    *rows, width = vectors.shape
    noise = rng.standard_normal((4096, width), np.float32) * np.float32(NOISE / width**0.5)
    vectors += noise[rng.integers(len(noise), size=rows)]
    vectors /= np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return vectors
