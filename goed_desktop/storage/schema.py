"""The user's store, version by version. docs/storage.md describes it."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path, PurePath

from filelock import FileLock

from goed_desktop.base.errors import StoreDamaged, UserError
from goed_desktop.base.locations import written_whole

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
    """
    ALTER TABLE samples ADD signature BLOB;
    ALTER TABLE samples ADD time REAL;
    UPDATE preferences SET value = (SELECT json_group_object(folder.value, json('{}'))
        FROM json_each(preferences.value) folder) WHERE key = 'excluded' AND json_valid(value)
    """,
    """
    CREATE TABLE people (
        id INTEGER PRIMARY KEY, name TEXT, aliases TEXT NOT NULL, hidden INTEGER NOT NULL,
        cover INTEGER, revision INTEGER NOT NULL);
    CREATE TABLE faces (
        person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, face INTEGER NOT NULL,
        content INTEGER NOT NULL, time REAL, date REAL,
        verdict TEXT NOT NULL CHECK (verdict IN ('no', 'unsure', 'group', 'imported', 'yes')),
        weight REAL NOT NULL, box BLOB NOT NULL CHECK (length(box) = 16),
        vector BLOB NOT NULL CHECK (length(vector) = 128), PRIMARY KEY (person, face));
    CREATE TABLE face_photos (
        content INTEGER PRIMARY KEY, path BLOB NOT NULL, fingerprint INTEGER NOT NULL);
    CREATE TABLE members (
        search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE, content INTEGER NOT NULL,
        path BLOB NOT NULL, signature BLOB, time REAL, UNIQUE (search, content));
    ALTER TABLE searches ADD suggests INTEGER;
    ALTER TABLE searches DROP seen;
    -- An album ignored the folder that it was saved in, unless it was of filters alone.
    UPDATE searches SET state = json_replace(state, '$.scope.folder', NULL)
        WHERE name NOT NULL AND json_valid(state) AND NOT (
            ifnull(json_extract(state, '$.takes_all'), 0)
            AND trim(json_extract(state, '$.text') || json_extract(state, '$.avoid')) = ''
            AND id NOT IN (SELECT search FROM samples WHERE role = 'example'))
    """,
)
"""Entry n takes a store from version n to n + 1. A released entry never changes."""

DURABLE = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON"
"""With less, a power cut can undo the last commit or, on macOS, tear it."""

_Hook = Callable[[sqlite3.Connection], object]


def connect(
    path: Path, before_migrating: _Hook = bool, migrations: Sequence[str] = MIGRATIONS
) -> sqlite3.Connection:
    """Open or create the store, bringing an older one up to date in one transaction."""
    with FileLock(f"{path}.lock", mode=0o600):
        if not path.exists():  # It appears whole, so an empty file can only be damage.
            with written_whole(path) as scratch, closing(sqlite3.connect(scratch)) as db:
                db.executescript(DURABLE)
                _migrate(db, 0, migrations)
        _drop_foreign_log(path)
        db = sqlite3.connect(path, timeout=10, isolation_level=None)
        try:
            version = version_of(db, path, migrations)
            # No write-ahead log: the one file is then always the whole store, and can be copied.
            # Emptying the journal takes a third of the time of deleting it.
            db.executescript(
                f"{DURABLE}; PRAGMA journal_mode = TRUNCATE; PRAGMA secure_delete = ON;"
                " PRAGMA foreign_keys = ON"
            )
            if version < len(migrations):
                before_migrating(db)
                _migrate(db, version, migrations)
        except BaseException:
            db.close()
            raise
    return db


def version_of(db: sqlite3.Connection, path: Path, migrations: Sequence[str] = MIGRATIONS) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version < 1:
        raise StoreDamaged(path, "it is empty")
    if version > len(migrations):
        raise UserError(
            f"{path} was written by a newer version of GOED Desktop, and is left untouched. "
            "Update the program to open it"
        )
    return version


def reading(path: PurePath) -> closing[sqlite3.Connection]:
    """The file alone, at an absolute path: nothing is written, and no log is replayed."""
    # SQLite takes no host, so a network share's name goes into the path.
    uri = re.sub("^file://(?!/)", "file:////", path.as_uri())
    return closing(sqlite3.connect(f"{uri}?immutable=1", uri=True))


def _migrate(db: sqlite3.Connection, version: int, migrations: Sequence[str]) -> None:
    steps = ";".join(migrations[version:])
    db.executescript(f"BEGIN IMMEDIATE; {steps}; PRAGMA user_version = {len(migrations)}; COMMIT")


def _drop_foreign_log(path: Path) -> None:
    """SQLite replays any log that it finds, even onto a backup that was copied in beside it."""
    if (log := Path(f"{path}-wal")).exists():
        # Read through SQLite: closing a handle of our own would drop this process's locks.
        with suppress(sqlite3.DatabaseError):
            with reading(path) as db:
                is_foreign = db.execute("PRAGMA user_version").fetchone()[0] > 1
            if is_foreign:  # Only version 1 has a log of its own.
                log.unlink()
