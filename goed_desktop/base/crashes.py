"""Finds the file on which a native decoder crashed an earlier process.

Each thread notes the file that it is reading, and Python's fault handler writes down which thread
crashed. A kill or a power cut leaves no such report, so no file is blamed for one.
"""

import faulthandler
import os
import re
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from goed_desktop.base.locations import cache_folder

_IS_WANTED = not faulthandler.is_enabled()  # A program that has its own handler keeps it.
_STARTING, _ONE_SUSPECT = threading.Lock(), threading.Lock()
_suspects: set[Path] = set()
_busy: set[int] = set()


@contextmanager
def reading(path: Path | bytes) -> Iterator[None]:
    """Around any native code that is given this file."""
    thread = threading.get_ident()
    if not (_IS_WANTED and isinstance(path, Path)) or thread in _busy:
        yield
        return
    note = b"%d%b" % (path in _suspects, os.fsencode(path))
    with _ONE_SUSPECT if path in _suspects else nullcontext():
        _busy.add(thread)
        _write(thread, note)
        try:
            yield
        finally:
            _write(thread, bytes(len(note)))
            _busy.remove(thread)


def culprits() -> Iterator[Path]:
    """The files that have crashed a process since the last call.

    A decoder's own threads have no note. If one crashed while several files were open, these are
    read one at a time from now on, so that a second crash tells them apart.
    """
    for folder in cache_folder().glob("reading-1/*"):
        with suppress(OSError):  # Which includes the lock of a process that is still running.
            with FileLock(folder / "lock", timeout=0, mode=0o600):
                report = (folder / "fault").read_bytes()
                notes = {
                    int(each.name): each.read_bytes().strip(b"\0") for each in folder.glob("[0-9]*")
                }
            if crashed := re.findall(rb"Current thread 0x(\w+)", report):
                blamed = [notes.get(int(crashed[-1], 16), b"")]
            else:
                blamed = list(notes.values()) if report else []
                blamed = [note for note in blamed if note.startswith(b"1")] or blamed
            paths = {Path(os.fsdecode(note[1:])) for note in blamed if note}
            if len(paths) == 1:
                yield from paths
            else:
                _suspects.update(paths)
            shutil.rmtree(folder)


def _write(thread: int, note: bytes) -> None:
    """Into a file that stays open: making one for each photo would slow indexing."""
    with suppress(OSError):  # A full disk must not stop a photo from being shown.
        with _STARTING:
            folder, _, files = _watch(cache := cache_folder())
            if not folder.is_dir():  # The cache has been cleared.
                _watch.cache_clear()
                folder, _, files = _watch(cache)
        if thread not in files:
            (folder / str(thread)).touch(mode=0o600)
            files[thread] = (folder / str(thread)).open("wb", buffering=0)
        files[thread].seek(0)
        files[thread].write(note)


@lru_cache(maxsize=1)
def _watch(cache: Path) -> tuple[Path, FileLock, dict[int, BinaryIO]]:
    """This process's folder, the lock that shows it to be alive, and its threads' notes."""
    (cache / "reading-1").mkdir(mode=0o700, exist_ok=True)
    (folder := cache / "reading-1" / uuid.uuid4().hex).mkdir(mode=0o700)
    (lock := FileLock(folder / "lock", mode=0o600, thread_local=False)).acquire()
    (folder / "fault").touch(mode=0o600)
    faulthandler.enable((folder / "fault").open("wb"))
    return folder, lock, {}
