"""The store on a network share, and on a full disk."""

import errno
import os
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.storage.backups import restore
from goed_desktop.storage.schema import reading
from goed_desktop.storage.store import Store


@pytest.mark.skipif(os.name == "nt", reason="elsewhere, //a/b is the folder /a/b")
def test_a_file_on_a_share_is_read(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "100% é?#.sqlite")) as db:
        db.execute("PRAGMA user_version = 7")
    with reading(PureWindowsPath(f"/{path}")) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(7,)]


def test_a_full_disk_has_one_name():
    with closing(sqlite3.connect(":memory:")) as db, pytest.raises(sqlite3.Error) as caught:
        db.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (x)")
    for error in (caught.value, OSError(errno.ENOSPC, "?"), OSError(errno.EDQUOT, "?")):
        assert reason_for(error) == "the disk is full"


def test_a_full_disk_does_not_make_a_good_backup_damaged(tmp_path):
    resource = pytest.importorskip("resource")
    Store(backup := tmp_path / "backup.sqlite").close()
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(UserError, match=r"Cannot restore .*: the disk is full"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
        try:
            restore(backup)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
