"""What has been read, in a file of its own, from which nothing that is dropped can be recovered."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from goed_desktop.arrays import Ints, Lookup
from goed_desktop.library.cache.erasable import Erasable, revise
from goed_desktop.library.catalogue import (
    Connection,
    catalogue,
    changing,
    hashes_in,
)
from goed_desktop.library.written.phrase import Phrase, searchable
from goed_desktop.vision.ocr.boxes import Line

TEXT_CACHE = "text-1.sqlite"
"""Its number changes when stored readings no longer serve, as with other models or folding."""

# A full-text index would keep old words. A scan of `words` is quick enough.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS read (hash INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS words (hash INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS lines (hash INTEGER PRIMARY KEY, json TEXT NOT NULL);
"""
_FILE = Erasable(TEXT_CACHE, _SCHEMA)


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
                revise(db)

    _FILE.run(write)


def already_read() -> Ints:
    """The hashes of all photos that have been read, with or without text."""
    return _FILE.run(lambda db: hashes_in(db, "read"))


def lines_of(hash: int) -> list[Line]:
    find = "SELECT json FROM lines WHERE hash = ?"
    return [
        Line(text, tuple(map(tuple, corners)), bytes.fromhex(centres))
        for (rows,) in _FILE.run(lambda db: db.execute(find, (hash,)).fetchall())
        for text, corners, centres in json.loads(rows)
    ]


def holding(typed: str) -> Ints:
    """The hashes of the photos in which this phrase is written."""
    revision = _FILE.revision()
    return _holding(typed, revision) if revision else np.empty(0, np.int64)


def keep_only(kept: Lookup) -> None:
    """Drop the text of every other photo."""
    _FILE.keep_only(kept, "read", ["lines", "words"])


@lru_cache(maxsize=16)  # Each keystroke and each mark asks for the same words again.
def _holding(typed: str, revision: int) -> Ints:
    phrase = Phrase(typed)
    condition = " OR ".join(["instr(text, ?)"] * len(phrase.pieces)) or "0"

    def scan(db: Connection) -> Ints:
        rows = db.execute(f"SELECT hash, text FROM words WHERE {condition}", phrase.pieces)
        return np.array([hash for hash, text in rows if phrase.is_in(text)], np.int64)

    return _FILE.run(scan)
