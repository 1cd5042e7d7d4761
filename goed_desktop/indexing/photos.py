"""Computes the vectors that a library lacks, on every core."""

import math
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.progress import Progress
from goed_desktop.indexing.records import Failure, record_failure, record_photo
from goed_desktop.library.cache.previews import Preview, PreviewCache
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import catalogue, changing
from goed_desktop.library.facts.records import record_facts
from goed_desktop.library.features import Description, Feature
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import Stamp, is_placeholder, stamp_of
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import open_preview

_PHOTOS_A_TASK = 4
_SECONDS_A_SAVE = 1.5


@dataclass
class _Work:
    """What has been done and not yet saved."""

    read: list[tuple[Path, Stamp, Preview]] = field(default_factory=list)
    failed: list[tuple[Path, Failure]] = field(default_factory=list)
    vectors: list[tuple[Path, int, Description]] = field(default_factory=list)


def stage_of(feature: Feature) -> str:
    return "Indexing for search by words" if feature.name == "words" else "Indexing"


class Indexer:
    """One pass over a library for one feature.

    Decoders and networks release the interpreter's lock, so each thread takes a few photos all
    the way from file to vector, and no core waits for another.
    """

    def __init__(self, photos: Photos, feature: Feature) -> None:
        self._photos, self._feature = photos, feature
        self._previews, self._vectors = PreviewCache(), VectorCache(feature)
        self._cached = self._vectors.index()
        source = feature.parts_from
        self._found = source and VectorCache(source).read(photos.hash)[1]
        self._unsaved: list[_Work] = []
        self._computed: set[Path] = set()

    def run(
        self, progress: Progress, first: str | None = None, urgent: deque[int] | None = None
    ) -> set[Path]:
        """Index the folder `first`, then the newest, and videos last; return the ones computed.

        The hashes that any thread puts in `urgent` go ahead of them all.
        """
        import joblib

        rows = self._rows_to_do(first)
        total = int((~self._photos.offline).sum())
        done, threads = total - len(rows), joblib.cpu_count()
        saved = -math.inf  # The first photos are saved at once, so that searching can begin.
        waiting = self._in_order(rows, urgent)
        running: deque[Future[_Work]] = deque()
        pool = ThreadPoolExecutor(threads, "indexer")
        try:
            while done < total:
                progress(stage_of(self._feature), done, total)
                while len(running) < 3 * threads and (task := [*islice(waiting, _PHOTOS_A_TASK)]):
                    running.append(pool.submit(self._work, task))
                self._unsaved.append(running.popleft().result())
                done = min(total, done + _PHOTOS_A_TASK)
                if time.monotonic() - saved > _SECONDS_A_SAVE:
                    self._save()
                    saved = time.monotonic()
        finally:
            pool.shutdown(cancel_futures=True)
            self._save()
        return self._computed

    def _rows_to_do(self, first: str | None) -> Ints:
        photos = self._photos
        done = photos.ready & (self._cached.first(photos.hash) >= 0)
        rows = np.flatnonzero(~done & ~photos.offline)
        later = ~photos.within(first)[rows] if first else np.zeros(len(rows), bool)
        return rows[np.lexsort((-photos.modified[rows], later, photos.video[rows]))]

    def _in_order(self, rows: Ints, urgent: deque[int] | None) -> Iterator[int]:
        """Each of the rows once."""
        is_left = np.zeros(len(self._photos), bool)
        is_left[rows] = True
        for next_row in rows:
            while is_left[next_row]:
                row = self._photos.by_hash.first([urgent.popleft()])[0] if urgent else next_row
                if row >= 0 and is_left[row]:
                    is_left[row] = False
                    yield row

    def _work(self, rows: list[int]) -> _Work:
        work = _Work()
        for row in rows:
            path = self._photos.path(row)
            ready = self._photos.ready[row]
            preview = self._previews.get(int(self._photos.hash[row])) if ready else None
            if preview is None:
                try:
                    if is_placeholder(status := path.stat()):
                        continue
                    preview = self._previews.of_file(path)
                except FileNotFoundError:
                    continue  # The next scan tells a deletion from a drive that has gone.
                except (UnreadablePhoto, OSError) as error:
                    work.failed.append((path, Failure.of(error)))
                    continue
                if ready and preview.hash != self._photos.hash[row]:
                    continue  # Edited since the scan; the next one will see that.
                work.read.append((path, stamp_of(status), preview))
            if self._cached.first([preview.hash])[0] < 0:
                side = self._feature.side
                try:
                    picture = decode(path, side).image if side else open_preview(preview.jpeg)
                except (UnreadablePhoto, OSError):
                    continue  # It has changed since its preview was made; the next scan says how.
                described = self._feature.description(picture, self._places(row))
                work.vectors.append((path, preview.hash, described))
        return work

    def _places(self, row: int) -> NDArray[Any] | None:
        """The parts that the feature is to describe, if another has found them."""
        is_known = self._photos.ready[row] and self._found and self._found.counts[row]
        return self._found.places.of([row]) if self._found and is_known else None

    def _save(self) -> None:
        works, self._unsaved = self._unsaved, []
        if computed := [entry for work in works for entry in work.vectors]:
            paths, hashes, vectors = zip(*computed, strict=True)
            self._vectors.add(np.array(hashes), vectors)
            self._computed.update(paths)
        if any(work.read or work.failed for work in works):
            record_facts([path for work in works for path, *_ in work.read])  # Still in memory.
            with catalogue() as db, changing(db):
                for work in works:
                    for photo in work.read:
                        record_photo(db, *photo)
                    for path, failure in work.failed:
                        record_failure(db, path, failure)
