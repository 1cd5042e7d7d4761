"""Searches, marks and preferences, each stored before the window shows it."""

import json
import os
import sqlite3
import struct
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from goed_desktop.base.errors import StoreDamaged, UserError, reason_for
from goed_desktop.base.locations import data_folder, written_whole
from goed_desktop.search.box.albums import is_named
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.follow import signatures_for
from goed_desktop.search.query.query import Query
from goed_desktop.storage import encoding, samples
from goed_desktop.storage.schema import DURABLE, connect

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
_MISREAD = ValueError, TypeError, LookupError, AttributeError, RecursionError, struct.error


@dataclass(frozen=True)
class Entry:
    """A stored search, without its marks."""

    id: int
    name: str | None
    """None until the user names it."""
    folders: list[str]
    text: str
    example: Path
    marks: int
    changed: float


def store_path() -> Path:
    return data_folder() / "searches.sqlite"


def backups_folder() -> Path:
    return data_folder() / "backups"


def backups() -> list[Path]:
    """The automatic ones, newest first."""
    return sorted(backups_folder().glob("*.sqlite"), key=os.path.getmtime, reverse=True)


class Store:
    """One thread's connection to the user's searches. A change is on the disk when it returns."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or store_path()
        self.reconnect()

    def reconnect(self) -> None:
        self._loaded: dict[int, Query] = {}
        self._version, migrated = None, []

        def before_migrating(db: sqlite3.Connection) -> None:
            [(version,)] = db.execute("PRAGMA user_version")
            migrated.append(version)
            if self.path == store_path():
                _copy(db, backups_folder() / f"version-{version}.sqlite")

        # An empty store in its place would push the backups out, day by day.
        if self.path == store_path() and not self.path.exists() and backups():
            raise StoreDamaged(self.path, "the file is missing")
        with self.explained(()):
            self._db = connect(self.path, before_migrating)
        if migrated:  # Now, before indexing drops the previews of photos that have been edited.
            with suppress(StoreDamaged):
                self.sign()

    def close(self) -> None:
        self._db.close()

    def back_up(self, target: Path) -> None:
        with self.explained():
            _copy(self._db, target)

    def snapshot(self) -> bytes:
        """A backup's bytes."""
        with self.explained(), closing(sqlite3.connect(":memory:")) as copy:
            self._db.backup(copy)
            return copy.serialize()

    def replace_with(self, source: Self) -> None:
        with self.explained():
            source._db.backup(self._db)
        self._loaded.clear()

    def verify(self, *, whole: bool = True) -> None:
        """Raise `StoreDamaged` unless it can be read. Only `whole` loads every search."""
        if (verdict := self.read("PRAGMA quick_check(1)")) != [("ok",)]:
            raise StoreDamaged(self.path, " ".join(verdict[0][0].split()))
        if self.read(
            "SELECT 1 FROM samples WHERE NOT json_valid(vectors) * json_valid(ifnull(box, 0))"
        ):
            raise StoreDamaged(self.path, "a mark is not valid JSON")
        for (key,) in self.read("SELECT key FROM preferences"):
            self.preference(key)
        for entry in self.entries():
            if whole or entry.id == self.preference("open search"):
                self.load(entry.id)

    def sign(self) -> None:
        """Give every mark that lacks a signature one, from the cache or the file."""
        for entry in self.entries():
            moves = signatures_for(self.load(entry.id).tracked, entry.changed)
            self.change(entry.id, partial(Query.followed, moves=moves), quietly=True)

    def entries(self) -> list[Entry]:
        """Every search, the last changed first."""
        return self._entries("ORDER BY changed DESC")

    def entry(self, search: int | None) -> Entry | None:
        return next(iter(self._entries("WHERE id = ?", search)), None)

    def named(self, name: str) -> Entry:
        saved = [entry for entry in self.entries() if entry.name]
        for entry in saved:
            if str(entry.name).casefold() == name.strip().casefold():
                return entry
        names = ", ".join(repr(entry.name) for entry in saved) or "none"
        raise UserError(f"No saved search is named {name!r}. Saved searches: {names}")

    def albums_in(self, typed: str) -> tuple[Chip, ...]:
        """A chip for each stored list that the search box's text names."""
        named = (each for each in self.entries() if each.name and is_named(each.name, typed))
        return tuple(
            Chip(Kind.ALBUM, (entry.name, tuple(each.hash for each in query.held)))
            for entry in named
            if (query := self.load(entry.id)).members is not None
        )

    def loaded(self) -> dict[int, Query]:
        """The searches that need no reading. A long album is slow to read, so each is kept."""
        [(version,)] = self.read("PRAGMA data_version")
        if version != self._version:  # Another connection has written.
            self._version, self._loaded = version, {}
        return dict(self._loaded)

    def load(self, search: int) -> Query:
        """A search that has been deleted is empty."""
        if known := self.loaded().get(search):
            return known
        with self.explained():
            rows = self.read("SELECT state, suggests FROM searches WHERE id = ?", search)
            if not rows:
                return Query()
            [(state, suggests)] = rows
            query = encoding.state_from_json(json.loads(state))
            if suggests is not None:
                members = samples.read_members(self._db, search)
                query = replace(query, members=members, suggests=bool(suggests))
            examples, marks = samples.read_marks(self._db, search)
        return self._loaded.setdefault(search, replace(query, examples=examples, marks=marks))

    def add(
        self,
        query: Query,
        folders: Sequence[str],
        name: str | None = None,
        number: int | None = None,
    ) -> int:
        """Store a new search; `number` gives a deleted one its old id back."""
        with self.writing():
            self._db.execute(
                "INSERT INTO searches VALUES (?, ?, ?, '', 0, NULL)",
                (number, name and self._free_name(name, None), json.dumps(list(folders))),
            )
            [(search,)] = self._db.execute("SELECT last_insert_rowid()")
            self._write(search, None, query)
        return int(search)

    def change(
        self, search: int, edit: Callable[[Query], Query], *, quietly: bool = False
    ) -> Query:
        """Edit a search as it is stored now, since another window may have gone on with it.

        A change that the program makes `quietly` does not move it up among the recent ones.
        """
        with self.writing():
            after = edit(before := self.load(search))
            if after != before:
                self._write(search, before, after, quietly=quietly)
                self._loaded[search] = after
        return after

    def rename(self, search: int, name: str | None) -> None:
        """Name a search, adding a number if the name is taken; None unnames it."""
        with self.writing():
            free = name and self._free_name(name, search)
            self._db.execute("UPDATE searches SET name = ? WHERE id = ?", (free, search))

    def delete(self, search: int, *, if_unused: bool = False) -> None:
        """With `if_unused`, only if it has neither a name nor a mark."""
        with self.writing():
            if not (if_unused and (entry := self.entry(search)) and (entry.name or entry.marks)):
                self._db.execute("DELETE FROM searches WHERE id = ?", (search,))
                self._loaded.pop(search, None)

    def preference(self, key: str, default: Any = None) -> Any:
        rows = self.read("SELECT value FROM preferences WHERE key = ?", key)
        with self.explained():
            value = json.loads(rows[0][0]) if rows else default
            if default is not None and not isinstance(value, type(default)):
                raise ValueError(f"the setting {key!r} is of the wrong kind")
        return value

    def prefer(self, key: str, value: object) -> None:
        if self.preference(key) != value:
            with self.writing():
                self._db.execute("REPLACE INTO preferences VALUES (?, ?)", (key, json.dumps(value)))

    def _entries(self, clause: str, *values: object) -> list[Entry]:
        rows = self.read(
            "SELECT id, name, folders, state, changed,"
            " (SELECT count(*) FROM samples WHERE search = id AND role != 'example'),"
            " (SELECT path FROM samples WHERE search = id AND role = 'example')"
            f" FROM searches {clause}",
            *values,
        )
        with self.explained():
            return [
                Entry(
                    number,
                    name,
                    list(map(str, json.loads(folders))),
                    str(json.loads(state)["text"]),
                    Path(os.fsdecode(example or b"")),
                    marks,
                    float(changed),
                )
                for number, name, folders, state, changed, marks, example in rows
            ]

    def _write(
        self, search: int, before: Query | None, after: Query, *, quietly: bool = False
    ) -> None:
        self._loaded.pop(search, None)
        if not before or replace(before, marks=after.marks) != after:
            state = json.dumps(encoding.state_to_json(after))
            suggests = None if after.members is None else after.suggests
            self._db.execute(
                "UPDATE searches SET state = ?, suggests = ? WHERE id = ?",
                (state, suggests, search),
            )
        if not quietly:
            self._db.execute("UPDATE searches SET changed = ? WHERE id = ?", (time.time(), search))
        samples.write_marks(self._db, search, before or Query(), after)
        samples.write_members(self._db, search, before or Query(), after)

    def _free_name(self, name: str, search: int | None) -> str:
        name = " ".join(name.encode(errors="replace").decode().split()) or "Search"
        others = self.read("SELECT name FROM searches WHERE name NOT NULL AND id IS NOT ?", search)
        taken = {other.casefold() for (other,) in others}
        names = [name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))]
        return next(each for each in names if each.casefold() not in taken)

    def read(self, sql: str, *values: object) -> list[Any]:
        with self.explained():
            return self._db.execute(sql, values).fetchall()

    def write(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.writing():
            self._db.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All changes inside reach the disk together, or none does."""
        if self._db.in_transaction:
            yield
            return
        try:
            with self.explained(()), self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield
        except BaseException:
            self._loaded.clear()  # They may hold what has been rolled back.
            raise

    @contextmanager
    def explained(self, damage: tuple[type[Exception], ...] = _MISREAD) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in _DAMAGE and not isinstance(error, OSError):
                raise StoreDamaged(self.path, error) from error
            reason = reason_for(error)
            raise UserError(f"Cannot use your saved searches in {self.path}: {reason}") from error
        except damage as error:
            if isinstance(error, StoreDamaged):
                raise
            raise StoreDamaged(self.path, error) from error


def _copy(db: sqlite3.Connection, target: Path) -> None:
    with written_whole(target) as scratch, closing(sqlite3.connect(scratch)) as copy:
        copy.executescript(DURABLE)
        db.backup(copy)
