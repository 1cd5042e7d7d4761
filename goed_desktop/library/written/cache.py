"""What has been read, in a file of its own, from which nothing that is dropped can be recovered."""

import json
import random
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from typing import TypeVar

import numpy as np

from goed_desktop.arrays import Ints, Lookup
from goed_desktop.base.locations import cache_folder
from goed_desktop.library.catalogue import (
    Connection,
    catalogue,
    changing,
    hashes_in,
    repairing,
    using_cache,
)
from goed_desktop.library.written.phrase import Phrase, searchable
from goed_desktop.vision.ocr.line import Line

T = TypeVar("T")
TEXT_CACHE = "text-1.sqlite"
"""Its number changes with the models, the reader and the folding of words."""

# A write-ahead log or a full-text index would keep old words. A scan of `words` is quick enough.
_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
CREATE TABLE IF NOT EXISTS read (hash INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS words (hash INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS lines (hash INTEGER PRIMARY KEY, json TEXT NOT NULL);
"""


def store(photos: Mapping[int, Sequence[Line]]) -> None:
    """By hash. A photo that was forgotten while it was being read is left out."""

    def write(db: Connection) -> None:
        with changing(db):
            with catalogue() as known:
                find = "SELECT 1 FROM hashes WHERE hash = ?"
                kept = [hash for hash in photos if known.execute(find, (hash,)).fetchone()]
            for hash in kept:
                db.execute("REPLACE INTO read VALUES (?)", (hash,))
                if lines := photos[hash]:
                    rows = [(line.text, line.corners, line.centres.hex()) for line in lines]
                    whole = json.dumps(rows, ensure_ascii=False)
                    words = searchable(line.text for line in lines)
                    db.execute("REPLACE INTO lines VALUES (?, ?)", (hash, whole))
                    db.execute("REPLACE INTO words VALUES (?, ?)", (hash, words))
            if any(photos.values()):
                _revise(db)

    _with_database(write)


def already_read() -> Ints:
    """The hashes of all photos that have been read, with or without text."""
    return _with_database(lambda db: hashes_in(db, "read"))


def lines_of(hash: int) -> list[Line]:
    find = "SELECT json FROM lines WHERE hash = ?"
    return [
        Line(text, tuple(map(tuple, corners)), bytes.fromhex(centres))
        for (rows,) in _with_database(lambda db: db.execute(find, (hash,)).fetchall())
        for text, corners, centres in json.loads(rows)
    ]


def holding(typed: str) -> Ints:
    """The hashes of the photos in which this phrase is written."""
    (revision,) = _with_database(lambda db: db.execute("PRAGMA user_version").fetchone())
    return _holding(typed, revision) if revision else np.empty(0, np.int64)


def keep_only(kept: Lookup) -> None:
    """Drop the text of every other photo."""

    def drop(db: Connection) -> None:
        with changing(db):
            read = hashes_in(db, "read")
            gone = list(zip(read[kept.first(read) < 0].tolist()))
            db.executemany("DELETE FROM read WHERE hash = ?", gone)
            db.executemany("DELETE FROM lines WHERE hash = ?", gone)
            if had_text := db.executemany("DELETE FROM words WHERE hash = ?", gone).rowcount > 0:
                _revise(db)
        if had_text:
            db.execute("VACUUM")  # A row that once moved may have left a copy in its old page.

    _with_database(drop)


@lru_cache(maxsize=16)  # Each keystroke and each mark asks for the same words again.
def _holding(typed: str, revision: int) -> Ints:
    phrase = Phrase(typed)
    condition = " OR ".join(["instr(text, ?)"] * len(phrase.pieces)) or "0"

    def scan(db: Connection) -> Ints:
        rows = db.execute(f"SELECT hash, text FROM words WHERE {condition}", phrase.pieces)
        return np.array([hash for hash, text in rows if phrase.is_in(text)], np.int64)

    return _with_database(scan)


def _revise(db: Connection) -> None:
    db.execute(f"PRAGMA user_version = {random.SystemRandom().randrange(1, 2**31)}")


def _with_database(job: Callable[[Connection], T]) -> T:
    def attempt() -> T:
        path = cache_folder() / TEXT_CACHE
        with (
            using_cache(path),
            closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db,
        ):
            path.chmod(0o600)
            db.executescript(_SCHEMA)
            return job(db)

    return repairing(attempt)
