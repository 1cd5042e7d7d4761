"""Brings the catalogue into line with the disk: what was added, edited, moved or deleted."""

import os
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from goed_desktop.base.progress import Progress
from goed_desktop.library.catalogue import (
    FILE_AT,
    Connection,
    State,
    catalogue,
    changing,
    folders_within,
)
from goed_desktop.library.facts.records import note_sidecars
from goed_desktop.library.live_photos import changed_pairs
from goed_desktop.library.walk import (
    IN_THE_CLOUD,
    KnownFiles,
    Listing,
    Stamp,
    holds,
    is_within,
    stamp_of,
    walk,
)
from goed_desktop.media.formats import Kind, kind_of, kind_of_name

SCANNING = "Looking for photos"
_SECONDS_A_WRITE = 0.25


@dataclass(frozen=True, slots=True)
class _Departure:
    """A photo that is no longer where it was, and may turn up elsewhere."""

    folder: bytes
    name: bytes
    inode: int
    hash: int


def scan(
    roots: Sequence[str],
    excluded: Sequence[str],
    known_files: Mapping[str, KnownFiles],
    progress: Progress,
) -> list[str]:
    """Nothing is forgotten until every folder has been listed, so a cancelled scan is harmless.

    Returns the left-out folders that their `known_files` revealed under new names.
    """
    with catalogue() as db:
        (job := _Scan(db, roots, excluded, known_files)).run(progress)
    return job.renamed


