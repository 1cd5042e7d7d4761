"""Works out which photo became which, so that marks follow a photo through moves and edits."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from goed_desktop.library.catalogue import FILE_AT, Connection, catalogue, file_key
from goed_desktop.library.fingerprint import BLANK
from goed_desktop.library.previews import PreviewCache

_SECONDS_TO_RETURN = 3600  # Sync tools delete a file, and bring its new version a while later.
_ALIKE_BITS = 6
_VERSIONS = (
    "WITH RECURSIVE versions (content) AS"
    " (SELECT ? UNION SELECT after FROM edits JOIN versions ON before = content)"
)


class _File(NamedTuple):
    content: int
    folder: bytes
    name: bytes
    taken: float | None
    fingerprint: int
    when: float
    """When it was noticed to have gone, or when its content was first read."""

    def looks_like(self, other: "_File") -> bool:
        differing = (self.fingerprint ^ other.fingerprint) % (1 << 64)
        return self.fingerprint != BLANK and differing.bit_count() <= _ALIKE_BITS


def whereabouts(photos: Iterable[tuple[int, Path]]) -> dict[int, list[tuple[int, Path]]]:
    """What each (content, path) has become, for those that have changed.

    There are two answers when one of several copies was edited.
    """
    with catalogue() as db:
        _link_edits(db)
        found = {photo: _whereabouts(db, *photo) for photo in photos}
    return {photo[0]: now for photo, now in found.items() if now and now != [photo]}


def edited_versions() -> set[int]:
    """The contents that are another version of an earlier photo."""
    with catalogue() as db:
        _link_edits(db)
        return {content for (content,) in db.execute("SELECT after FROM edits")}


def settle_departures() -> None:
    """Link edits, and drop the pictures of what is gone. Vectors stay, so marks go on teaching."""
    previews = PreviewCache()
    with catalogue() as db:
        _link_edits(db)
        due = db.execute(
            "SELECT departures.rowid, departures.content,"
            " EXISTS (SELECT 1 FROM files WHERE content = departures.content)"
            " FROM departures LEFT JOIN folders ON path = departures.folder"
            " LEFT JOIN files ON files.folder = id AND files.name = departures.name"
            " WHERE NOT swept AND ifnull(state, 1) = 1"  # Else its successor is still unread.
        ).fetchall()
        for _, content, is_elsewhere in due:
            if not is_elsewhere:
                previews.discard(content)
        with db:  # No part of any inventory, so no new revision.
            db.execute("BEGIN IMMEDIATE")
            db.executemany("UPDATE departures SET swept = 1 WHERE rowid = ?", (r[:1] for r in due))


def _link_edits(db: Connection) -> None:
    departed = db.execute(
        "SELECT content, folder, name, taken, fingerprint, noticed FROM departures"
        " JOIN contents USING (content) WHERE NOT swept OR noticed > ?",
        (time.time() - _SECONDS_TO_RETURN,),
    ).fetchall()
    if not departed:
        return
    by_name = defaultdict[bytes, list[_File]](list)
    by_moment = defaultdict[tuple[float | None, int], list[_File]](list)
    for row in db.execute(
        "SELECT content, path, name, taken, fingerprint, first_read FROM contents"
        " CROSS JOIN files USING (content) JOIN folders ON id = folder"
        " WHERE first_read >= ? AND state = 1",
        (min(row[-1] for row in departed),),
    ):
        by_name[row[2]].append(new := _File(*row))
        if new.taken is not None:
            by_moment[new.taken, new.fingerprint].append(new)
    links = {
        (old.content, new.content)
        for old in map(_File._make, departed)
        for new in (*by_name[old.name], *by_moment[old.taken, old.fingerprint])
        if _is_edit(db, old, new)
    }
    if links:
        with db:
            db.execute("BEGIN IMMEDIATE")
            db.executemany("INSERT OR IGNORE INTO edits VALUES (?, ?)", links)


def _is_edit(db: Connection, old: _File, new: _File) -> bool:
    if new.when < old.when:  # Bytes that were known before are a moved or copied photo.
        return False
    same_moment = old.taken is not None and old.taken == new.taken
    if (old.folder, old.name) == (new.folder, new.name):
        # Cameras use their names again, but not their moments.
        return None in (old.taken, new.taken) or same_moment or old.looks_like(new)
    is_gone = not db.execute("SELECT 1 FROM files WHERE content = ?", old[:1]).fetchone()
    return is_gone and (same_moment or old.looks_like(new))


def _whereabouts(db: Connection, content: int, path: Path) -> list[tuple[int, Path]]:
    here = db.execute(
        f"SELECT content FROM files WHERE {FILE_AT} AND state = 1", file_key(path)
    ).fetchone()
    if here == (content,):
        return []
    if not db.execute("SELECT 1 FROM contents WHERE content = ?", (content,)).fetchone():
        # The cache was deleted and the photo edited: only the path is left to go by.
        return [(here[0], path)] if here else []
    later = [
        (version, Path(os.fsdecode(folder), os.fsdecode(name)))
        for version, folder, name in db.execute(
            f"{_VERSIONS} SELECT content, path, name FROM versions JOIN files USING (content)"
            " JOIN folders ON id = folder WHERE state = 1 ORDER BY offline, path, name",
            (content,),
        )
    ]
    in_place = [version for version in later if version[1] == path]
    if here and (content,) in db.execute(f"{_VERSIONS} SELECT * FROM versions", here).fetchall():
        in_place = [(here[0], path)]  # An edit was taken back.
    unedited = [version for version in later if version[0] == content]
    return in_place + unedited[:1] or later[:1]
