import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from goed_desktop.base.errors import StoreDamaged, UserError
from goed_desktop.cli import main
from goed_desktop.search.query.query import Query
from goed_desktop.storage import backups
from goed_desktop.storage.store import Store, store_path
from tests.storage.damage import DAMAGE


def add(name):
    with closing(Store()) as store:
        store.add(Query(text=name), [], name)


def names():
    with closing(Store()) as store:
        store.verify()
        return {entry.name for entry in store.entries()}


@pytest.mark.parametrize("journal", ["TRUNCATE", "WAL"])
def test_a_copy_of_the_file_can_be_put_back_whatever_a_crash_left_beside_it(tmp_path, journal):
    add("old")
    shutil.copy(store_path(), tmp_path / "copy")
    crash = (
        "import os; from goed_desktop.storage.store import *; store = Store();"
        f"store._db.execute('PRAGMA journal_mode = {journal}');"
        "store.add(Query(text='new'), [], 'new'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash], check=True)
    shutil.copy(tmp_path / "copy", store_path())
    assert names() == {"old"}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_named_left_alone_and_mended_by_the_newest_backup(damage, capsys):
    add("kept")
    backups.back_up_daily()
    DAMAGE[damage](store_path())
    damaged = store_path().read_bytes()
    with pytest.raises(StoreDamaged):
        names()
    with pytest.raises(StoreDamaged):
        backups.back_up_daily()
    assert store_path().read_bytes() == damaged
    assert main(["search", ".", "--saved", "kept"]) == 2
    assert "saved --restore" in capsys.readouterr().err
    assert main(["saved", "--restore"]) == 0 and names() == {"kept"}
    [aside] = store_path().parent.glob("damaged-*.sqlite")
    assert aside.read_bytes() == damaged


def test_a_deleted_store_is_not_silently_begun_again(capsys):
    add("kept")
    backups.back_up_daily()
    store_path().unlink()
    assert main(["saved"]) == 2 and "missing" in capsys.readouterr().err
    assert main(["saved", "--restore"]) == 0 and names() == {"kept"}
    store_path().unlink()
    backups.restore(None)
    assert not names()


def test_a_blank_store_never_becomes_the_newest_backup():
    add("kept")
    backups.restore(None)
    backups.back_up_daily()
    for _ in range(2):
        assert main(["saved", "--restore"]) == 0 and names() == {"kept"}
    assert {backups.contents(each) for each in backups.backups()} == {"1 search, 0 marks"}


def test_a_restore_reaches_open_windows_and_can_be_taken_back(tmp_path):
    add("old")
    file = tmp_path / "a #1 50%.sqlite"
    assert main(["saved", "--back-up", str(file)]) == 0
    add("new")
    with closing(Store()) as window:
        backups.restore(file)
        assert [entry.name for entry in window.entries()] == ["old"]
    backups.restore(backups.backups()[0])
    assert names() == {"old", "new"}


@pytest.mark.parametrize("kind", ["missing", "empty", "text", "another database"])
def test_a_file_that_is_no_backup_changes_nothing(tmp_path, kind):
    add("kept")
    file = tmp_path / "backup.sqlite"
    if kind == "another database":
        with closing(sqlite3.connect(file)) as db:
            db.executescript("CREATE TABLE other (a); PRAGMA user_version = 2")
    elif kind != "missing":
        file.write_text("words" * 99 * (kind == "text"))
    with pytest.raises(UserError, match=r"backup\.sqlite"):
        backups.restore(file)
    assert names() == {"kept"}


def test_a_week_of_daily_backups_is_kept(monkeypatch):
    for day in range(10):
        monkeypatch.setattr("time.strftime", lambda _, day=day: f"2030-01-{day:02}")
        add(f"day {day}")
        backups.back_up_daily()
        os.utime(backups.backups()[0], (day, day))
    assert [path.stem[-2:] for path in backups.backups()] == [f"0{n}" for n in range(9, 2, -1)]
