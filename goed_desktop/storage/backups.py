"""Copies of the store, made and put back through SQLite's backup API."""

import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from goed_desktop.base.errors import StoreDamaged, UserError, is_failed_write, reason_for
from goed_desktop.base.locations import data_folder
from goed_desktop.base.text import counted
from goed_desktop.storage.schema import reading
from goed_desktop.storage.store import Store, backups, backups_folder, store_path

_KEPT = 7
"""Of the daily backups, and of those taken before a restore."""


def contents(backup: Path) -> str:
    """How much it holds, to tell one backup from another."""
    try:
        with reading(backup.absolute()) as db:
            [(searches, marks)] = db.execute(
                "SELECT (SELECT count(*) FROM searches), count(*) FROM samples"
                " WHERE role != 'example'"
            )
    except sqlite3.DatabaseError:
        return "damaged"
    return f"{counted(searches, 'search', 'searches')}, {counted(marks, 'mark')}"


def back_up_daily() -> None:
    """Bring today's backup up to date."""
    newest = next(iter(backups()), None)
    with closing(Store()) as store:
        if not (newest and _modified(newest) > _modified(store.path)):
            _keep(store, "daily", time.strftime("%Y-%m-%d"))


def restore(backup: Path | None) -> None:
    """Replace the store with a backup, or with nothing. What it held is kept beside the backups."""
    with tempfile.TemporaryDirectory(dir=data_folder()) as scratch:
        copy = Path(scratch, "searches.sqlite")
        if backup:
            _copy_checked(backup, copy)
        now = time.strftime("%Y-%m-%d-%H%M%S") + f"-{time.time_ns() % 10**9:09}"
        with closing(Store(copy)) as source:
            try:
                with closing(Store()) as store:
                    _keep(store, "before-restore", now)
                    store.replace_with(source)
            except StoreDamaged:
                for suffix in ("-journal", "-wal", "-shm", ""):
                    if (part := Path(f"{store_path()}{suffix}")).exists():
                        part.rename(part.with_name(f"damaged-{now}-{part.name}"))
                source.back_up(store_path())


def _copy_checked(backup: Path, copy: Path) -> None:
    """The backup is only read: migrating and checking happen on the copy."""
    try:
        backup.stat()
        with reading(backup.absolute()) as db, closing(sqlite3.connect(copy)) as target:
            db.backup(target)
        with closing(Store(copy)) as store:
            store.verify()
    except (sqlite3.DatabaseError, StoreDamaged) as error:
        if is_failed_write(error):
            raise UserError(f"Cannot restore {backup}: {reason_for(error)}") from error
        reason = error.reason if isinstance(error, StoreDamaged) else error
        raise UserError(f"{backup} is damaged, or is not a backup of searches: {reason}") from error
    except (OSError, UserError) as error:
        reason = reason_for(error).replace(str(copy), "it")
        raise UserError(f"Cannot restore {backup}: {reason}") from error


def _keep(store: Store, kind: str, when: str) -> None:
    """A damaged or blank store never pushes a good backup out, or passes for the newest."""
    store.verify()
    if store.entries() or store.read("SELECT 1 FROM people LIMIT 1"):
        store.back_up(backups_folder() / f"{kind}-{when}.sqlite")
    for old in [each for each in backups() if each.name.startswith(kind)][_KEPT:]:
        old.unlink(missing_ok=True)


def _modified(path: Path) -> int:
    return path.stat().st_mtime_ns
