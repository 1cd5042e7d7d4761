"""The store's people, and the answers about their faces."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.library.photos import Photos
from goed_desktop.organise.people.follow import Source
from goed_desktop.organise.people.roster import ANSWER, DETAILS, Person, Roster, Verdict
from goed_desktop.storage.store import Store
from goed_desktop.vision.faces.description import Records

_COLUMNS = "face, content, time, date, verdict, weight, box, vector"
_VERDICTS = [each.name.lower() for each in Verdict]


def read_roster(store: Store, known: Roster) -> Roster:
    """Answers are read only for the people who have changed since `known`."""
    roster = {}
    with store.explained():
        for key, name, aliases, hidden, cover, revision in store.read("SELECT * FROM people"):
            details = name, tuple(map(str, json.loads(aliases))), bool(hidden), cover
            old = known.get(key)
            if not (old and old.revision == revision):
                roster[key] = Person(key, *details, _answers(store, key), revision)
            elif _details(old) != details:
                roster[key] = Person(key, *details, old.answers, revision)
            else:
                roster[key] = old
    return roster


def write_roster(store: Store, before: Roster, after: Roster, photos: Photos) -> None:
    """Only the difference, within the transaction in which `before` was read."""
    store.write("DELETE FROM people WHERE id = ?", zip(before.keys() - after.keys()))
    for key, person in after.items():
        if (old := before.get(key) or Person(key)) is person:
            continue
        name, aliases, *others = _details(person)
        store.write(
            "INSERT INTO people VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (id) DO UPDATE"
            " SET name = ?2, aliases = ?3, hidden = ?4, cover = ?5, revision = ?6",
            [(key, name, json.dumps(aliases), *others, person.revision)],
        )
        gone, new = person.changes_since(old)
        drop = f"DELETE FROM faces WHERE person = {key:d} AND face = ?"
        store.write(drop, zip(gone["key"].tolist()))
        new = new[np.argsort(new["key"])]  # The index is quickest to fill in its own order.
        store.write(
            f"INSERT INTO faces (person, {_COLUMNS}) VALUES ({key:d}{', ?' * 8})", _rows(new)
        )
        _note_sources(store, photos, np.unique(new["hash"]), {})


def sources_elsewhere(store: Store, photos: Photos) -> Mapping[int, Source]:
    """How the answers' photos that are not among these were last seen. Notes where the rest are."""
    with store.writing():
        unused = "DELETE FROM face_photos WHERE content NOT IN (SELECT content FROM faces)"
        store.write(unused, [()])
        sources = {hash: Source(*rest) for hash, *rest in store.read("SELECT * FROM face_photos")}
        _note_sources(store, photos, hashes := np.array(list(sources), np.int64), sources)
    return {hash: sources[hash] for hash in hashes[photos.by_hash.first(hashes) < 0].tolist()}


def _note_sources(store: Store, photos: Photos, hashes: Ints, known: Mapping[int, Source]) -> None:
    rows = photos.by_hash.first(hashes)
    rows, folders = rows[rows >= 0], [os.fsencode(os.path.join(f, "")) for f in photos.folders]
    columns = photos.hash, photos.folder, photos.name, photos.fingerprint
    now = (
        (hash, folders[folder] + name, fingerprint)
        for hash, folder, name, fingerprint in zip(
            *(c[rows].tolist() for c in columns), strict=True
        )
    )
    moved = (each for each in now if known.get(each[0]) != each[1:])
    store.write("REPLACE INTO face_photos VALUES (?, ?, ?)", moved)


def _details(person: Person) -> tuple[Any, ...]:
    return tuple(getattr(person, name) for name in DETAILS)


def _rows(answers: Records) -> Iterable[tuple[object, ...]]:
    """SQLite stores NaN as NULL."""
    columns = [answers[name].tolist() for name in ("key", "hash", "time", "date")]
    verdicts = map(_VERDICTS.__getitem__, answers["verdict"].tolist())
    blobs = (np.ascontiguousarray(answers[name]) for name in ("box", "code"))
    packed = (each.view(f"V{each.itemsize * each.shape[1]}").ravel().tolist() for each in blobs)
    return zip(*columns, verdicts, answers["weight"].tolist(), *packed, strict=True)


def _answers(store: Store, person: int) -> Records:
    rows = store.read(f"SELECT {_COLUMNS} FROM faces WHERE person = ?", person)
    answers = np.zeros(len(rows), ANSWER)
    if rows:
        keys, hashes, times, dates, verdicts, weights, boxes, codes = zip(*rows, strict=True)
        answers["key"], answers["hash"], answers["weight"] = keys, hashes, weights
        answers["time"], answers["date"] = np.array([times, dates], float)
        answers["verdict"] = list(map(_VERDICTS.index, verdicts))
        answers["box"] = np.frombuffer(b"".join(boxes), "<f4").reshape(len(rows), 4)
        answers["code"] = np.frombuffer(b"".join(codes), "i1").reshape(len(rows), -1)
    return answers
