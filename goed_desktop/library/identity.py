"""Remembers which photo became which, so that marks follow a photo through moves and edits."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from goed_desktop.errors import UnreadablePhoto
from goed_desktop.library.catalogue import Connection, State, catalogue, changing
from goed_desktop.library.decode.formats import HEAD_BYTES, Kind, kind_of_content
from goed_desktop.library.previews import Preview, PreviewCache
from goed_desktop.library.walk import Stamp

_FILE = "folder = (SELECT id FROM folders WHERE path = :folder) AND name = :name"
_RETRY = -2  # A change time that no file has, so that the next scan reads the file again.


def record_photo(db: Connection, path: Path, stamp: Stamp, preview: Preview) -> None:
    info = preview.info
    row = {
        **_key(path),
        **vars(info),
        **dict(zip(("size", "modified", "changed", "inode"), stamp, strict=True)),
        "content": preview.content,
        "format": info.format.encode(),
        "camera": zlib.crc32(info.camera.encode(errors="replace")),
        "fingerprint": preview.fingerprint,
    }
    is_new = db.execute(
        "INSERT OR IGNORE INTO contents VALUES (:content, :format, :width, :height, :taken,"
        " :camera, :latitude, :longitude, :fingerprint)",
        row,
    ).rowcount
    # New bytes at a known path are an edit, unless they are a copy of another photo.
    db.execute(
        f"INSERT OR IGNORE INTO edits SELECT content, :content FROM files WHERE {_FILE}"
        " AND content != :content AND NOT EXISTS (SELECT 1 FROM files WHERE content = :content)",
        row,
    )
    if is_new:
        # So is the same picture, taken at the same moment as one that has just vanished:
        # a photo that was tagged and renamed in one go.
        db.execute(
            "INSERT OR IGNORE INTO edits SELECT content, :content FROM lost"
            " JOIN contents USING (content) WHERE lost.fingerprint = :fingerprint"
            " AND taken = :taken AND width = :width"
            " AND NOT EXISTS (SELECT 1 FROM files WHERE files.content = lost.content)",
            row,
        )
    # The stamp is the one from before the reading, so that any later change is noticed.
    db.execute(
        f"UPDATE files SET state = {State.READY:d}, content = :content, size = :size,"
        f" modified = :modified, changed = :changed, inode = :inode WHERE {_FILE}",
        row,
    )


class Failure(NamedTuple):
    state: State
    reason: str
    may_pass: bool
    """The disk or the memory failed, and not the file."""

    @classmethod
    def of(cls, path: Path, error: UnreadablePhoto | OSError) -> "Failure":
        if isinstance(error, OSError):
            # New permissions count as a change, but on Windows a refusal may be a passing lock.
            may_pass = os.name == "nt" or not isinstance(error, PermissionError)
            return cls(State.UNREADABLE, error.strerror or str(error), may_pass)
        with suppress(OSError), path.open("rb") as file:
            if kind_of_content(file.read(HEAD_BYTES)) is Kind.VIDEO:
                return cls(State.VIDEO, "", False)
        cause = error.__cause__
        may_pass = isinstance(cause, MemoryError) or bool(getattr(cause, "errno", None))
        return cls(State.UNREADABLE, str(error), may_pass)


def record_failure(db: Connection, path: Path, failure: Failure) -> None:
    db.execute(
        "UPDATE files SET state = :state, problem = :reason,"
        f" changed = iif(:may_pass, {_RETRY}, changed) WHERE {_FILE}",
        _key(path) | failure._asdict(),
    )


def sweep_previews() -> None:
    """Drop the pictures of deleted photos. Their vectors stay, so their marks go on teaching."""
    previews = PreviewCache()
    with catalogue() as db, changing(db):
        db.execute(
            "DELETE FROM lost WHERE EXISTS (SELECT 1 FROM files WHERE content = lost.content)"
        )
        for (content,) in db.execute("SELECT content FROM lost WHERE NOT swept"):
            previews.discard(content)
        db.execute("UPDATE lost SET swept = 1 WHERE NOT swept")


def whereabouts(photos: Iterable[tuple[int, Path]]) -> dict[int, list[tuple[int, Path]]]:
    """What each (content, path) has become, for those that have changed.

    There are two answers when one of several copies was edited.
    """
    with catalogue() as db:
        found = {photo: _whereabouts(db, *photo) for photo in photos}
    return {photo[0]: now for photo, now in found.items() if now and now != [photo]}


def _whereabouts(db: Connection, content: int, path: Path) -> list[tuple[int, Path]]:
    here = db.execute(
        f"SELECT content FROM files WHERE {_FILE} AND state = 1", _key(path)
    ).fetchone()
    if here == (content,):
        return []
    if not db.execute("SELECT 1 FROM contents WHERE content = ?", (content,)).fetchone():
        # The cache was deleted and the photo edited: only the path is left to go by.
        return [(here[0], path)] if here else []
    versions = [
        (version, Path(os.fsdecode(folder), os.fsdecode(name)))
        for version, folder, name in db.execute(
            "WITH RECURSIVE versions (content) AS (SELECT ? UNION"
            " SELECT after FROM edits JOIN versions ON before = versions.content)"
            " SELECT content, path, name FROM versions JOIN files USING (content)"
            " JOIN folders ON id = folder WHERE state = 1 ORDER BY offline, path, name",
            (content,),
        )
    ]
    in_place = [version for version in versions if version[1] == path]
    unedited = [version for version in versions if version[0] == content]
    return in_place + unedited[:1] or versions[:1]


def _key(path: Path) -> dict[str, bytes]:
    return {"folder": os.fsencode(path.parent), "name": os.fsencode(path.name)}
