"""Making one file appear whole under a new name. A taken name raises `FileExistsError`."""

import ctypes
import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash

from goed_desktop.media.hashing import whole_hash

_LONGEST_NAME = 255  # In bytes, on the usual file systems.
_COPYFILE_XATTR = 1 << 2


def numbered(stem: str, number: int, longest_tail: str) -> str:
    """The stems a, a (2), a (3) and so on, cut short where the whole name would not fit."""
    if number == 1:
        return stem
    while stem and len(os.fsencode(f"{stem} ({number}){longest_tail}")) > _LONGEST_NAME:
        stem = stem[:-1]
    return f"{stem} ({number})"


def entry(path: Path) -> Path:
    """A file's one true path: links to folders are followed, but not the file, if it is a link."""
    return Path(os.path.realpath(path.parent), path.name)


def stamp(path: Path) -> list[int]:
    """What tells a file from a later one of the same name."""
    status = path.lstat()
    return [status.st_size, status.st_mtime_ns]


def has_stamp(path: Path, wanted: list[int]) -> bool:
    return os.path.lexists(path) and stamp(path) == wanted


def is_copy(other: Path, path: Path) -> bool:
    """Whether `other` has the bytes of `path`, and would still have them without it."""
    if not os.path.lexists(other) or other.parent.samefile(path.parent):
        return False
    if other.lstat().st_nlink > 1 and os.path.samestat(other.lstat(), path.lstat()):
        return True
    return (
        other.is_file()
        and other.resolve() != entry(path)
        and other.stat().st_size == path.stat().st_size
        and whole_hash(other) == whole_hash(path)
    )


def remove(path: Path) -> None:
    if os.name == "nt" and path.is_file() and not path.is_symlink():
        path.chmod(stat.S_IWRITE)  # Windows does not delete a read-only file.
    path.unlink(missing_ok=True)


def remove_scratch(target: Path) -> Path:
    """The name is the same each time, so that what a kill left behind can be found."""
    scratch = target.with_name(f".goed-{xxhash.xxh3_64_hexdigest(os.fsencode(target.name))}.tmp")
    with suppress(OSError):
        remove(scratch)
    return scratch


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """A hidden name on the target's disk. Unlike tempfile's, it gets the usual permissions."""
    try:
        yield remove_scratch(target)
    finally:
        remove_scratch(target)


def write_durably(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        flush(file.fileno())


def rename_new(source: Path, target: Path) -> None:
    if os.name != "nt":  # Where a rename would overwrite, a hard link tests and takes the name.
        try:
            os.link(source, target, follow_symlinks=False)
        except (OSError, NotImplementedError):  # FAT and some network disks have none.
            pass
        else:
            return source.unlink()
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, "another file has taken its name")
    os.rename(source, target)


def create_new(target: Path, content: bytes) -> None:
    with scratch_beside(target) as scratch:
        write_durably(scratch, content)
        rename_new(scratch, target)


def copy_new(source: Path, target: Path, *, durable: bool = False) -> None:
    with scratch_beside(target) as scratch:
        shutil.copyfile(source, scratch)
        copy_tags(source, scratch)
        if durable:
            with scratch.open("rb+") as file:
                flush(file.fileno())
        with suppress(OSError):  # FAT and some network disks keep no permissions.
            shutil.copystat(source, scratch)
        rename_new(scratch, target)


def move_new(source: Path, target: Path) -> None:
    """If the target is a copy already, as after a kill, the source only has to go."""
    if not is_copy(target, source):
        try:
            return rename_new(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        copy_new(source, target, durable=True)
        _flush_folder(target.parent)
    remove(source)


def _flush_folder(folder: Path) -> None:
    """Put the new name on the disk before the old one goes. Not every system can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            flush(handle)
        finally:
            os.close(handle)


def flush(handle: int) -> None:
    """`fsync`, which on macOS stops at the drive's own cache unless more is asked for."""
    os.fsync(handle)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # Network shares cannot.
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def copy_tags(source: Path, target: Path) -> None:
    """Finder's tags and comments are extended attributes, which `shutil` copies only on Linux."""
    if sys.platform == "darwin":
        ctypes.CDLL(None).copyfile(bytes(source), bytes(target), None, _COPYFILE_XATTR)
