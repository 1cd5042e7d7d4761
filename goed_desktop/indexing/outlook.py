"""How much of a whole run is left, and what can be searched meanwhile."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from goed_desktop.base.progress import Progress
from goed_desktop.indexing.photos import Pass, PhotoPass
from goed_desktop.indexing.stage import Coverage, Stage
from goed_desktop.library.cache.stills import read_storyboards
from goed_desktop.library.catalogue import catalogue
from goed_desktop.library.photos import Photos

# Seconds of one core, as in `Stage.seconds`.
_READING, _READING_A_MEGAPIXEL, _A_SECOND_OF_VIDEO = 0.004, 0.0018, 0.06
_USUAL_VIDEO_SECONDS = 20


class Step(str):
    """The name that a run reports its progress under, which also tells of the run as a whole.

    Its amounts of work are in seconds of an ordinary computer.
    """

    unit = 0.0
    """The work of each thing that this step counts; 0 if that is unknown."""
    later = 0.0
    """The work after this step."""
    whole = 0.0
    """The work of the library from nothing."""
    coverage: Mapping[str, Coverage] = {}
    """By `Stage.searched_by`."""


class Outlook:
    """Weighs what each stage lacks by what a picture costs it."""

    def __init__(
        self, threads: Mapping[Stage[Any], int], cores: int, *, quick: bool, moments: bool
    ) -> None:
        self._threads, self._cores, self._quick, self._moments = threads, cores, quick, moments
        self._coverage: dict[Stage[Any], Coverage] = {}
        self._megapixels = self._unread = self._files = self._video = self._video_left = 0.0

    def survey(self, photos: Photos) -> None:
        """Count afresh, between passes."""
        self._coverage = {stage: stage.coverage(photos) for stage in self._threads}
        there = ~photos.offline
        self._files, self._unread = int(there.sum()), int((there & ~photos.ready).sum())
        sizes = (photos.width / 1e6 * photos.height)[photos.ready & ~photos.video]
        self._megapixels = float(sizes.mean()) if len(sizes) else 0
        rows = np.flatnonzero(photos.video & there & self._moments)
        with catalogue() as db:
            known = read_storyboards(db, photos.hash[rows].tolist())
        is_left = ~np.isin(photos.hash[rows], [h for h, each in known.items() if each.is_complete])
        seconds = np.where(photos.ready[rows], photos.duration[rows], _USUAL_VIDEO_SECONDS)
        self._video, self._video_left = float(seconds.sum()), float(seconds[is_left].sum())

    def reporting(self, progress: Progress) -> Progress:
        """For the lesser jobs between passes."""
        return lambda name, done, total: progress(self.step(name), done, total)

    def step(self, name: str, job: Pass | None = None) -> Step:
        step, megapixels = Step(name), (job and job.megapixels) or self._megapixels
        reading = (_READING + _READING_A_MEGAPIXEL * megapixels) / self._cores
        video = _A_SECOND_OF_VIDEO / self._cores
        step.whole = self._files * reading + self._video * video
        if job and not isinstance(job, PhotoPass):
            step.unit = video
        else:
            step.unit, step.later = reading * bool(job and self._unread), self._video_left * video
        step.coverage = coverage = dict[str, Coverage]()
        for stage, (read, photos) in self._coverage.items():
            cost = (stage.seconds + stage.seconds_a_megapixel * megapixels) / self._threads[stage]
            wanted = min(photos, stage.sample_size) if self._quick and stage.sample_size else photos
            step.whole += cost * wanted
            if isinstance(job, PhotoPass) and stage in job.stages:
                step.unit += cost
                read = min(photos, read + job.reached[stage.name])
            else:
                step.later += cost * max(0, wanted - read)
            coverage.setdefault(stage.searched_by, Coverage(read, photos))
        return step
