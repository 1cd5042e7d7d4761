"""Making one file appear whole under a new name. A taken name raises `FileExistsError`."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LONGEST_NAME = 255  # In bytes, on the usual file systems.


def numbered(stem: str, number: int, longest_tail: str) -> str:
    """The stems a, a (2), a (3) and so on, cut short where the whole name would not fit."""
    if number == 1:
        return stem
    while stem and len(os.fsencode(f"{stem} ({number}){longest_tail}")) > _LONGEST_NAME:
        stem = stem[:-1]
    return f"{stem} ({number})"


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """A hidden name on the target's disk. Unlike tempfile's, it gets the usual permissions."""
    scratch = target.with_name(f".goed-{secrets.token_hex(8)}.tmp")
    try:
        yield scratch
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_durably(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def rename_new(source: Path, target: Path) -> None:
    # Exclusive creation is the one test-and-claim that every disk has, FAT included, and it
    # follows the disk's own rule on letter case.
    target.touch(exist_ok=False)
    try:
        os.replace(source, target)
    except OSError:
        target.unlink()
        raise


def create_new(target: Path, content: bytes) -> None:
    with scratch_beside(target) as scratch:
        write_durably(scratch, content)
        rename_new(scratch, target)


def copy_new(source: Path, target: Path, *, durable: bool = False) -> None:
    with scratch_beside(target) as scratch:
        shutil.copyfile(source, scratch)
        if durable:
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
        with suppress(OSError):  # FAT and some network disks keep no permissions.
            shutil.copystat(source, scratch)
        rename_new(scratch, target)


def link_new(source: Path, target: Path) -> None:
    try:
        target.symlink_to(source)
    except OSError:
        if os.name != "nt":
            raise
        target.hardlink_to(source)  # Windows keeps symbolic links for administrators.


def move_new(source: Path, target: Path) -> None:
    if source.is_symlink():
        link_new(source.resolve(), target)  # A relative link would break if it were just renamed.
    else:
        try:
            return rename_new(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        copy_new(source, target, durable=True)
        _flush_folder(target.parent)
    try:
        source.unlink()
    except OSError:
        if os.path.lexists(source):
            target.unlink()
            raise


def _flush_folder(folder: Path) -> None:
    """Put the new name on the disk before the old one goes. Not every system can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
