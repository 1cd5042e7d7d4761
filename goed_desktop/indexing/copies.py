"""Has look-alikes compared at the end of indexing, each pair once."""

import os
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import xxhash

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.progress import Progress
from goed_desktop.library.catalogue import Connection, catalogue
from goed_desktop.library.copies.judge import Judge
from goed_desktop.library.copies.lookalikes import Crowd, crowds
from goed_desktop.library.copies.verdicts import Verdict, record
from goed_desktop.library.copies.videos import confirm_copies
from goed_desktop.library.photos import Photos

_MOST_THREADS = 4  # Each holds two large images.
_SECONDS_A_SAVE = 1.5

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
        self._known: dict[int, dict[int, bool]] = {}
        self._done = 0

    def run(self, progress: Progress) -> bool:
        """False if a file could not be read, so that another attempt is worth making."""
        judge, total = Judge(self._photos), sum(map(len, self._crowds))
        is_complete, saved = True, time.monotonic()
        waiting = deque(map(self._questions, self._crowds))
        running: deque[tuple[_Questions, Future[list[Verdict]]]] = deque()
        threads = min(_MOST_THREADS, os.cpu_count() or 1)
        pool = ThreadPoolExecutor(threads, "copies")
        try:
            while waiting or running:
                if waiting and len(running) < 2 * threads:
                    if question := next(questions := waiting.popleft(), None):
                        running.append((questions, pool.submit(judge.verdicts, *question)))
                    continue
                progress("Comparing look-alikes", self._done, total)
                questions, answer = running.popleft()
                try:
                    self._note(answer.result())
                except (OSError, UnreadablePhoto):
                    is_complete = False
                waiting.appendleft(questions)
                if time.monotonic() - saved > _SECONDS_A_SAVE:
                    self._save()
                    saved = time.monotonic()
        finally:
            pool.shutdown(cancel_futures=True)
            self._save()
        return is_complete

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

    def _note(self, verdicts: list[Verdict]) -> None:
        self._unsaved += verdicts
        for copy, original, is_copy in verdicts:
            self._known[copy][original] = is_copy

    def _save(self) -> None:
        if self._unsaved:
            record(self._db, self._unsaved)
            self._unsaved = []
