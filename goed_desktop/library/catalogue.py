"""The cache's SQLite list of folders, files and what they hold."""

import os
import sqlite3
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import TypeVar

import numpy as np
from filelock import FileLock

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.locations import cache_folder

T = TypeVar("T")
Connection = sqlite3.Connection
_VERSION = 12
CATALOGUE, SNAPSHOTS = f"catalogue-{_VERSION}.sqlite", f"inventories-{_VERSION}"
FILE_AT = "folder = (SELECT id FROM folders WHERE path = :folder) AND name = :name"
"""The condition that picks the file of a `file_key`."""


class State(IntEnum):
    """What is known of a listed file."""

    PENDING = 0
    READY = 1
    UNREADABLE = 2
    IN_CLOUD = 3
    OTHER = 4
    NAMESAKE = 5
    """A video named after a photo, which may be its Live Photo clip."""
    LIVE_CLIP = 6
    INHERITED = 7
    """Listed by the last release, and not scanned since. Its hash keeps its text in the cache."""


class CatalogueDamaged(Exception):
    """The catalogue was damaged and has been thrown away: start the job again."""


# Paths are blobs, since a file's name need not be valid text. A folder's revision changes with its
# files, so each library can tell whether its own part has changed. `pictures`, `verdicts` and
# `compared` belong to the `copies` package; the terms, and `files` from `sidecars` on, to `facts`.
# A departure loses its name once it is settled. `unswept` has a row while the cache may hold
# something of a photo that has gone, as it may whenever the catalogue is new.
_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS folders (
    id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE,
    device INTEGER, inode INTEGER, offline INTEGER NOT NULL DEFAULT 0, problem TEXT,
    revision INTEGER DEFAULT (random()));
CREATE TABLE IF NOT EXISTS files (
    folder INTEGER NOT NULL, name BLOB NOT NULL,
    size INTEGER, modified INTEGER, changed INTEGER, inode INTEGER,
    state INTEGER NOT NULL, hash INTEGER, problem TEXT, video INTEGER NOT NULL DEFAULT 0,
    whole_hash INTEGER,
    sidecars BLOB, has_facts INTEGER NOT NULL DEFAULT 0, date REAL, dated_by INTEGER,
    latitude REAL, longitude REAL, rating INTEGER DEFAULT 0, terms INTEGER DEFAULT 0,
    PRIMARY KEY (folder, name)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_hash ON files (hash);
CREATE INDEX IF NOT EXISTS files_by_name ON files (name);
CREATE TABLE IF NOT EXISTS hashes (
    hash INTEGER PRIMARY KEY, format BLOB, width INTEGER, height INTEGER, taken REAL,
    camera INTEGER, fingerprint INTEGER, first_read REAL, digest INTEGER, measurements INTEGER,
    duration REAL);
CREATE INDEX IF NOT EXISTS hashes_by_moment ON hashes (taken);
CREATE INDEX IF NOT EXISTS hashes_by_fingerprint ON hashes (fingerprint);
CREATE INDEX IF NOT EXISTS hashes_by_digest ON hashes (digest);
CREATE TABLE IF NOT EXISTS storyboards (hash INTEGER PRIMARY KEY, storyboard TEXT);
CREATE TABLE IF NOT EXISTS pictures (
    digest INTEGER PRIMARY KEY, pixels INTEGER, bytes INTEGER, descriptor BLOB);
CREATE TABLE IF NOT EXISTS verdicts (
    copy INTEGER, original INTEGER, is_copy INTEGER, PRIMARY KEY (copy, original)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS compared (state BLOB PRIMARY KEY);
CREATE TABLE IF NOT EXISTS departures (
    hash INTEGER, folder BLOB, name BLOB, noticed REAL, PRIMARY KEY (hash, folder, name));
CREATE TABLE IF NOT EXISTS unswept (id INTEGER PRIMARY KEY, revision INTEGER);
REPLACE INTO unswept VALUES (1, random());
CREATE TABLE IF NOT EXISTS edits (before INTEGER, after INTEGER, PRIMARY KEY (before, after));
CREATE TABLE IF NOT EXISTS terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT, field INTEGER, text TEXT, aliases TEXT,
    UNIQUE (field, text));
CREATE TABLE IF NOT EXISTS term_sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT, terms BLOB UNIQUE, revision INTEGER DEFAULT (random()));
CREATE INDEX IF NOT EXISTS namesakes ON files (state) WHERE state = 5;
CREATE TRIGGER IF NOT EXISTS hash_removed AFTER DELETE ON hashes
    BEGIN DELETE FROM storyboards WHERE hash = old.hash; END;
CREATE TRIGGER IF NOT EXISTS file_added AFTER INSERT ON files
    BEGIN UPDATE folders SET revision = random() WHERE id = new.folder; END;
CREATE TRIGGER IF NOT EXISTS file_changed AFTER UPDATE ON files
    BEGIN UPDATE folders SET revision = random() WHERE id = new.folder; END;
