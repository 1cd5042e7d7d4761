"""A library's people as the store has them: loading, editing with undo, and erasing."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import partial, reduce
from pathlib import Path

import numpy as np

from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.progress import Progress, silent
from goed_desktop.library.catalogue import repairing
from goed_desktop.library.faces import names
from goed_desktop.library.faces.regions import named_faces
from goed_desktop.library.faces.table import FACE, Faces
from goed_desktop.library.photos import Photos
from goed_desktop.organise.people.edits import Edit
from goed_desktop.organise.people.follow import followed
from goed_desktop.organise.people.imported import imported
from goed_desktop.organise.people.people import People
from goed_desktop.organise.people.roster import Person, Roster, undone
from goed_desktop.storage.roster import read_roster, sources_elsewhere, write_roster
from goed_desktop.storage.store import Store, backups

_ERASE = """
    PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
    BEGIN; DELETE FROM faces; DELETE FROM face_photos; DELETE FROM people; COMMIT; VACUUM
"""


def load_people(store: Store, photos: Photos, progress: Progress = silent) -> People:
    """From the faces found so far: groups the new ones, follows edits and takes in written names.

    It takes seconds in a large library, so a window calls it on a worker, with a store of its own.
    """
    faces = repairing(lambda: Faces.load(photos, progress))
    named, sources = (
        repairing(lambda: named_faces(faces, progress)),
        sources_elsewhere(store, photos),
    )
    before = read_roster(store, {})
    after = imported(followed(before, faces, sources), named)
    # As a difference, since the user may have answered meanwhile.
    _, roster = _changed(store, before, photos, lambda now: undone(now, after, before))
    return _published(People(_with_boxed(faces, list(roster.values())), roster), None)


class Editor:
    """Applies edits, each on the disk when it returns."""

    def __init__(self, store: Store, people: People) -> None:
        self._store, self.people = store, people
        self.undo: Edit = dict
        """The edit that takes the latest `apply` back, and keeps whatever is said after it."""

    def apply(self, *edits: Edit) -> People:
        before, after = self._step(partial(reduce, lambda roster, edit: edit(roster), edits))
        self.undo = partial(undone, before=before, after=after)
        return self.people

    def use(self, people: People) -> People:
        """Go on with a fresh load, and with whatever was answered while it was loading."""
        self.people = people
        self._step(dict)
        return self.people

    def _step(self, edit: Edit) -> tuple[Roster, Roster]:
        old = self.people
        before, after = _changed(self._store, old.roster, old.faces.photos, edit)
        fresh = [each for each in after.values() if old.roster.get(each.id) is not each]
        self.people = _published(People(_with_boxed(old.faces, fresh), after, old), old)
        return before, after


def erase_people(store: Store) -> None:
    """From the store, its automatic backups, and any damaged store that was set aside."""
    with store.explained():
        _erase_from(store.path, "TRUNCATE")  # Windows cannot delete a journal that is open.
    for path in (*backups(), *store.path.parent.glob(f"damaged-*{store.path.name}")):
        try:
            status = path.stat()
            try:
                _erase_from(path)
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # Their order.
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise
                for part in path.parent.glob(f"{path.name}*"):  # It cannot be cleaned.
                    part.unlink()
        except (OSError, sqlite3.DatabaseError) as error:
            raise UserError(f"Cannot erase the faces in {path}: {reason_for(error)}") from error


def _erase_from(path: Path, journal_mode: str = "DELETE") -> None:
    with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as db:
        if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'faces'").fetchall():
            db.executescript(f"PRAGMA journal_mode = {journal_mode}; {_ERASE}")


def _changed(store: Store, known: Roster, photos: Photos, edit: Edit) -> tuple[Roster, Roster]:
    with store.writing():
        after = edit(before := read_roster(store, known))
        # Someone whom another window has erased or merged must not come back from our memory.
        after = {key: each for key, each in after.items() if key in before or key not in known}
        write_roster(store, before, after, photos)
    return before, after


def _with_boxed(faces: Faces, persons: Sequence[Person]) -> Faces:
    """Confirmed faces count even where the detector has not looked, or sees none."""
    more = [np.zeros(0, FACE)]
    for person in persons:
        unfound = person.yeses[faces.by_key.first(person.yeses["key"]) < 0]
        here = unfound[faces.photos.by_hash.first(unfound["hash"]) >= 0]
        more.append(here[list(FACE.names or ())].astype(FACE))
    return faces.with_more(np.concatenate(more))


def _published(people: People, earlier: People | None) -> People:
    """Lets searches know of the people whose names or faces are not as they were."""
    named, changed = [each for each in people.persons if each.name], {}
    for person in named:
        rows = people.guessed(person)
        is_known = earlier and earlier.roster.get(person.id) is person
        if not (earlier and is_known and np.array_equal(earlier.guessed(person), rows)):
            guessed = people.faces.records["hash"][rows]
            files = person.yeses["hash"], guessed, person.noes["hash"]
            changed[person.id] = names.Appearances(str(person.name), *files, person.aliases)
    names.publish(changed, [each.id for each in named], people.faces.photos.by_hash)
    return people
