"""Finds the moments of a library's videos, and takes each through some stages."""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from goed_desktop.base.crashes import reading
from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.memory import return_free_memory
from goed_desktop.indexing.photos import Pass
from goed_desktop.indexing.pool import Task
from goed_desktop.indexing.stage import Picture
from goed_desktop.library.cache.stills import (
    Stills,
    moment_hash,
    read_storyboards,
    record_storyboard,
)
from goed_desktop.library.catalogue import catalogue, changing
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.preview import Storyboard

STAGE = "Indexing seconds of video"
_MOST_OPEN = 4
_MOST_PIXELS_OPEN = 3840 * 2160
"""Their decoders hold about 25 bytes a pixel."""

_Step = tuple[Storyboard, float, bytes | None]
"""The storyboard so far, the time looked at, and the preview if that is a moment."""


@dataclass(eq=False)
class _Job:
    hash: int
    path: Path
    seconds: float
    pixels: int
    storyboard: Storyboard
    done: float = 0


class VideoPass(Pass):
    """Each open video has one frame being decoded, while other threads take the earlier ones."""

    def run(self, photos: Photos, report: Callable[[], object]) -> None:
        """Newest first. It can stop between any two frames."""
        self._waiting, self._next = deque(self._jobs(photos)), deque[Task]()
        self._open: dict[_Job, Generator[_Step, None, None]] = {}
        self._advanced: set[_Job] = set()
        self.total, self._seconds = round(sum(job.seconds for job in self._waiting)), 0.0
        if self._waiting:
            known = [moment_hash(j.hash, at) for j in self._waiting for at in j.storyboard.times]
            self._start(np.array(known, np.int64))
        try:
            self.pool.run(self._next_task, report, self._save)
        finally:
            for steps in self._open.values():
                steps.close()

    def _jobs(self, photos: Photos) -> list[_Job]:
        rows = np.flatnonzero(photos.video & photos.ready & ~photos.offline)
        rows = rows[np.argsort(-photos.modified[rows], kind="stable")]
        by_hash = dict(zip(photos.hash[rows].tolist(), rows.tolist(), strict=True))
        with catalogue() as db:
            known = read_storyboards(db, list(by_hash))
        storyboards = {hash: known.get(hash, Storyboard()) for hash in by_hash}
        seconds, pixels = photos.duration, photos.width * photos.height
        return [
            _Job(hash, photos.path(row), float(seconds[row]), int(pixels[row]), storyboards[hash])
            for hash, row in by_hash.items()
            if not storyboards[hash].is_complete or self._pending(hash, storyboards[hash])
        ]

    def _pending(self, video: int, storyboard: Storyboard) -> list[float]:
        hashes = [moment_hash(video, at) for at in storyboard.times]
        lacking = np.any([known.first(hashes) < 0 for known in self._known.values()], axis=0)
        return [storyboard.times[moment] for moment in np.flatnonzero(lacking)]

    def _next_task(self) -> Task | None:
        if self._next or not self._waiting:
            return self._next.popleft() if self._next else None
        pixels = sum(job.pixels for job in (*self._open, self._waiting[0]))
        is_full = len(self._open) >= min(self.pool.threads, _MOST_OPEN)
        if self._open and (is_full or pixels > _MOST_PIXELS_OPEN):
            return None
        job = self._waiting.popleft()
        self._open[job] = self._steps(job)
        return self._advance(job)

    def _advance(self, job: _Job) -> Task:
        def step() -> _Step | None:
            with reading(job.path):
                return next(self._open[job], None)

        return step, partial(self._note, job)

    def _steps(self, job: _Job) -> Generator[_Step, None, None]:
        from goed_desktop.media.video.sampling import sample
        from goed_desktop.media.video.video import Video

        stills, storyboard = Stills(job.hash), job.storyboard
        for at in self._pending(job.hash, storyboard):
            yield storyboard, at, stills.get(at, job.path)
        # If the file has changed or gone since the scan, the next one will say how.
        with suppress(OSError, UnreadablePhoto):
            if storyboard.is_complete or is_placeholder(job.path.stat()):
                return
            kept = [stills.get(at, job.path) for at in storyboard.times]
            if hash_of(job.path) != job.hash or None in kept:
                return
            with Video(job.path) as video:
                for later, still in sample(video, storyboard, filter(None, kept)):
                    if still:
                        stills.put(*still)
                    is_moment, storyboard = len(later.times) > len(storyboard.times), later
                    yield (later, *still) if still and is_moment else (later, later.reached, None)

    def _note(self, job: _Job, step: _Step | None) -> None:
        storyboard, at, preview = step or (None, job.seconds, None)
        self._seconds, job.done = self._seconds + max(0, at - job.done), max(at, job.done)
        self.done = min(round(self._seconds), self.total)
        if preview:
            picture = Picture(moment_hash(job.hash, at), preview)
            compute = partial(self._compute, picture, is_video=True)
            self._next.append((compute, partial(self._keep, job, picture.hash)))
        if storyboard:
            job.storyboard = storyboard
            self._advanced.add(job)
            self.computed.add(job.hash)
            self._next.append(self._advance(job))
        else:
            del self._open[job]
            return_free_memory()  # Or each thread's heap keeps a decoder's worth.

    def _keep(self, job: _Job, moment: int, results: dict[str, Any]) -> None:
        self._unsaved[moment] = results
        self._advanced.add(job)

    def _save(self) -> None:
        super()._save()
        jobs, self._advanced = self._advanced, set()
        if jobs:
            with catalogue() as db, changing(db):
                for job in jobs:
                    record_storyboard(db, job.hash, job.storyboard)
