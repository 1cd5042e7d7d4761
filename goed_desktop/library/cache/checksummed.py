"""Cache files that end in a checksum, so that a damaged one counts as missing."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.locations import written_whole

_SUM_BYTES = 8
_MAPPED_FROM = 1 << 20
_MARKER = ".removed"


def write_bytes(path: Path, data: bytes) -> None:
    with _written(path) as scratch:
        scratch.write_bytes(data + xxhash.xxh3_64_digest(data))


def read_bytes(path: Path) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    return data[:-_SUM_BYTES] if _is_whole(data) else None


def write_arrays(path: Path, value: object) -> None:
    import joblib

    with _written(path) as scratch:
        joblib.dump(value, scratch)
        with scratch.open("r+b") as file:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                checksum = xxhash.xxh3_64_digest(data)
            file.seek(0, 2)
            file.write(checksum)


def read_arrays(path: Path, *, mapped: bool) -> Any:
    """What `write_arrays` stored, or None. A damaged file is removed and never unpickled.

    A large tuple of arrays is `mapped` once, since each mapping keeps a file handle.
    """
    import joblib

    # Another process may merge the file away at any moment; an empty one cannot be mapped.
    with suppress(OSError, ValueError):
        with path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if not _is_whole(data):
            data.close()
            path.unlink()
        elif mapped and len(data) > _MAPPED_FROM:
            arrays = joblib.load(path, mmap_mode="r")
            return [np.ndarray(a.shape, a.dtype, data, getattr(a, "offset", 0)) for a in arrays]
        else:
            return joblib.load(path)
    return None


def _is_whole(data: bytes | mmap.mmap) -> bool:
    return xxhash.xxh3_64_digest(memoryview(data)[:-_SUM_BYTES]) == data[-_SUM_BYTES:]


@contextmanager
def _written(path: Path) -> Iterator[Path]:
    try:
        with written_whole(path) as scratch:
            yield scratch
    except OSError as error:
        # Windows refuses to replace a file that is being read: its twin is already there.
        if not (isinstance(error, PermissionError) and path.exists()):
            reason = reason_for(error)
            raise UserError(f"Cannot write the cache in {path.parent}: {reason}") from error


def remove(file: Path) -> None:
    """Windows refuses while any process has it mapped. A marker then hides it until it can go."""
    try:
        file.unlink(missing_ok=True)
    except OSError:
        with suppress(OSError):
            Path(f"{file}{_MARKER}").touch(mode=0o600)


def finish_removing(folder: Path) -> set[Path]:
    """Returns the removed files that are still mapped."""
    left = set()
    for marker in folder.glob(f"*{_MARKER}"):
        try:
            marker.with_suffix("").unlink(missing_ok=True)
            marker.unlink(missing_ok=True)
        except OSError:
            left.add(marker.with_suffix(""))
    return left
