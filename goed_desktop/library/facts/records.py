"""Keeps each file's facts in the catalogue as fresh as the file and its sidecars.

Facts belong to a file and not to its bytes, since its name and sidecars have a say.
"""

import math
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import xxhash

from goed_desktop.base.progress import Progress
from goed_desktop.library.catalogue import FILE_AT, Connection, catalogue, changing, file_key
from goed_desktop.library.companions import companions
from goed_desktop.library.facts.index import store_terms
from goed_desktop.library.facts.picasa import INI_NAMES
from goed_desktop.library.facts.reader import SIDECAR_SUFFIXES, read_facts
from goed_desktop.library.facts.terms import terms_of
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import Stamp, is_placeholder
from goed_desktop.media.metadata.embedded import embedded_facts
from goed_desktop.media.metadata.fields import Facts

READING = "Reading dates, places and keywords"
_FILES_A_SAVE = 250


def note_sidecars(db: Connection, folder: int, names: Mapping[str, Stamp]) -> None:
    """Mark the files of a folder whose sidecars have come, gone or changed, to be read again."""
    rows = db.execute(
        "SELECT name, sidecars, size, modified, changed FROM files WHERE folder = ?", (folder,)
    )
    stored = {os.fsdecode(row[0]): row for row in rows}
    inis = [name for name in INI_NAMES if name in names]
    owned, changed = companions(names) if any(map(_holds_facts, names)) else {}, []
    for name in names.keys() & stored.keys():
        beside = [*filter(_holds_facts, owned.get(name, ())), *inis]
        own = [stored[each] for each in beside if each in stored]
        stamps = xxhash.xxh3_64_hexdigest(repr([row[2:] for row in own]).encode()).encode()
        sidecars = b"/".join([stamps, *(row[0] for row in own)]) if own else None
        if sidecars != stored[name][1]:
            changed.append((sidecars, folder, stored[name][0]))
    db.executemany(
        "UPDATE files SET sidecars = ?, has_facts = 0 WHERE folder = ? AND name = ?", changed
    )


def refresh_facts(photos: Photos, progress: Progress, seconds: float = math.inf) -> None:
    """Read the facts that are missing or stale, newest files first, for at most so long."""
    rows, deadline = np.flatnonzero(~photos.has_facts & ~photos.offline), time.monotonic() + seconds
    rows = rows[np.argsort(-photos.modified[rows], kind="stable")]
    for start in range(0, len(rows), _FILES_A_SAVE):
        progress(READING, start, len(rows))
        record_facts([photos.path(row) for row in rows[start : start + _FILES_A_SAVE]])
        if time.monotonic() > deadline:
            break


def record_facts(paths: Sequence[Path]) -> None:
    """Of those that lack them. A file that the disk will not give is left for the next time."""
    stale = f"SELECT sidecars, modified, changed FROM files WHERE {FILE_AT} AND NOT has_facts"
    read = []
    with catalogue() as db:
        for path in paths:
            key = file_key(path)
            if row := db.execute(stale, key).fetchone():
                with suppress(OSError):
                    if facts := _read(path, row[0]):
                        seen = dict(zip(("sidecars", "modified", "changed"), row, strict=True))
                        read.append((key | seen | _columns(facts), terms_of(facts)))
        with changing(db):
            sets = {terms: store_terms(db, terms) for terms in dict.fromkeys(t for _, t in read)}
            db.executemany(  # Unless another program's scan has found a change meanwhile.
                "UPDATE files SET has_facts = 1, date = :date, dated_by = :dated_by,"
                " latitude = :latitude, longitude = :longitude, rating = :rating, terms = :terms"
                f" WHERE {FILE_AT} AND (sidecars, modified, changed)"
                " IS (:sidecars, :modified, :changed)",
                (row | {"terms": sets[terms]} for row, terms in read),
            )


def _read(path: Path, sidecars: bytes | None) -> Facts | None:
    if is_placeholder(path.stat()):
        return None
    return read_facts(path.name, embedded_facts(path), _beside(path, sidecars))


def sidecars_of(db: Connection, path: Path) -> list[Path]:
    """Those that hold facts, as of the last scan, the most trusted first."""
    rows = db.execute(f"SELECT sidecars FROM files WHERE {FILE_AT}", file_key(path))
    return [each for (sidecars,) in rows for each in _beside(path, sidecars)]


def _beside(path: Path, sidecars: bytes | None) -> list[Path]:
    return [path.with_name(os.fsdecode(name)) for name in (sidecars or b"").split(b"/")[1:]]


def _columns(facts: Facts) -> dict[str, object]:
    dated_by, date = facts.dates[0][:2] if facts.dates else (None, None)
    latitude, longitude = facts.position or (None, None)
    return {
        "date": date,
        "dated_by": dated_by,
        "latitude": latitude,
        "longitude": longitude,
        "rating": facts.rating or 0,
    }


def _holds_facts(name: str) -> bool:
    return name.lower().endswith(SIDECAR_SUFFIXES)
