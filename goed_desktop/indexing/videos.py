"""Finds the moments of a library's videos, and computes their vectors."""

import time
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.memory import return_free_memory
from goed_desktop.base.progress import Progress
from goed_desktop.library.cache.stills import Stills
from goed_desktop.library.cache.storyboard import moment_hash, read_storyboards, record_storyboard
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import catalogue, changing
from goed_desktop.library.features import Description, Feature
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.preview import open_preview
from goed_desktop.media.video.storyboard import Storyboard

STAGE = "Indexing seconds of video"
_MOST_OPEN = 4
_MOST_PIXELS_OPEN = 3840 * 2160
"""Their decoders hold about 25 bytes a pixel."""
_SECONDS_A_SAVE = 1.5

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


class MomentIndexer:
    """One pass over a library's videos, for all features. It can stop between any two frames.

    Each open video has one frame being decoded, while other threads describe the earlier ones.
    """

    def __init__(self, photos: Photos, features: Sequence[Feature]) -> None:
        self._photos = photos
        features = [source for each in features for source in each.with_sources()]
        self._cached = {feature: VectorCache(feature).index() for feature in features}
        self._vectors: dict[Feature, dict[int, Description]] = {each: {} for each in features}
        self._unsaved: set[_Job] = set()

    def run(self, progress: Progress) -> set[Path]:
        """Newest first; returns the videos that needed work."""
        import joblib

        jobs, threads = self._jobs(), joblib.cpu_count()
        waiting, total, done = deque(jobs), round(sum(job.seconds for job in jobs)), 0.0
        decoding: deque[tuple[_Job, Generator[_Step, None, None], Future[_Step | None]]] = deque()
        describing: deque[tuple[_Job, int, Future[dict[Feature, Description]]]] = deque()
        pool, saved, computed = ThreadPoolExecutor(threads, "videos"), time.monotonic(), set()
        try:
            while waiting or decoding:
                while waiting and _has_room([each[0] for each in decoding], waiting[0], threads):
                    steps = self._steps(job := waiting.popleft())
                    decoding.append((job, steps, pool.submit(next, steps, None)))
                progress(STAGE, min(round(done), total), total)
                job, steps, decoded = decoding.popleft()
                storyboard, at, preview = decoded.result() or (None, job.seconds, None)
                done, job.done = done + max(0, at - job.done), max(at, job.done)
                if storyboard:
                    decoding.append((job, steps, pool.submit(next, steps, None)))
                    job.storyboard = storyboard
                    self._unsaved.add(job)
                    computed.add(job.path)
                else:
                    return_free_memory()  # Or each thread's heap keeps a decoder's worth.
                if preview:
                    hash = moment_hash(job.hash, at)
                    describing.append((job, hash, pool.submit(self._describe, hash, preview)))
                while len(describing) > (threads if waiting or decoding else 0):
                    job, hash, described = describing.popleft()
                    self._unsaved.add(job)
                    for feature, description in described.result().items():
                        self._vectors[feature][hash] = description
                if time.monotonic() - saved > _SECONDS_A_SAVE:
                    self._save()
                    saved = time.monotonic()
        finally:
            pool.shutdown(cancel_futures=True)
            for _, steps, _ in decoding:
                steps.close()
            self._save()
        return computed

    def _jobs(self) -> list[_Job]:
        photos = self._photos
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
            if not storyboards[hash].is_complete or self._undescribed(hash, storyboards[hash])
        ]

    def _undescribed(self, video: int, storyboard: Storyboard) -> list[float]:
        hashes = [moment_hash(video, at) for at in storyboard.times]
        lacking = np.any([cached.first(hashes) < 0 for cached in self._cached.values()], axis=0)
        return [storyboard.times[moment] for moment in np.flatnonzero(lacking)]

    def _steps(self, job: _Job) -> Generator[_Step, None, None]:
        from goed_desktop.media.video.sampling import sample
        from goed_desktop.media.video.video import Video

        stills, storyboard = Stills(job.hash), job.storyboard
        for at in self._undescribed(job.hash, storyboard):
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

    def _describe(self, hash: int, preview: bytes) -> dict[Feature, Description]:
        picture, made = open_preview(preview), dict[Feature, Description]()
        for feature, cached in self._cached.items():
            if cached.first([hash])[0] < 0:
                source = made.get(feature.parts_from) if feature.parts_from else None
                made[feature] = feature.description(picture, source and source.places)
        return made

    def _save(self) -> None:
        for feature, vectors in self._vectors.items():
            if vectors:
                VectorCache(feature).add(np.array(list(vectors)), list(vectors.values()))
                vectors.clear()
        jobs, self._unsaved = self._unsaved, set()
        if jobs:
            with catalogue() as db, changing(db):
                for job in jobs:
                    record_storyboard(db, job.hash, job.storyboard)


def _has_room(jobs: list[_Job], more: _Job, threads: int) -> bool:
    pixels = sum(job.pixels for job in (*jobs, more))
    return not jobs or (len(jobs) < min(threads, _MOST_OPEN) and pixels <= _MOST_PIXELS_OPEN)
