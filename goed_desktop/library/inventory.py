"""Reads a library's part of the catalogue."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from goed_desktop.base.locations import cache_folder
from goed_desktop.library.cache import checksummed
from goed_desktop.library.catalogue import SNAPSHOTS, Connection, catalogue, folders_within
from goed_desktop.library.copies.verdicts import copy_groups
from goed_desktop.library.facts.folder_names import date_by_folder
from goed_desktop.library.photos import COLUMNS, Inventory, Listed, Photos, Skipped
from goed_desktop.library.walk import is_within
from goed_desktop.media.metadata.fields import DateSource

_IN_CLOUD = "in the cloud only: make it available offline to search it"
_SNAPSHOT_FROM = 5000
_PHOTOS = f"""
SELECT 0, name, modified / 1e9, state, :offline, iif(state, files.hash, 0), ifnull(format, x''),
    ifnull(width, 0), ifnull(height, 0), taken, ifnull(camera, 0), ifnull(fingerprint, 0),
    coalesce(whole_hash, digest, 0), ifnull(measurements, 0), iif(state, duration NOTNULL, video),
    ifnull(duration, 0), has_facts, ifnull(date, modified / 1e9 + :zone),
    ifnull(dated_by, {DateSource.FILE:d}), latitude, longitude, rating, terms, 0
FROM files LEFT JOIN hashes USING (hash) WHERE folder = :id AND state <= 1 ORDER BY name
"""


def read_inventory(roots: Sequence[str], excluded: Sequence[str], last: Inventory) -> Inventory:
    """The inventory now. Only folders that have changed since `last`, or a snapshot, are read."""
    snapshot = _snapshot_file(roots, excluded)
    with catalogue() as db:
        db.execute("BEGIN")
        known = folders_within(db, roots)
        folders = {path: known[path] for path in sorted(known) if not is_within(path, excluded)}
        now = xxhash.xxh3_64_intdigest(repr([row[1:] for row in folders.values()]).encode())
        if not last.revision and snapshot.exists():
            last = checksummed.read_arrays(snapshot, mapped=False) or last
        if last.revision == now:
            return last
        inventory = _read(db, folders, now, last, roots)
    if inventory.unsaved >= _SNAPSHOT_FROM:
        save_snapshot(roots, excluded, inventory := replace(inventory, unsaved=0))
    return inventory


def save_snapshot(roots: Sequence[str], excluded: Sequence[str], inventory: Inventory) -> None:
    """A large library opens quickly from one."""
    if len(inventory.photos) >= _SNAPSHOT_FROM:
        checksummed.write_arrays(_snapshot_file(roots, excluded), replace(inventory, unsaved=0))


def _snapshot_file(roots: Sequence[str], excluded: Sequence[str]) -> Path:
    name = xxhash.xxh3_64_hexdigest(ascii((roots, excluded)).encode())
    return cache_folder() / SNAPSHOTS / f"{name}.joblib"


def _read(
    db: Connection,
    folders: dict[str, sqlite3.Row],
    revision: int,
    last: Inventory,
    roots: Sequence[str],
) -> Inventory:
    known = {each.revision: each for each in last.listed}
    parts: list[Any] = [np.empty(0, list(COLUMNS.items()))]
    listed, end, unsaved = [], 0, last.unsaved
    for path, folder in folders.items():
        if same := known.get(folder[1:]):
            # Unchanged neighbours are copied as one: thousands of pieces would stall the window.
            follows = isinstance(parts[-1], slice) and parts[-1].stop == same.rows.start
            parts.append(slice(parts.pop().start, same.rows.stop) if follows else same.rows)
            count, skipped = same.rows.stop - same.rows.start, same.skipped
        else:
            parts += (read := list(_photos_in(db, folder)))
            for files in read:
                date_by_folder(files, path, roots)
            count, skipped = sum(map(len, read)), _skipped_in(db, path, folder)
            unsaved += count
        listed.append(Listed(folder[1:], slice(end, end := end + count), skipped))
    columns: dict[str, Any] = {
        name: np.concatenate(
            [getattr(last.photos, name)[p] if isinstance(p, slice) else p[name] for p in parts]
        )
        for name in COLUMNS
    }
    counts = [each.rows.stop - each.rows.start for each in listed]
    columns["folder"] = np.repeat(np.arange(len(listed), dtype=np.int32), counts)
    columns["copy_group"] = copy_groups(db, columns["digest"])
    skipped = [file for each in listed for file in each.skipped]
    return Inventory(Photos(list(folders), **columns), skipped, revision, listed, unsaved)


def _photos_in(db: Connection, folder: sqlite3.Row) -> Iterator[NDArray[Any]]:
    seed = xxhash.xxh3_64_intdigest(folder["path"])
    cursor = db.execute(_PHOTOS, dict(folder) | {"zone": time.localtime().tm_gmtoff})
    while rows := cursor.fetchmany(2000):
        longest = max(len(row[1]) for row in rows)
        rows = [(*row, xxhash.xxh3_64_intdigest(row[1], seed) >> 1) for row in rows]
        yield np.array(rows, list({**COLUMNS, "name": f"S{longest}"}.items()))


def _skipped_in(db: Connection, path: str, folder: sqlite3.Row) -> list[Skipped]:
    skipped = []
    if folder["problem"]:
        skipped.append(Skipped(Path(path), f"a folder that cannot be read: {folder['problem']}"))
    unread = "SELECT name, problem FROM files WHERE folder = ? AND state IN (2, 3)"
    for name, problem in () if folder["offline"] else db.execute(unread, (folder["id"],)):
        skipped.append(Skipped(Path(path, os.fsdecode(name)), problem or _IN_CLOUD))
    return skipped
