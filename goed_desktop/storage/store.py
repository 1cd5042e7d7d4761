"""Searches, marks and preferences, each stored before the window shows it."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.errors import UserError
from goed_desktop.places import data_folder
from goed_desktop.search.query import Answer, Mark, Query
from goed_desktop.search.sample import Sample
from goed_desktop.storage import encoding
from goed_desktop.storage.schema import connect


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


class Store:
    def __init__(self) -> None:
        self.path = data_folder() / "searches.sqlite"
        with self._explained():
            self._db = connect(self.path)

    def close(self) -> None:
        self._db.close()

    def flush(self) -> None:
        """Wait until every commit is on the disk itself. Any thread may call this."""
        with self._explained(), closing(connect(self.path)) as db:
            db.execute("PRAGMA wal_checkpoint")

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

    def load(self, search: int) -> Query:
        [(state,)] = self._read("SELECT state FROM searches WHERE id = ?", search)
        examples, marks = [], {}
        for role, content, path, round_, preview, box, vectors in self._read(
            "SELECT role, content, path, round, preview, box, vectors FROM samples"
            " WHERE search = ? ORDER BY rowid",
            search,
        ):
            carried = encoding.vectors_from_json(json.loads(vectors))
            box = box and tuple(json.loads(box))
            sample = Sample(content, Path(os.fsdecode(path)), preview, box, carried)
            if role == "example":
                examples.append(sample)
            else:
                marks[content] = Mark(sample, Answer[role.upper()], round_)
        query = encoding.state_from_json(json.loads(state))
        return replace(query, examples=tuple(examples), marks=marks)

    def add(
        self,
        query: Query,
        folders: Sequence[str],
        name: str | None = None,
        number: int | None = None,
    ) -> int:
        """Store a new search; `number` gives a deleted one its old id back."""
        with self._writing():
            self._db.execute(
                "INSERT INTO searches VALUES (?, ?, ?, '', x'', 0)",
                (number, name and self._free_name(name, None), json.dumps(list(folders))),
            )
            [(search,)] = self._db.execute("SELECT last_insert_rowid()")
            self._write(search, Query(), query)
        return int(search)

    def update(self, search: int, before: Query, after: Query) -> None:
        """Write only what changed, so that two windows on one search keep each other's marks."""
        with self._writing():
            if not self._read("SELECT 1 FROM searches WHERE id = ?", search):
                before = Query()  # Another window deleted it; this one is still working on it.
                self._db.execute(
                    "INSERT INTO searches VALUES (?, NULL, '[]', '', x'', 0)", (search,)
                )
            self._write(search, before, after)

    def rename(self, search: int, name: str | None) -> None:
        """Name a search, adding a number if the name is taken; None unnames it."""
        with self._writing():
            free = name and self._free_name(name, search)
            self._db.execute("UPDATE searches SET name = ? WHERE id = ?", (free, search))

    def delete(self, search: int, *, if_unused: bool = False) -> None:
        """With `if_unused`, only if it has neither a name nor a mark."""
        with self._writing():
            if not (if_unused and (entry := self.entry(search)) and (entry.name or entry.marks)):
                self._db.execute("DELETE FROM searches WHERE id = ?", (search,))

    def seen(self, search: int) -> Ints:
        """The contents that were near the top whenever the user looked."""
        rows = self._read("SELECT seen FROM searches WHERE id = ?", search)
        return np.frombuffer(rows[0][0] if rows else b"", "<i8")

    def set_seen(self, search: int, contents: Ints) -> None:
        with self._writing():
            seen = contents.astype("<i8").tobytes()
            self._db.execute("UPDATE searches SET seen = ? WHERE id = ?", (seen, search))

    def preference(self, key: str, default: Any = None) -> Any:
        rows = self._read("SELECT value FROM preferences WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def prefer(self, key: str, value: object) -> None:
        if self.preference(key) != value:
            with self._writing():
                self._db.execute("REPLACE INTO preferences VALUES (?, ?)", (key, json.dumps(value)))

    def _entries(self, clause: str, *values: object) -> list[Entry]:
        rows = self._read(
            "SELECT id, name, folders, state, changed,"
            " (SELECT count(*) FROM samples WHERE search = id AND role != 'example'),"
            " (SELECT path FROM samples WHERE search = id AND role = 'example')"
            f" FROM searches {clause}",
            *values,
        )
        return [
            Entry(
                number,
                name,
                json.loads(folders),
                json.loads(state)["text"],
                Path(os.fsdecode(example or b"")),
                marks,
                changed,
            )
            for number, name, folders, state, changed, marks, example in rows
        ]

    def _write(self, search: int, before: Query, after: Query) -> None:
        self._db.execute(
            "UPDATE searches SET state = ?, changed = ? WHERE id = ?",
            (json.dumps(encoding.state_to_json(after)), time.time(), search),
        )
        fresh = [mark for key, mark in after.marks.items() if before.marks.get(key) != mark]
        stale = {*before.marks.keys() - after.marks.keys(), *(m.sample.content for m in fresh)}
        self._db.executemany(
            "DELETE FROM samples WHERE search = ? AND content = ? AND role != 'example'",
            ((search, content) for content in stale),
        )
        rows = [_row(mark.answer.name.lower(), mark.sample, mark.round) for mark in fresh]
        if before.examples != after.examples:
            self._db.execute("DELETE FROM samples WHERE search = ? AND role = 'example'", (search,))
            rows += [_row("example", example, 0) for example in after.examples]
        self._db.executemany(
            "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ((search, *row) for row in rows)
        )

    def _free_name(self, name: str, search: int | None) -> str:
        name = " ".join(name.encode(errors="replace").decode().split()) or "Search"
        others = self._read("SELECT name FROM searches WHERE name NOT NULL AND id IS NOT ?", search)
        taken = {other.casefold() for (other,) in others}
        names = [name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))]
        return next(each for each in names if each.casefold() not in taken)

    def _read(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise UserError(f"Cannot use your saved searches in {self.path}: {error}") from error


def _row(role: str, sample: Sample, round_: int) -> tuple[object, ...]:
    box = sample.box and json.dumps(sample.box)
    vectors = json.dumps(encoding.vectors_to_json(sample.vectors))
    return role, sample.content, os.fsencode(sample.path), round_, sample.preview, box, vectors
