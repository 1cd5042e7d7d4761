"""Who is in which file, for searches. It is a copy of what was worked out from the user's store."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Ints, Lookup, Mask
from goed_desktop.arrays.text_search import fold
from goed_desktop.library.catalogue import Connection
from goed_desktop.library.faces import cache
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos


class Appearances(NamedTuple):
    """A person's files, by hash."""

    name: str
    confirmed: Ints
    guessed: Ints
    denied: Ints
    """The user has said no, whatever the file's metadata says."""
    aliases: tuple[str, ...] = ()
    """Earlier names, which open and saved searches may still use."""


def publish(changed: Mapping[int, Appearances], everyone: Collection[int], library: Lookup) -> None:
    """By person. What was guessed in files outside this `library` stays."""

    def write(db: Connection) -> None:
        listed = {person for (person,) in db.execute("SELECT person FROM names")}
        db.executemany("DELETE FROM names WHERE person = ?", zip(listed.difference(everyone)))
        for person, (name, confirmed, guessed, denied, aliases) in changed.items():
            old = db.execute("SELECT * FROM names WHERE person = ?", (person,)).fetchone()
            before = np.frombuffer(old[3] if old else b"", "<i8")
            guessed = np.append(before[library.first(before) < 0], guessed)
            files = (np.sort(each).astype("<i8").tobytes() for each in (confirmed, guessed, denied))
            if (row := (person, "\n".join([name, *aliases]), *files)) != old:
                db.execute("REPLACE INTO names VALUES (?, ?, ?, ?, ?)", row)

    if everyone or cache.revision():
        cache.change(write)


def keep_only(kept: Lookup) -> None:
    """Of the files, and of the people who are in any of them."""

    def drop(db: Connection) -> None:
        for person, name, *blobs in db.execute("SELECT * FROM names").fetchall():
            files = (np.frombuffer(blob, "<i8") for blob in blobs)
            if not any(left := [each[kept.first(each) >= 0].tobytes() for each in files]):
                db.execute("DELETE FROM names WHERE person = ?", (person,))
            elif left != blobs:
                db.execute("REPLACE INTO names VALUES (?, ?, ?, ?, ?)", (person, name, *left))

    if cache.revision():
        cache.change(drop)


def showing(photos: Photos, name: str) -> Mask:
    """The files in which this person's face is, or which name them and have not been denied."""
    finder = photos.finder
    shows = finder.having(finder.index.named(name, [Field.PERSON]))
    for each in called(name):
        shows[photos.by_hash.find(each.denied)[0]] = False
        shows[photos.by_hash.find(np.append(each.confirmed, each.guessed))[0]] = True
    return shows


def everyone() -> list[Appearances]:
    return _everyone(cache.revision())


def called(name: str) -> list[Appearances]:
    """In any case, and with or without accents, unless those tell two people apart."""
    alike = [each for each in everyone() if fold(each.name) == fold(name)]
    alike = alike or [each for each in everyone() if fold(name) in map(fold, each.aliases)]
    return [each for each in alike if each.name.casefold() == name.strip().casefold()] or alike


@lru_cache(maxsize=1)  # Each keystroke asks again.
def _everyone(revision: int) -> list[Appearances]:
    listed = []
    for _, lines, *blobs in cache.rows_of("names"):
        name, *aliases = lines.split("\n")
        confirmed, guessed, denied = (np.frombuffer(each, "<i8") for each in blobs)
        listed.append(Appearances(name, confirmed, guessed, denied, tuple(aliases)))
    return listed
