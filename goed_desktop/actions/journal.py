"""The record of actions on files. It is apart from the store, whose backups must not rewind it."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from goed_desktop.actions.change import Change
from goed_desktop.actions.result import Verb
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.locations import data_folder
from goed_desktop.base.text import counted

ACTIONS_KEPT = 20
_SCHEMA = """
    PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
    PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS actions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, verb TEXT NOT NULL, detail TEXT NOT NULL,
        time REAL NOT NULL, running INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS changes (
        id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
        photos INTEGER NOT NULL, in_force INTEGER NOT NULL DEFAULT 0, last BLOB, pending BLOB);
    CREATE INDEX IF NOT EXISTS by_action ON changes (action, in_force, photos);
    CREATE INDEX IF NOT EXISTS unfinished ON changes (action) WHERE pending IS NOT NULL;
    CREATE TABLE IF NOT EXISTS link_folders (path BLOB PRIMARY KEY);
"""


@dataclass(frozen=True)
class Action:
    """An action in the journal, with the number of photos that an undo would put back."""

    id: int
    verb: Verb
    detail: str
    time: float
    running: bool
    photos: int

    def __str__(self) -> str:
        return f"{self.verb.done} {counted(self.photos, 'photo')} {self.detail}".strip()


class Journal:
    """A change is `pending` from before its first step until after its last.

    It then becomes its row's `last`. An undo or a redo is a further change in the same row.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def actions(self) -> list[Action]:
        """The latest first."""
        rows = self._db.execute(
            "SELECT *, (SELECT total(photos) FROM changes WHERE action = actions.id AND in_force)"
            " FROM actions ORDER BY id DESC"
        )
        return [Action(n, Verb[v], d, t, bool(r), int(p)) for n, v, d, t, r, p in rows]

    def add(self, verb: Verb, detail: str) -> int:
        sql = "INSERT INTO actions VALUES (NULL, ?, ?, ?, 0)"
        return self._db.execute(sql, (verb.name, detail, time.time())).lastrowid or 0

    @contextmanager
    def running(self, action: int) -> Iterator[None]:
        """Only the action that ran last is ever marked as running: it stays so if it is killed."""
        self._db.execute("UPDATE actions SET running = (id = ?)", (action,))
        yield
        self._db.execute("UPDATE actions SET running = 0")
        self._db.execute(
            """DELETE FROM actions WHERE id NOT IN (
                SELECT DISTINCT action FROM changes ORDER BY action DESC LIMIT ?
            ) AND id NOT IN (SELECT action FROM changes WHERE pending IS NOT NULL)""",
            (ACTIONS_KEPT,),
        )

    def rows(self, action: int, *, in_force: bool) -> list[tuple[int, int]]:
        """Each row with its number of photos: those in force, last first; or the undone ones."""
        sql = "SELECT id, photos FROM changes WHERE action = ? AND in_force = ? AND last NOTNULL"
        return sorted(self._db.execute(sql, (action, in_force)), reverse=in_force)

    def last(self, row: int) -> Change:
        [(stored,)] = self._db.execute("SELECT last FROM changes WHERE id = ?", (row,))
        return Change.from_bytes(stored)

    def pending(self) -> dict[int, Change]:
        rows = self._db.execute("SELECT id, pending FROM changes WHERE pending IS NOT NULL")
        return {row: Change.from_bytes(stored) for row, stored in rows}

    def begin(self, action: int, row: int | None, change: Change) -> int:
        made = self._db.execute(
            "INSERT INTO changes (id, action, photos, pending) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET pending = excluded.pending",
            (row, action, len(change.photos), change.to_bytes()),
        )
        return row or made.lastrowid or 0

    def commit(self, row: int, change: Change) -> None:
        self._write_lazily(
            "UPDATE changes SET last = ?, pending = NULL, in_force = NOT in_force WHERE id = ?",
            (change.to_bytes(), row),
        )

    def abandon(self, row: int) -> None:
        self._db.execute("DELETE FROM changes WHERE id = ? AND last IS NULL", (row,))
        self._db.execute("UPDATE changes SET pending = NULL WHERE id = ?", (row,))

    def forget(self, row: int) -> None:
        self._write_lazily("DELETE FROM changes WHERE id = ?", (row,))

    def erase(self, verb: Verb) -> None:
        """Leave no trace of the finished actions of a kind. They can no longer be undone."""
        unfinished = "SELECT action FROM changes WHERE pending IS NOT NULL"
        sql = f"DELETE FROM actions WHERE verb = ? AND id NOT IN ({unfinished})"
        self._db.execute(sql, (verb.name,))
        self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def link_folders(self) -> list[str]:
        """Those in which actions have made or changed links."""
        return [os.fsdecode(path) for (path,) in self._db.execute("SELECT * FROM link_folders")]

    def add_link_folder(self, folder: Path) -> None:
        self._db.execute("INSERT OR IGNORE INTO link_folders VALUES (?)", (os.fsencode(folder),))

    def _write_lazily(self, sql: str, values: tuple[object, ...]) -> None:
        """Without waiting for the disk: after a power cut, the change would be finished again."""
        self._db.execute("PRAGMA synchronous = NORMAL")
        try:
            self._db.execute(sql, values)
        finally:
            self._db.execute("PRAGMA synchronous = FULL")


@contextmanager
def open_journal() -> Iterator[Journal]:
    """A damaged journal is set aside, or no action could run again."""
    path = data_folder() / "journal.sqlite"
    try:
        if not path.exists():
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as db:
            db.executescript(_SCHEMA)
            yield Journal(db)
    except sqlite3.Error as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise UserError(f"Could not keep the journal {path}: {reason_for(error)}") from error
        path.replace(path.with_suffix(".damaged"))
        raise UserError("The journal was damaged, so earlier actions cannot be undone") from error
