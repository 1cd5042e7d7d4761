"""The rows that point at photos: a search's examples and marks, and an album's members."""

import json
import os
from pathlib import Path
from sqlite3 import Connection

from goed_desktop.library.signature import Signature
from goed_desktop.search.query.query import Answer, Mark, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.storage import encoding

_SAMPLE = "role, content, path, round, preview, box, vectors, signature, time"


def read_marks(db: Connection, search: int) -> tuple[tuple[Sample, ...], dict[int, Mark]]:
    """The examples, and the marks by hash."""
    examples, marks = [], {}
    for role, hash, path, round_, preview, box, vectors, signature, at in db.execute(
        f"SELECT {_SAMPLE} FROM samples WHERE search = ? ORDER BY rowid", (search,)
    ).fetchall():
        carried = encoding.vectors_from_json(json.loads(vectors))
        box = box and tuple(map(float, json.loads(box)))
        signature = signature and Signature.from_bytes(signature)
        sample = Sample(hash, Path(os.fsdecode(path)), preview, box, carried, signature, at)
        if role == "example":
            examples.append(sample)
        else:
            marks[hash] = Mark(sample, Answer[role.upper()], round_)
    return tuple(examples), marks


def write_marks(db: Connection, search: int, before: Query, after: Query) -> None:
    fresh = [mark for key, mark in after.marks.items() if before.marks.get(key) != mark]
    stale = {*before.marks.keys() - after.marks.keys(), *(m.sample.hash for m in fresh)}
    db.executemany(
        "DELETE FROM samples WHERE search = ? AND content = ? AND role != 'example'",
        ((search, hash) for hash in stale),
    )
    rows = [_row(mark.answer.name.lower(), mark.sample, mark.round) for mark in fresh]
    if before.examples != after.examples:
        db.execute("DELETE FROM samples WHERE search = ? AND role = 'example'", (search,))
        rows += [_row("example", example, 0) for example in after.examples]
    db.executemany(
        f"INSERT INTO samples (search, {_SAMPLE}) VALUES (?{', ?' * 9})",
        ((search, *row) for row in rows),
    )


def read_members(db: Connection, search: int) -> dict[int, Sample]:
    rows = db.execute(
        "SELECT content, path, signature, time FROM members WHERE search = ? ORDER BY rowid",
        (search,),
    ).fetchall()
    return {
        hash: Sample(
            hash,
            Path(os.fsdecode(path)),
            signature=signature and Signature.from_bytes(signature),
            time=at,
        )
        for hash, path, signature, at in rows
    }


def write_members(db: Connection, search: int, before: Query, after: Query) -> None:
    """A member that has moved keeps its row, and so its place in the list."""
    old, new = before.members or {}, after.members or {}
    db.executemany(
        "DELETE FROM members WHERE search = ? AND content = ?",
        ((search, hash) for hash in old.keys() - new.keys()),
    )
    db.executemany(
        "INSERT INTO members VALUES (?, ?, ?, ?, ?) ON CONFLICT (search, content) DO UPDATE"
        " SET path = excluded.path, signature = excluded.signature, time = excluded.time",
        (
            (search, hash, os.fsencode(s.path), s.signature and bytes(s.signature), s.time)
            for hash, s in new.items()
            if old.get(hash) is not s and old.get(hash) != s
        ),
    )


def _row(role: str, sample: Sample, round_: int) -> tuple[object, ...]:
    box, path = sample.box and json.dumps(sample.box), os.fsencode(sample.path)
    vectors = json.dumps(encoding.vectors_to_json(sample.vectors))
    signature = sample.signature and bytes(sample.signature)
    return role, sample.hash, path, round_, sample.preview, box, vectors, signature, sample.time
