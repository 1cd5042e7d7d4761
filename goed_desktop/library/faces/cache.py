"""The faces that were found, in a file of their own, from which nothing dropped is recovered."""

import random
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import TypeVar

import numpy as np

from goed_desktop.arrays import Ints, Lookup
from goed_desktop.base.locations import cache_folder
from goed_desktop.library.catalogue import Connection, changing, hashes_in, repairing, using_cache
from goed_desktop.vision.faces.description import FOUND, Records

T = TypeVar("T")
FACE_CACHE = "faces-1.sqlite"
"""Its number changes with the models and with the way of grouping."""

# `found` has a row for each picture with faces, and `groups` there a number for each face, or -1.
# A write-ahead log would keep old faces.
_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
CREATE TABLE IF NOT EXISTS seen (hash INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS found (hash INTEGER PRIMARY KEY, faces BLOB, groups BLOB);
CREATE TABLE IF NOT EXISTS regions (file INTEGER PRIMARY KEY, hash INTEGER, terms INTEGER, json);
CREATE TABLE IF NOT EXISTS names (
    person INTEGER PRIMARY KEY, name TEXT, confirmed BLOB, guessed BLOB, denied BLOB);
"""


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
    return read(lambda db: hashes_in(db, "seen"), np.zeros(0, np.int64))


def with_faces() -> Ints:
    return read(lambda db: hashes_in(db, "found"), np.zeros(0, np.int64))


def faces_of(wanted: Lookup) -> tuple[Ints, Records, Ints]:
    """For each face of these pictures: the picture's hash, what was found, and its group."""
    rows = read(lambda db: db.execute("SELECT * FROM found").fetchall(), [])
    hashes = np.array([row[0] for row in rows], np.int64)
    rows = [rows[each] for each in np.flatnonzero(wanted.first(hashes) >= 0)]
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

    def drop(db: Connection) -> None:
        with changing(db):
            seen = hashes_in(db, "seen")
            gone = list(zip(seen[kept.first(seen) < 0].tolist()))
            db.executemany("DELETE FROM seen WHERE hash = ?", gone)
            db.execute("DELETE FROM regions WHERE hash NOT IN (SELECT hash FROM seen)")
            if had_faces := db.executemany("DELETE FROM found WHERE hash = ?", gone).rowcount > 0:
                _revise(db)
        if had_faces:
            db.execute("VACUUM")  # A row that once moved may have left a copy in its old page.

    read(drop, None)


def erase() -> None:
    for path in cache_folder().glob("faces-*"):
        path.unlink(missing_ok=True)


def revision() -> int:
    """It changes with any face or name. It is 0 until faces are first looked for."""
    return read(lambda db: int(db.execute("PRAGMA user_version").fetchone()[0]), 0)


def read(job: Callable[[Connection], T], otherwise: T) -> T:
    """Without making the file, which exists only for those who have asked for faces."""
    return _with_database(job) if (cache_folder() / FACE_CACHE).exists() else otherwise


def change(job: Callable[[Connection], object]) -> None:
    def write(db: Connection) -> None:
        with changing(db):
            before = db.total_changes
            job(db)
            if db.total_changes > before:
                _revise(db)

    _with_database(write)


def _revise(db: Connection) -> None:
    db.execute(f"PRAGMA user_version = {random.SystemRandom().randrange(1, 2**31)}")


def _with_database(job: Callable[[Connection], T]) -> T:
    def attempt() -> T:
        path = cache_folder() / FACE_CACHE
        with (
            using_cache(path),
            closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db,
        ):
            path.chmod(0o600)
            db.executescript(_SCHEMA)
            return job(db)

    return repairing(attempt)
