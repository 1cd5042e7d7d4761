"""Writes into the catalogue what reading each file found."""

import os
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from goed_desktop.base.errors import UnreadablePhoto, reason_for
from goed_desktop.library.cache.previews import Preview
from goed_desktop.library.catalogue import FILE_AT, Connection, State, catalogue, changing, file_key
from goed_desktop.library.copies.verdicts import LOSSLESS
from goed_desktop.library.facts.records import record_facts
from goed_desktop.library.walk import Stamp

_RETRY = -2  # A change time that no file has, so that the next scan reads the file again.


class Reading(NamedTuple):
    """A file's stamp from before it was read, so that any later change is noticed."""

    stamp: Stamp
    preview: Preview


def record_readings(readings: Sequence[tuple[Path, "Reading | Failure"]]) -> None:
    # The files are still in the system's memory, which makes this the time to read their facts.
    record_facts([path for path, each in readings if isinstance(each, Reading)])
    with catalogue() as db, changing(db):
        for path, each in readings:
            if isinstance(each, Reading):
                _record_photo(db, path, *each)
            else:
                record_failure(db, path, each)


def _record_photo(db: Connection, path: Path, stamp: Stamp, preview: Preview) -> None:
    info = preview.info
    row = {
        **file_key(path),
        **vars(info),
        **dict(zip(("size", "modified", "changed", "inode"), stamp, strict=True)),
        "hash": preview.hash,
        "format": info.format.encode(),
        "camera": zlib.crc32(info.camera.encode(errors="replace")),
        "fingerprint": preview.fingerprint,
        "digest": preview.digest,
        "measurements": preview.measurements,
    }
    db.execute(
        "INSERT OR IGNORE INTO hashes VALUES (:hash, :format, :width, :height, :taken,"
        " :camera, :fingerprint, :now, :digest, :measurements, :duration)",
        row | {"now": time.time()},
    )
    if preview.descriptor:
        pixels = info.width * info.height
        # A lossless file is as good as an uncompressed one, however small it is.
        size = 3 * pixels if row["format"] in LOSSLESS else row["size"]
        db.execute(
            "INSERT OR IGNORE INTO pictures VALUES (?, ?, ?, ?)",
            (preview.digest, pixels, size, bytes.fromhex(preview.descriptor)),
        )
    db.execute(
        f"UPDATE files SET state = {State.READY:d}, hash = :hash, size = :size,"
        f" modified = :modified, changed = :changed, inode = :inode WHERE {FILE_AT}",
        row,
    )


class Failure(NamedTuple):
    """Why a file could not be read."""

    reason: str
    may_pass: bool
    """The disk or the memory failed, and not the file."""

    @classmethod
    def of(cls, error: UnreadablePhoto | OSError) -> "Failure":
        if isinstance(error, OSError):
            # New permissions count as a change, but on Windows a refusal may be a passing lock.
            may_pass = os.name == "nt" or not isinstance(error, PermissionError)
            return cls(reason_for(error), may_pass)
        cause = error.__cause__
        may_pass = isinstance(cause, MemoryError) or bool(getattr(cause, "errno", None))
        return cls(str(error), may_pass)


def record_failure(db: Connection, path: Path, failure: Failure) -> None:
    db.execute(
        f"UPDATE files SET state = {State.UNREADABLE:d}, problem = :reason,"
        f" changed = iif(:may_pass, {_RETRY}, changed) WHERE {FILE_AT}",
        file_key(path) | failure._asdict(),
    )