CREATE TRIGGER IF NOT EXISTS file_removed AFTER DELETE ON files
    BEGIN UPDATE folders SET revision = random() WHERE id = old.folder;
    REPLACE INTO unswept VALUES (1, random()); END;
CREATE TRIGGER IF NOT EXISTS folder_removed AFTER DELETE ON folders
    BEGIN REPLACE INTO unswept VALUES (1, random()); END;
CREATE TRIGGER IF NOT EXISTS departure_settled AFTER UPDATE ON departures
    BEGIN REPLACE INTO unswept VALUES (1, random()); END;
CREATE TRIGGER IF NOT EXISTS terms_changed AFTER UPDATE OF terms ON files
    WHEN old.terms NOT IN (0, new.terms) BEGIN REPLACE INTO unswept VALUES (1, random()); END;
PRAGMA user_version = 1;
COMMIT;
"""
_INHERIT = f"""
BEGIN IMMEDIATE;
INSERT INTO folders (id, path, device, inode, offline)
    SELECT id, path, device, inode, offline FROM last.folders;
INSERT INTO files (folder, name, state, hash)
    SELECT folder, name, {State.INHERITED:d}, hash FROM last.files WHERE state = {State.READY:d};
COMMIT;
"""
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


@contextmanager
def catalogue() -> Iterator[Connection]:
    """A connection for one job, so that any thread may have one and a deleted cache comes back."""
    with using_cache(path := cache_folder() / CATALOGUE), closing(_connect(path)) as db:
        yield db


@contextmanager
def using_cache(path: Path) -> Iterator[None]:
    """Throw this database away if it turns out to be damaged, and put other errors in words."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
            raise _unusable(path, error) from error
        # A cursor left in the traceback keeps the file open, and Windows would not delete it.
        traceback.clear_frames(error.__traceback__)
        try:
            for suffix in ("-wal", "-shm", "-journal", ""):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
        except OSError as refusal:
            raise UserError(f"Cannot replace the damaged {path}: {refusal.strerror}") from error
        raise CatalogueDamaged(str(error)) from error


@contextmanager
def changing(db: Connection) -> Iterator[None]:
    """One transaction."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


def repairing(job: Callable[[], T]) -> T:
    """Run a job again if it found the catalogue damaged, which threw the catalogue away."""
    try:
        return job()
    except CatalogueDamaged:
        return job()


def file_key(path: Path) -> dict[str, bytes]:
    return {"folder": os.fsencode(path.parent), "name": os.fsencode(path.name)}


def hashes_in(db: Connection, table: str) -> Ints:
    """In one step: row by row, a million would keep Python's lock from the window."""
    [(listed,)] = db.execute(f"SELECT ifnull(group_concat(hash), '') FROM {table}")
    return np.fromstring(listed, np.int64, sep=",")


def state_of_folders(db: Connection) -> object:
    """It changes with any folder or file. One step, so it is quick and frees Python's lock."""
    columns = "id, revision, device, inode, offline, problem, hex(path)"
    return db.execute(f"SELECT group_concat(json_array({columns})) FROM folders").fetchone()


def folders_within(db: Connection, roots: Sequence[str]) -> dict[str, sqlite3.Row]:
    cursor = db.cursor()
    cursor.row_factory = sqlite3.Row
    found = {}
    for root in roots:
        prefix = os.fsencode(os.path.join(root, ""))
        after_prefix = prefix[:-1] + bytes([prefix[-1] + 1])
        for row in cursor.execute(
            "SELECT * FROM folders WHERE path = ? OR path >= ? AND path < ?",
            (os.fsencode(root), prefix, after_prefix),
        ):
            found[os.fsdecode(row["path"])] = row
    return found


def _connect(path: Path) -> Connection:
    try:
        # SQLite does not wait for its turn to set up a write-ahead log, so processes queue here.
        with FileLock(f"{path}.lock", mode=0o600):
            if not path.exists():
                path.touch(mode=0o600)
            db = sqlite3.connect(path, timeout=60, isolation_level=None)
            try:
                if not db.execute("PRAGMA user_version").fetchone()[0]:
                    db.executescript(_SCHEMA)
                    _inherit(path, path.with_name(f"catalogue-{_VERSION - 1}.sqlite"))
                db.execute("PRAGMA synchronous = NORMAL")
            except sqlite3.Error:
                db.close()
                raise
    except OSError as error:
        raise _unusable(path, error) from error
    return db


def _inherit(path: Path, last: Path) -> None:
    """Or photos of another library, or on an unplugged drive, would pass for deleted."""
    if last.exists():
        with closing(sqlite3.connect(path)) as db, suppress(sqlite3.DatabaseError):
            db.execute("ATTACH ? AS last", (str(last),))
            db.executescript(_INHERIT)


def _unusable(path: Path, error: Exception) -> UserError:
    return UserError(f"Cannot use the cache in {path.parent}: {reason_for(error)}")