class _Scan:
    def __init__(
        self,
        db: Connection,
        roots: Sequence[str],
        excluded: Sequence[str],
        known_files: Mapping[str, KnownFiles],
    ) -> None:
        self._db, self._roots, self._excluded, self._started = db, roots, excluded, time.time()
        self._real_excluded = [os.path.realpath(folder) for folder in excluded]
        self._sought = [each for old, each in known_files.items() if not holds(old, each)]
        self.renamed: list[str] = []
        self._known = folders_within(db, roots)
        self._devices: dict[str, int] = {}
        self._unreachable: list[str] = []
        self._unwritten: list[tuple[Listing, dict[str, tuple[State, bool]]]] = []
        self._gone: list[tuple[int, bytes]] = []
        self._unwritten_departures: list[_Departure] = []
        self._departures: dict[tuple[bytes, int, int, int], _Departure] = {}

    def run(self, progress: Progress) -> None:
        count, written = 0, time.monotonic()
        for listing in walk(self._roots, self._is_excluded):
            self._compare(listing)
            count += len(listing.files)
            if time.monotonic() - written > _SECONDS_A_WRITE:
                self._write()
                written = time.monotonic()
            progress(SCANNING, count, 0)
        self._write()
        with changing(self._db):
            self._settle_missing_folders()
            self._write_departures()
            self._db.executemany("DELETE FROM files WHERE folder = ? AND name = ?", self._gone)
            self._follow_moves()

    def _is_excluded(self, path: str) -> bool:
        if is_within(os.path.realpath(path), self._real_excluded):
            return True
        is_new = path not in self._known and path not in self._roots
        if is_new and any(holds(path, each) for each in self._sought):
            self.renamed.append(path)
        return path in self.renamed

    def _compare(self, listing: Listing) -> None:
        self._devices[listing.path] = listing.device
        self._unreachable += listing.broken_links
        folder = self._known.get(listing.path)
        if listing.problem or (folder and self._looks_unplugged(listing, folder)):
            self._unreachable.append(listing.path)
            self._write_offline(listing)
            return
        stored = self._stamps(folder["id"]) if folder else {}
        arrivals, gone = {}, []
        if stored != listing.files:
            for name, stamp in listing.files.items():
                old = stored.get(name)
                # A photo that its sync tool has evicted is still the photo that we know.
                evicted = old and stamp[2] == IN_THE_CLOUD and stamp[:2] in (old[:2], (0, 0))
                # FAT and network drives number their inodes afresh each time they are mounted.
                if not (old and stamp[:3] == old[:3]) and not evicted:
                    arrivals[name] = _state_of(os.path.join(listing.path, name), stamp)
        if folder:
            gone = [name for name in stored if name not in listing.files]
            self._gone += [(folder["id"], os.fsencode(name)) for name in gone]
            for name in [*gone, *(name for name in arrivals if name in stored)]:
                self._note_departure(folder, os.fsencode(name))
        if arrivals or gone:
            for clip, is_named in changed_pairs(stored, listing.files, arrivals).items():
                if listing.files[clip][2] != IN_THE_CLOUD:
                    arrivals[clip] = State.NAMESAKE if is_named else State.PENDING, True
        is_same = folder and folder[2:6] == (listing.device, listing.inode, 0, None)
        if arrivals or gone or not is_same:
            self._unwritten.append((listing, arrivals))

    def _looks_unplugged(self, listing: Listing, folder: sqlite3.Row) -> bool:
        """An empty mount point is another folder than the one that held the photos."""
        replaced = (folder["device"], folder["inode"]) != (listing.device, listing.inode)
        if listing.has_folders or not replaced:
            return False
        files = ((os.path.join(listing.path, name), stamp) for name, stamp in listing.files.items())
        return all(_state_of(*file)[0] is State.OTHER for file in files)

    def _stamps(self, folder: int) -> dict[str, Stamp]:
        rows = self._db.execute(
            "SELECT name, size, modified, changed, inode FROM files WHERE folder = ?", (folder,)
        )
        return {os.fsdecode(row[0]): row[1:] for row in rows}

    def _note_departure(self, folder: sqlite3.Row, name: bytes) -> None:
        for size, modified, changed, inode, hash in self._db.execute(
            "SELECT size, modified, changed, inode, hash FROM files"
            " WHERE folder = ? AND name = ? AND state = ?",
            (folder["id"], name, State.READY),
        ):
            departure = _Departure(folder["path"], name, inode, hash)
            self._departures[name, size, modified, changed] = departure
            self._unwritten_departures.append(departure)

    def _write_departures(self) -> None:
        self._db.executemany(
            "REPLACE INTO departures VALUES (?, ?, ?, ?)",
            ((old.hash, old.folder, old.name, self._started) for old in self._unwritten_departures),
        )
        self._unwritten_departures.clear()

    def _write(self) -> None:
        if not self._unwritten:
            return
        with changing(self._db):
            self._write_departures()
            for listing, arrivals in self._unwritten:
                path = os.fsencode(listing.path)
                self._db.execute(
                    "INSERT INTO folders (path, device, inode) VALUES (?, ?, ?)"
                    " ON CONFLICT (path) DO UPDATE SET device = excluded.device,"
                    " inode = excluded.inode, offline = 0, problem = NULL",
                    (path, listing.device, listing.inode),
                )
                [(folder,)] = self._db.execute("SELECT id FROM folders WHERE path = ?", (path,))
                self._db.executemany(
                    "INSERT INTO files (folder, name, size, modified, changed, inode, state, video)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (folder, name) DO UPDATE SET"
                    " size = excluded.size, modified = excluded.modified, inode = excluded.inode,"
                    " changed = excluded.changed, state = excluded.state, problem = NULL,"
                    " video = excluded.video, whole_hash = NULL, has_facts = 0",
                    (
                        (folder, os.fsencode(name), *listing.files[name], state.value, is_video)
                        for name, (state, is_video) in arrivals.items()
                    ),
                )
                note_sidecars(self._db, folder, listing.files)
        self._unwritten.clear()

    def _write_offline(self, listing: Listing) -> None:
        problem = listing.problem if os.path.exists(listing.path) else None
        with changing(self._db):
            self._db.execute(
                "INSERT INTO folders (path, offline, problem) VALUES (?, 1, ?)"
                " ON CONFLICT (path) DO UPDATE SET offline = 1, problem = excluded.problem"
                " WHERE NOT offline OR problem IS NOT excluded.problem",
                (os.fsencode(listing.path), problem),
            )

    def _settle_missing_folders(self) -> None:
        for path, folder in self._known.items():
            if path in self._devices:
                continue
            if not is_within(path, self._excluded) and (
                is_within(path, self._unreachable) or self._was_on_another_drive(path, folder)
            ):
                self._db.execute(
                    "UPDATE folders SET offline = 1 WHERE id = ? AND NOT offline", (folder["id"],)
                )
                continue
            for name in map(os.fsencode, self._stamps(folder["id"])):
                self._note_departure(folder, name)
                self._gone.append((folder["id"], name))
            self._db.execute("DELETE FROM folders WHERE id = ?", (folder["id"],))

    def _was_on_another_drive(self, path: str, folder: sqlite3.Row) -> bool:
        """Desktops remove a mount point when its drive goes."""
        parent = path
        while parent not in self._devices and parent not in self._roots:
            parent = os.path.dirname(parent)
        above = self._known.get(parent)
        on_another = above is not None and folder["device"] not in (None, above["device"])
        return on_another and not os.path.exists(path)

    def _follow_moves(self) -> None:
        """A photo that has only moved with its folder need not even be read."""
        if not self._departures:
            return
        pending = self._db.execute(
            "SELECT path, name, size, modified, changed FROM files"
            " JOIN folders ON id = folder WHERE state = ?",
            (State.PENDING,),
        )
        moves = [(row, old) for row in pending if (old := self._departures.get(row[1:]))]
        for (folder, name, *listed), old in moves:
            with suppress(OSError):  # The file itself is asked, as a listing may lack inodes.
                stamp = stamp_of(os.stat(os.path.join(folder, name)))
                if stamp == (*listed, old.inode) and folder != old.folder:
                    self._db.execute(
                        f"UPDATE files SET hash = :hash, inode = :inode, state = 1 WHERE {FILE_AT}",
                        {"hash": old.hash, "inode": old.inode, "folder": folder, "name": name},
                    )


def _state_of(path: str, stamp: Stamp) -> tuple[State, bool]:
    """With whether it is a video."""
    is_away = stamp[2] == IN_THE_CLOUD
    kind = kind_of_name(path) if is_away else kind_of(path)  # Looking inside would download it.
    if kind in (None, Kind.OTHER):
        return State.OTHER, False
    return State.IN_CLOUD if is_away else State.PENDING, kind is Kind.VIDEO
