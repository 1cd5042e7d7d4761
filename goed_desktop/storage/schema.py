"""The user's store, version by version. docs/promises.md describes it."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from goed_desktop.errors import UserError

MIGRATIONS: Sequence[str] = (
    """
    CREATE TABLE searches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, folders TEXT NOT NULL,
        state TEXT NOT NULL, seen BLOB NOT NULL DEFAULT x'', changed REAL NOT NULL);
    CREATE TABLE samples (
        search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
        role TEXT NOT NULL CHECK (role IN ('example', 'yes', 'no', 'unsure')),
        content INTEGER NOT NULL, path BLOB NOT NULL, round INTEGER NOT NULL,
        preview BLOB, box TEXT, vectors TEXT NOT NULL);
    CREATE INDEX samples_by_search ON samples (search, content);
    CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL)
    """,
)
"""Entry n takes a store from version n to n + 1. A released entry never changes."""


def connect(path: Path, migrations: Sequence[str] = MIGRATIONS) -> sqlite3.Connection:
    """Open the store, bringing an older one up to date in one transaction."""
    if not path.exists():
        path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=10, isolation_level=None)
    try:
        if _version(db, path, migrations) < len(migrations):
            with db:
                db.execute("BEGIN IMMEDIATE")
                for script in migrations[_version(db, path, migrations) :]:
                    for statement in script.split(";"):
                        db.execute(statement)
                db.execute(f"PRAGMA user_version = {len(migrations)}")
        # A commit survives the process at once; `Store.flush` makes it survive a power cut too.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    return db


def _version(db: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise UserError(
            f"{path} was written by a newer version of GOED Desktop, and is left untouched. "
            "Update the program to open it"
        )
    return version
