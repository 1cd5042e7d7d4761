"""The faces that were found, their groups, and what is cached about their names."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from goed_desktop.arrays import Ints, Lookup, distinct
from goed_desktop.base.locations import cache_folder
from goed_desktop.library.cache.erasable import Erasable, revise
from goed_desktop.library.catalogue import Connection, changing, hashes_in
from goed_desktop.vision.faces.description import FOUND, Records

T = TypeVar("T")
FACE_CACHE = "faces-1.sqlite"
"""Its number changes with the models and with the way of grouping."""

# `found` has a row for each picture with faces, and `groups` there a number for each face, or -1.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS seen (hash INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS found (hash INTEGER PRIMARY KEY, faces BLOB, groups BLOB);
CREATE TABLE IF NOT EXISTS regions (file INTEGER PRIMARY KEY, hash INTEGER, terms INTEGER, json);
CREATE INDEX IF NOT EXISTS regions_by_hash ON regions (hash);
CREATE TABLE IF NOT EXISTS names (
    person INTEGER PRIMARY KEY, name TEXT, confirmed BLOB, guessed BLOB, denied BLOB);
"""
_CLEAR = 0.25
_FILE = Erasable(FACE_CACHE, _SCHEMA)


def store(pictures: Mapping[int, Records]) -> None:
    """By the hash of the photo or the moment."""
    rows = [
        (hash, faces.tobytes(), np.full(len(faces), -1, "<i8").tobytes())
        for hash, faces in pictures.items()
        if len(faces)
    ]

    def write(db: Connection) -> None:
        db.executemany("REPLACE INTO seen VALUES (?)", zip(pictures))
        db.executemany("INSERT OR IGNORE INTO found VALUES (?, ?, ?)", rows)

    change(write)


def already_seen() -> Ints:
    """The hashes of all pictures that have been looked at, with or without faces."""
    return _read(lambda db: hashes_in(db, "seen"), np.zeros(0, np.int64))


def with_clear_faces() -> Ints:
    """The hashes of the pictures that surely show someone: a faint find may be a wheel."""
    return _with_clear_faces(revision())


@lru_cache(maxsize=1)  # Each mark asks again.
def _with_clear_faces(revision: int) -> Ints:
    pictures, found, _ = _columns(rows_of("found"))
    return distinct(pictures[found["weight"] >= _CLEAR])


def faces_of(wanted: Lookup) -> tuple[Ints, Records, Ints]:
    """For each face of these pictures: the picture's hash, what was found, and its group."""
    rows = rows_of("found")
    hashes = np.array([row[0] for row in rows], np.int64)
    return _columns([rows[each] for each in np.flatnonzero(wanted.first(hashes) >= 0)])


def _columns(rows: list[Any]) -> tuple[Ints, Records, Ints]:
    return (
        np.repeat(np.array([row[0] for row in rows], np.int64), [len(r[2]) // 8 for r in rows]),
        np.frombuffer(b"".join(row[1] for row in rows), FOUND),
        np.frombuffer(b"".join(row[2] for row in rows), "<i8"),
    )


def store_groups(pictures: Ints, groups: Ints) -> None:
    """Of all the faces of some pictures, in the order of `faces_of`."""
    hashes, starts = np.unique(pictures, return_index=True)
    blobs = (each.tobytes() for each in np.split(groups.astype("<i8"), starts[1:]))
    rows = list(zip(blobs, hashes.tolist(), strict=True))
    change(lambda db: db.executemany("UPDATE found SET groups = ? WHERE hash = ?", rows))


def keep_only(kept: Lookup) -> None:
    """Drop the faces of every other picture."""
    _FILE.keep_only(kept, "seen", ["found", "regions"])


def erase() -> None:
    for path in cache_folder().glob("faces-*"):
        path.unlink(missing_ok=True)


def revision() -> int:
    """It changes with any face or name. It is 0 until faces are first looked for."""
    return _FILE.revision()


def rows_of(table: str) -> list[Any]:
    return _read(lambda db: db.execute(f"SELECT * FROM {table}").fetchall(), [])


def _read(job: Callable[[Connection], T], otherwise: T) -> T:
    """Without making the file, which exists only for those who have asked for faces."""
    return _FILE.run(job) if _FILE.exists else otherwise


def change(job: Callable[[Connection], object]) -> None:
    def write(db: Connection) -> None:
        with changing(db):
            before = db.total_changes
            job(db)
            if db.total_changes > before:
                revise(db)

    _FILE.run(write)
