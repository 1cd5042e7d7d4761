"""Reads the photos of a library that have not been read yet, the likeliest first."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.progress import Cancelled, Progress
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import FEATURES
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.library.written import cache
from goed_desktop.media.hashing import hash_of
from goed_desktop.vision.ocr.line import Line
from goed_desktop.vision.ocr.networks import Networks
from goed_desktop.vision.ocr.probes import photo_odds
from goed_desktop.vision.ocr.reader import read

READING = "Reading text"
MOST_THREADS = 8
"""Each may hold a large photo and the detector's working memory: about 300 MB."""

_SECONDS_A_SAVE = 2


class Coverage(NamedTuple):
    """How many of a library's photos have had their text read, of those that can be."""

    read: int = 0
    photos: int = 0

    def __str__(self) -> str:
        return f"Text has been read in {self.read:,} of {self.photos:,} photos"


class TextJob:
    """One pass over a library's originals."""

    def __init__(self, photos: Photos) -> None:
        self._photos, self._stopped = photos, threading.Event()
        is_read = np.zeros(len(photos), bool)
        is_read[photos.by_hash.find(cache.already_read())[0]] = True
        is_read &= photos.ready & ~photos.video
        self._unread = np.flatnonzero(photos.ready & ~photos.offline & ~photos.video & ~is_read)
        self.coverage = Coverage(int(is_read.sum()), int(is_read.sum()) + len(self._unread))

    def run(
        self,
        progress: Progress,
        threads: int,
        must_wait: Callable[[], bool] = bool,
        saved: Callable[[Mapping[int, Sequence[Line]]], object] = len,
    ) -> int:
        """Returns how many files were read. No network starts a run while it `must_wait`."""

        def give_way() -> None:
            while must_wait() and not self._stopped.wait(0.02):
                pass
            if self._stopped.is_set():
                raise Cancelled

        def save() -> None:
            if unsaved:
                cache.store(unsaved)
                saved(dict(unsaved))
                unsaved.clear()

        if not len(self._unread):
            return 0
        networks, queue, before = Networks(give_way), iter(self._queue()), self.coverage.read
        unsaved: dict[int, list[Line]] = {}
        running: dict[Future[list[Line] | None], tuple[int, int]] = {}
        threads, last_save = min(threads, MOST_THREADS), time.monotonic()
        pool = ThreadPoolExecutor(threads, "text")
        try:
            while True:
                progress(READING, *self.coverage)
                for row, files in islice(queue, 2 * threads - len(running)):
                    path, hash = self._photos.path(row), int(self._photos.hash[row])
                    running[pool.submit(_read, path, hash, networks)] = hash, int(files)
                if not running:
                    return self.coverage.read - before
                for future in wait(running, 0.1, FIRST_COMPLETED).done:
                    hash, files = running.pop(future)
                    if (lines := future.result()) is not None:
                        unsaved[hash] = lines
                        self.coverage = self.coverage._replace(read=self.coverage.read + files)
                if time.monotonic() - last_save > _SECONDS_A_SAVE:
                    save()
                    last_save = time.monotonic()
        finally:
            self._stopped.set()
            pool.shutdown(cancel_futures=True)
            save()

    def _queue(self) -> Ints:
        """One row for each hash, with how many files have it. Without vectors, the newest lead."""
        hashes, first, files = np.unique(
            self._photos.hash[self._unread], return_index=True, return_counts=True
        )
        rows, odds = (
            self._unread[first],
            photo_odds(VectorCache(FEATURES["visual"]).read(hashes)[0]),
        )
        return np.column_stack([rows, files])[np.lexsort((-self._photos.modified[rows], -odds))]


def _read(path: Path, hash: int, networks: Networks) -> list[Line] | None:
    """None if the file is away or has changed: the next scan says how."""
    try:
        networks.give_way()
        if is_placeholder(path.stat()):
            return None
        try:
            lines = read(path, networks)
        except UnreadablePhoto:  # Only its embedded thumbnail was whole.
            lines = []
        return lines if hash_of(path) == hash else None
    except (OSError, UnreadablePhoto):
        return None
