"""Has look-alikes compared at the end of indexing, each pair once."""

import os
from collections import deque
from collections.abc import Iterator
from functools import partial

import xxhash

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.progress import Progress
from goed_desktop.indexing.pool import Pool, Task
from goed_desktop.library.catalogue import Connection, catalogue
from goed_desktop.library.copies.judge import Judge
from goed_desktop.library.copies.lookalikes import Crowd, crowds
from goed_desktop.library.copies.verdicts import Verdict, confirm_copies, record
from goed_desktop.library.photos import Photos

_MOST_THREADS = 4  # Each holds two large images.

_Questions = Iterator[tuple[int, list[int]]]
"""Rows, each with the possible originals that it has not been compared with."""


def compare_lookalikes(photos: Photos, progress: Progress) -> None:
    """Give the catalogue the verdicts that it lacks for these photos."""
    confirm_copies(photos, progress)
    state = xxhash.xxh3_64_digest(photos.digest.tobytes() + photos.offline.tobytes())
    with catalogue() as db:
        is_done = db.execute("SELECT 1 FROM compared WHERE state = ?", (state,)).fetchone()
        if not is_done and _Finder(db, photos).run(progress):
            # With no pictures, the catalogue may be a new one that has yet to see these photos.
            db.execute("INSERT OR IGNORE INTO compared SELECT ? FROM pictures LIMIT 1", (state,))


class _Finder:
    def __init__(self, db: Connection, photos: Photos) -> None:
        self._db, self._photos, self._crowds = db, photos, crowds(db, photos)
        self._unsaved: list[Verdict] = []
        self._known: dict[int, dict[int, int]] = {}
        self._judge, self._done, self._is_complete = Judge(photos), 0, True
        self._waiting = deque(map(self._questions, self._crowds))

    def run(self, progress: Progress) -> bool:
        """False if a file could not be read, so that another attempt is worth making."""
        total, name = sum(map(len, self._crowds)), "Comparing look-alikes"
        pool = Pool(min(_MOST_THREADS, os.cpu_count() or 1))
        pool.run(self._next_task, lambda: progress(name, self._done, total), self._save)
        return self._is_complete

    def _next_task(self) -> Task | None:
        while self._waiting:
            if question := next(questions := self._waiting.popleft(), None):
                return partial(self._answer, *question), partial(self._note, questions)
        return None

    def _answer(self, row: int, originals: list[int]) -> list[Verdict]:
        try:
            return self._judge.verdicts(row, originals)
        except (OSError, UnreadablePhoto):
            self._is_complete = False
            return []

    def _questions(self, crowd: Crowd) -> _Questions:
        """Forms groups as `copy_groups` will. Each question is answered before the next is put."""
        digests, offline = self._photos.digest, self._photos.offline
        originals: dict[int, int] = {}
        for row, neighbours in crowd.items():
            digest = int(digests[row])
            stored = "SELECT original, is_copy FROM verdicts WHERE copy = ?"
            known = self._known[digest] = dict(self._db.execute(stored, (digest,)))
            possible = {int(digests[originals[n]]): originals[n] for n in neighbours}
            unknown = [n for key, n in possible.items() if key not in known and not offline[n]]
            if unknown and not offline[row]:
                yield row, unknown
            matches = [n for key, n in possible.items() if known.get(key)]
            originals[row] = matches[0] if len(matches) == 1 else row
            del self._known[digest]
            self._done += 1

    def _note(self, questions: _Questions, verdicts: list[Verdict]) -> None:
        self._waiting.appendleft(questions)
        self._unsaved += verdicts
        for copy, original, is_copy in verdicts:
            self._known[copy][original] = is_copy

    def _save(self) -> None:
        if self._unsaved:
            record(self._db, self._unsaved)
            self._unsaved = []
