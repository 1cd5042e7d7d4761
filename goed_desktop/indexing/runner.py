"""The order in which a library is indexed, for the window, the commands and the API alike."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.progress import Progress
from goed_desktop.indexing.copies import compare_lookalikes
from goed_desktop.indexing.forgetting import drop_outdated, sweep
from goed_desktop.indexing.outlook import Outlook
from goed_desktop.indexing.photos import Pass, PhotoPass, Saved
from goed_desktop.indexing.pool import Pool
from goed_desktop.indexing.stage import Stage
from goed_desktop.indexing.videos import STAGE, VideoPass
from goed_desktop.library.facts.records import refresh_facts
from goed_desktop.library.folders import Folders
from goed_desktop.library.identity import settle_departures
from goed_desktop.library.live_photos import settle_namesakes
from goed_desktop.library.photos import Photos

_SECONDS_FOR_FACTS = 3
"""Before any vector. Other photos' facts come as they are indexed, which spares a disk seek."""


@dataclass
class Runner:
    """One run. Each feature has a pass of its own, so that the first can be searched by early."""

    folders: Folders
    features: Sequence[Stage[Any]]
    extras: Sequence[Stage[Any]]
    progress: Progress
    first: str | None = None
    """The folder that goes ahead."""
    quick: bool = False
    """Whether a stage that can be estimated stops after its sample."""
    moments: bool = True
    """Otherwise a video gets only its first."""
    urgent: deque[int] = field(default_factory=deque)
    """Hashes that any thread wants a stage to compute next, in place of its estimates."""
    must_wait: Callable[[], bool] | None = None
    """With it, the extras take a quarter of the cores, and stand still while it says so."""
    saved: Saved | None = None

    def __post_init__(self) -> None:
        import joblib

        self._computed: set[int] = set()
        self._surveyed: Photos | None = None
        self._cores = cores = joblib.cpu_count()
        threads = max(1, cores // 4) if self.must_wait else cores
        self._extra_threads = min([threads, *(stage.most_threads for stage in self.extras)])
        self._outlook = Outlook(
            dict.fromkeys(self.features, cores) | dict.fromkeys(self.extras, self._extra_threads),
            cores,
            quick=self.quick,
            moments=self.moments,
        )

    @property
    def computed(self) -> int:
        """How many files have needed work."""
        return int(np.isin(self._photos().hash, list(self._computed)).sum())

    def run_features(self) -> None:
        drop_outdated()
        chore, whole = self._outlook.reporting(self.progress), []
        settle_namesakes(self.folders.roots, self.progress)
        refresh_facts(self._photos(), self.progress, _SECONDS_FOR_FACTS)
        if not self.features:
            self._pass([], Pool(self._cores), self._survey())
        for stage in self.features if len(self._photos()) else ():
            stage.prepare(self.progress)
            photos, urgent = self._survey(), None
            if stage.sample_size and stage.pending(photos).any():
                sample = stage.sample(photos.hash[photos.ready & ~photos.offline])
                if self.quick:
                    self.run_only(stage, sample)
                    continue
                (urgent := self.urgent).extend(sample.tolist())
            self._pass([stage], Pool(self._cores), photos, urgent)
            whole.append(stage)
        refresh_facts(self._survey(), chore)
        compare_lookalikes(self._photos(), chore)
        if self.moments:
            self._videos(whole, Pool(self._cores))
        settle_departures(chore)
        if sweep():
            self.folders.save_snapshot()

    def run_extras(self) -> None:
        """They share a pass, and so each original's decoding."""
        pool = partial(Pool, self._extra_threads, self.must_wait or bool)
        if self.extras and len(photos := self._survey()):
            for stage in self.extras:
                stage.prepare(self.progress)
            self._pass(self.extras, pool(), photos)
            if self.moments and (stages := [each for each in self.extras if each.on_videos]):
                self._videos(stages, pool())

    def run_only(self, stage: Stage[Any], hashes: Ints) -> None:
        """One stage, for just these photos."""
        photos = self._photos()
        rows = np.flatnonzero(np.isin(photos.hash, hashes) & photos.ready & ~photos.offline)
        self._pass([stage], Pool(self._cores), photos.take(rows))

    def _pass(
        self,
        stages: Sequence[Stage[Any]],
        pool: Pool,
        photos: Photos,
        urgent: deque[int] | None = None,
    ) -> None:
        by = " and ".join(stage.searched_by for stage in stages)
        job, name = PhotoPass(stages, pool, self.saved), f"Indexing for search by {by}"
        report = partial(self._report, name if by else "Indexing", job)
        job.run(photos, report, self.first, deque() if urgent is None else urgent)
        self._note(job)

    def _videos(self, stages: Sequence[Stage[Any]], pool: Pool) -> None:
        job = VideoPass(stages, pool, self.saved)
        job.run(self._survey(), partial(self._report, STAGE, job))
        self._note(job)

    def _report(self, name: str, job: Pass) -> None:
        self.progress(self._outlook.step(name, job), job.done, job.total)

    def _note(self, job: Pass) -> None:
        self._computed |= job.computed
        self._surveyed = None if job.computed else self._surveyed

    def _survey(self) -> Photos:
        if (photos := self._photos()) is not self._surveyed:
            self._outlook.survey(photos)
        self._surveyed = photos
        return photos

    def _photos(self) -> Photos:
        return self.folders.inventory().photos
