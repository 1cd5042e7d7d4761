"""Works out what a photo has become, so that marks follow it through moves and edits.

The catalogue only proposes candidates. A signature decides, so the cache may be cleared at will.
"""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from goed_desktop.base.progress import Progress
from goed_desktop.library.cache.previews import PreviewCache
from goed_desktop.library.catalogue import (
    FILE_AT,
    Connection,
    catalogue,
    changing,
    file_key,
    repairing,
)
from goed_desktop.library.signature import Signature
from goed_desktop.media.formats import Kind, kind_of
from goed_desktop.vision.fingerprint import BLANK

_MOST_CANDIDATES = 30
_VERSIONS = (
    "WITH RECURSIVE versions (hash) AS"
    " (SELECT :hash UNION SELECT after FROM edits JOIN versions ON before = hash)"
    " SELECT hash FROM versions"
)


class Location(NamedTuple):
    """A photo's bytes, and where they are."""

    hash: int
    path: Path


def whereabouts(db: Connection, photo: Location, signature: Signature | None) -> list[Location]:
    """Where a photo is now: two places when it was edited and an unedited copy remains."""
    hash, path = photo
    here = db.execute(
        f"SELECT iif(state = 1, hash, NULL), offline FROM files JOIN folders ON id = folder"
        f" WHERE {FILE_AT}",
        file_key(path),
    ).fetchone()
    is_replaced = here and here[0] not in (None, hash)
    if not is_replaced and not (here and here[1]) and os.path.isfile(path):
        return [photo]
    copy = next(_files(db, "hash = :hash", hash=hash), None)
    edits = _edits(db, photo, signature)
    if copy:
        return [*[edit for edit in edits if edit.path.name == path.name][:1], copy]
    if edit := next(edits, None):
        return [edit, photo] if here == (hash, 1) else [edit]  # Its drive may yet return.
    return [photo]


def edit_history() -> dict[int, int]:
    """What each photo that was edited in place became next."""

    def read() -> dict[int, int]:
        with catalogue() as db:
            return dict(db.execute("SELECT before, after FROM edits ORDER BY rowid"))

    return repairing(read)


def settle_departures(progress: Progress) -> None:
    """Note edits. Of what has gone, keep only its hash and a folder, for Forget to find it by."""
    previews = PreviewCache()
    with catalogue() as db:
        due = db.execute(
            "SELECT departures.hash, iif(first_read >= noticed, now.hash, NULL),"
            " departures.folder, departures.name"
            " FROM departures LEFT JOIN folders ON path = departures.folder"
            " LEFT JOIN files ON files.folder = id AND files.name = departures.name"
            " LEFT JOIN hashes now ON now.hash = files.hash"
            " WHERE departures.name != x'' AND ifnull(state, 1) != 0"  # Or its successor is unread.
        ).fetchall()
        for start in range(0, len(due), 200):
            progress("Following edits", start, len(due))
            batch = due[start : start + 200]
            edits = [row[:2] for row in batch if _is_edit(previews, *row[:2])]
            with changing(db):
                db.executemany("REPLACE INTO edits VALUES (?, ?)", edits)
                db.executemany(
                    "UPDATE OR REPLACE departures SET name = x''"
                    " WHERE (hash, folder, name) = (?, ?, ?)",
                    ((hash, folder, name) for hash, _, folder, name in batch),
                )


def _is_edit(previews: PreviewCache, before: int, after: int | None) -> bool:
    if after in (None, before) or not (old := previews.get(before)):
        return False
    return _shows(Signature.of(old, time.time()), after, same_name=True)


def _edits(db: Connection, photo: Location, signature: Signature | None) -> Iterator[Location]:
    """The files that are later versions of a photo, the one in its place first."""
    seen = signature.seen if signature else 0
    is_later = "hash != :hash AND first_read > :seen"
    yield from _files(
        db, f"{is_later} AND hash IN ({_VERSIONS})", photo.path, hash=photo.hash, seen=seen
    )
    if not signature:
        return
    # Elsewhere, the file's own times must show too that it is no older sibling, as in a burst.
    newer = "max(modified, changed) / 1e9 > :seen - 1"
    conditions = [FILE_AT, f"name = :name AND {newer}"]
    if kind_of(str(photo.path)) is not Kind.VIDEO:  # Many videos begin with the same frame.
        conditions += [
            f"taken = :taken AND {newer}",
            f"fingerprint = :fingerprint AND fingerprint != {BLANK} AND NOT video AND {newer}",
        ]
    for condition in conditions:
        known = {**vars(signature), "hash": photo.hash}
        for each in _files(db, f"{is_later} AND {condition}", photo.path, **known):
            if _shows(signature, each.hash, same_name=each.path.name == photo.path.name):
                yield each


def _shows(signature: Signature, hash: int | None, *, same_name: bool) -> bool:
    preview = None if hash is None else PreviewCache().get(hash)
    return bool(preview and signature.is_same_photo(Signature.of(preview, 0), same_name=same_name))


def _files(
    db: Connection, condition: str, near: Path = Path(), **values: object
) -> Iterator[Location]:
    """Only those that are there: a renamed library leaves its old rows behind."""
    for hash, folder, name in db.execute(
        "SELECT hash, path, name FROM files JOIN hashes USING (hash)"
        f" JOIN folders ON id = folder WHERE state = 1 AND NOT offline AND {condition}"
        f" ORDER BY name != :name, path != :folder, path, name LIMIT {_MOST_CANDIDATES}",
        {**values, **file_key(near)},
    ).fetchall():
        if os.path.isfile(path := Path(os.fsdecode(folder), os.fsdecode(name))):
            yield Location(hash, path)
