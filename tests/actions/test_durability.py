"""What must be on the disk before the next step, and what a move to another disk must keep."""

import ctypes
import errno
import os
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from goed_desktop.actions import files, move_photos
from goed_desktop.storage.store import Store


def settings(db):
    return [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")]


def test_the_store_waits_for_the_disk():
    with closing(Store()) as store:
        assert settings(store._db) == [3, 1]


def test_the_journal_waits_for_the_disk_before_each_change(do, make, tmp_path):
    def move(runner):
        begin = runner.journal.begin
        runner.journal.begin = lambda *it: seen.append(settings(runner.journal._db)) or begin(*it)
        move_photos(runner, make("a.jpg", "b.jpg"), tmp_path / "out")

    seen = []
    do(move)
    assert seen == [[2, 1], [2, 1]]


def test_on_macos_a_photo_leaves_a_disk_once_its_copy_and_tags_are_safe(make, monkeypatch):
    """With stand-ins for the two system calls, so that this runs everywhere."""
    [photo], calls, rename = make("a.jpg"), [], files.rename_new

    def across_disks(source, target):
        if source == photo:
            raise OSError(errno.EXDEV, "Cross-device link")
        rename(source, target)

    def copyfile(source, target, state, flags):
        calls.append(("tags", Path(os.fsdecode(source)), os.path.exists(target), flags))

    def fcntl(handle, command):
        calls.append((command, photo.exists()))

    monkeypatch.setattr(files, "rename_new", across_disks)
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(copyfile=copyfile))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="flush"))
    files.move_new(photo, photo.with_name("b.jpg"))
    assert calls[:2] == [("tags", photo, True, 4), ("flush", True)]
    assert not photo.exists()
