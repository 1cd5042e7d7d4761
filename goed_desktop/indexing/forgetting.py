"""Erases from the cache what is outdated, deleted, left out or forgotten."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from goed_desktop.arrays import Lookup
from goed_desktop.base.locations import cache_folder
from goed_desktop.indexing.stages import all_stages
from goed_desktop.library.cache import checksummed
from goed_desktop.library.cache.previews import PREVIEWS
from goed_desktop.library.cache.stills import STILLS, moment_hash, read_storyboards
from goed_desktop.library.cache.vectors import close_files
from goed_desktop.library.catalogue import (
    CATALOGUE,
    SNAPSHOTS,
    Connection,
    State,
    catalogue,
    changing,
    folders_within,
    hashes_in,
)
from goed_desktop.library.copies.verdicts import forget_orphans
from goed_desktop.library.facts.index import forget_unused_terms
from goed_desktop.library.walk import is_within

_VERSIONED = re.compile(r"(?P<kind>.+?)-[^-]+?(-parts|\.sqlite.*)?")
_HASH = re.compile("[0-9a-f]{16}")
_NO_PHOTO = tuple(map(int, (State.UNREADABLE, State.IN_CLOUD, State.OTHER, State.LIVE_CLIP)))


def drop_outdated() -> None:
    """Each cache is named by its kind and version. Other versions of the same kinds go."""
    for name in (CATALOGUE, SNAPSHOTS, PREVIEWS, STILLS, *(each.cache for each in all_stages())):
        checksummed.finish_removing(current := cache_folder() / name)
        for path in current.parent.glob("*"):
            is_current = path.name.partition(".sqlite")[0] == current.name.removesuffix(".sqlite")
            if _kind(path) == _kind(current) and not is_current:
                _remove(path)


def _kind(path: Path) -> str:
    return match["kind"] if (match := _VERSIONED.fullmatch(path.name)) else path.name


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def forget(root: str) -> None:
    """Drop a folder's names, pictures, text and vectors, but for photos that are elsewhere too."""
    with catalogue() as db, changing(db):
        held: set[tuple[int]] = set()
        for folder in folders_within(db, [root]).values():
            key = (folder["id"],)
            held.update(db.execute("SELECT hash FROM files WHERE folder = ?", key))
            db.execute("DELETE FROM files WHERE folder = ?", key)
            db.execute("DELETE FROM folders WHERE id = ?", key)
        for (path,) in db.execute("SELECT DISTINCT folder FROM departures").fetchall():
            if is_within(os.fsdecode(path), [root]):
                held.update(db.execute("SELECT hash FROM departures WHERE folder = ?", (path,)))
                db.execute("DELETE FROM departures WHERE folder = ?", (path,))
        elsewhere = "SELECT 1 FROM files WHERE hash IS ?"
        orphans = [key[0] for key in held - {(None,)} if not db.execute(elsewhere, key).fetchone()]
        db.executemany("DELETE FROM edits WHERE before = ?", zip(orphans))
        for video, storyboard in read_storyboards(db, orphans).items():
            orphans += [moment_hash(video, at) for at in storyboard.times]
    close_files()
    sweep(orphans)


def sweep(forgotten: Sequence[int] = ()) -> bool:
    """Erase all that belongs to no listed file, if anything has gone since the last time.

    Files on a drive that is offline are still listed.
    """
    with catalogue() as db:
        if not ((due := db.execute("SELECT revision FROM unswept").fetchone()) or forgotten):
            return False
        with changing(db):
            _drop_unlisted(db)
            due = db.execute("SELECT revision FROM unswept").fetchone()
        files = np.append(hashes_in(db, "hashes"), hashes_in(db, "files"))  # Some await reading.
        storyboards = read_storyboards(db, hashes_in(db, "storyboards").tolist()).items()
        moments = [moment_hash(video, at) for video, each in storyboards for at in each.times]
        kept = Lookup(np.append(files, np.array(moments, np.int64)))
        for stage in all_stages():
            stage.forget(kept, np.array(forgotten, np.int64))
        for folder in (*cache_folder().glob(f"{PREVIEWS}/*"), cache_folder() / STILLS):
            _keep_only(folder, kept)
        _remove(cache_folder() / SNAPSHOTS)
        db.execute("VACUUM")  # Deleted rows stay in free pages, and then in the write-ahead log.
        if not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] and due:
            db.execute("DELETE FROM unswept WHERE revision = ?", due)
    return True


def _drop_unlisted(db: Connection) -> None:
    db.execute(f"UPDATE files SET hash = NULL, terms = 0 WHERE hash AND state IN {_NO_PHOTO}")
    db.execute(  # A departure that is not settled yet may turn out to be an edit.
        "DELETE FROM hashes WHERE NOT EXISTS (SELECT 1 FROM files WHERE hash = hashes.hash)"
        " AND hash NOT IN (SELECT hash FROM departures WHERE name != x'')"
    )
    forget_orphans(db)
    forget_unused_terms(db)
    listed = {path for (path,) in db.execute("SELECT path FROM folders")}
    settled = "SELECT DISTINCT folder FROM departures WHERE name = x''"
    move = "UPDATE OR REPLACE departures SET folder = ? WHERE folder = ? AND name = x''"
    for path in {path for (path,) in db.execute(settled)} - listed:
        above = path  # A deleted folder's name goes too.
        while not (above in listed or os.path.isdir(above) or above == os.path.dirname(above)):
            above = os.path.dirname(above)
        if above != path:
            db.execute(move, (above, path))


def _keep_only(folder: Path, kept: Lookup) -> None:
    """Of the entries that are named by a hash."""
    with suppress(OSError):
        names = [name for name in os.listdir(folder) if _HASH.fullmatch(name)]
        hashes = np.frombuffer(bytes.fromhex("".join(names)), ">i8")
        for gone in np.flatnonzero(kept.first(hashes) < 0):
            _remove(folder / names[gone])
