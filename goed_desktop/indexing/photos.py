"""Takes each picture that needs it through some stages, from file to cache."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.indexing.pool import Pool, Task
from goed_desktop.indexing.records import Failure, Reading, record_readings
from goed_desktop.indexing.stage import Picture, Stage
from goed_desktop.library.cache.previews import PreviewCache
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder, stamp_of
from goed_desktop.media.hashing import hash_of

Saved = Callable[[str, Mapping[int, Any]], object]
"""Is told a stage's name, and the results that have just been saved."""


class Pass:
    """Some stages at work together, and the results that they have yet to save."""

    def __init__(self, stages: Sequence[Stage[Any]], pool: Pool, saved: Saved | None) -> None:
        self.stages, self.pool, self._saved = stages, pool, saved
        self.done = self.total = 0
        self.reached = Counter[str]()
        """How many more files each stage now covers."""
        self.computed: set[int] = set()
        """The hashes of the files that needed work."""
        self.megapixels = 0.0
        """The mean of the new photos that it has read."""
        self._known = {stage: stage.done() for stage in stages}
        self._functions: dict[Stage[Any], Callable[[Picture], Any]] = {}
        self._unsaved: dict[int, dict[str, Any]] = {}

    def _start(self, hashes: Ints) -> None:
        self._functions = {stage: stage.start(hashes, self.pool.give_way) for stage in self.stages}

    def _compute(self, picture: Picture, *, is_video: bool) -> dict[str, Any]:
        """Nothing comes of a file that is away or has changed: the next scan says how."""
        due = [
            stage
            for stage, known in self._known.items()
            if known.first([picture.hash])[0] < 0 and (stage.on_videos or not is_video)
        ]
        original = picture.path if any(stage.side for stage in due) else None
        with suppress(OSError, UnreadablePhoto):
            if not (original and is_placeholder(original.stat())):
                for stage in due:
                    self.pool.give_way()
                    picture.results[stage.name] = self._functions[stage](picture)
                if not original or hash_of(original) == picture.hash:
                    return picture.results
        return {}

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        for stage in self.stages:
            name = stage.name
            if results := {hash: each[name] for hash, each in unsaved.items() if name in each}:
                stage.save(results)
                if self._saved:
                    self._saved(name, results)


class PhotoPass(Pass):
    """Files, of which it also reads the new ones into the catalogue. A video gives one frame."""

    def run(
        self, photos: Photos, report: Callable[[], object], first: str | None, urgent: deque[int]
    ) -> None:
        """The folder `first` leads, then the newest, and videos come last.

        The hashes that any thread puts in `urgent` go ahead of them all.
        """
        self._photos, self._previews, self._new = photos, PreviewCache(), 0
        self._readings: list[tuple[Path, Reading | Failure]] = []
        pending = [~photos.ready & ~photos.offline, *(each.pending(photos) for each in self.stages)]
        rows = np.flatnonzero(np.any(pending, axis=0))
        self.total = int((~photos.offline).sum())
        self.done = self.total - len(rows)
        if not len(rows):
            return
        # Of files that are known to have the same bytes, one stands for all.
        keys = np.where(photos.ready[rows], photos.hash[rows], photos.file[rows])
        _, unique, files = np.unique(keys, return_index=True, return_counts=True)
        rows, self._files = rows[unique], np.zeros(len(photos), np.int32)
        self._files[rows] = files
        hashes = photos.hash[rows]
        later = ~photos.within(first)[rows] if first else np.zeros(len(rows), bool)
        priorities = (-stage.priority(hashes) for stage in self.stages)
        order = np.lexsort((rows, -photos.modified[rows], *priorities, later, photos.video[rows]))
        self._start(hashes)
        tasks: Iterator[Task] = (
            (partial(self._work, row), partial(self._note, row))
            for row in self._in_order(rows[order], urgent)
        )
        self.pool.run(partial(next, tasks, None), report, self._save)

    def _in_order(self, rows: Ints, urgent: deque[int]) -> Iterator[int]:
        is_left = self._files > 0
        for next_row in rows:
            while is_left[next_row]:
                hurried = self._photos.by_hash.find([urgent.popleft()])[0] if urgent else [next_row]
                for row in hurried:
                    if is_left[row]:
                        is_left[row] = False
                        yield row

    def _work(self, row: int) -> tuple[Reading | Failure | None, int, dict[str, Any]]:
        photos, path, reading = self._photos, self._photos.path(row), None
        preview = self._previews.get(int(photos.hash[row])) if photos.ready[row] else None
        if preview is None:
            try:
                if is_placeholder(status := path.stat()):
                    return None, 0, {}
                preview = self._previews.of_file(path)
            except FileNotFoundError:  # The next scan tells a deletion from a drive that has gone.
                return None, 0, {}
            except (UnreadablePhoto, OSError) as error:
                return Failure.of(error), 0, {}
            if photos.ready[row] and preview.hash != photos.hash[row]:  # Edited since the scan.
                return None, 0, {}
            reading = Reading(stamp_of(status), preview)
        picture = Picture(preview.hash, preview.jpeg, path, preview.info)
        return reading, preview.hash, self._compute(picture, is_video=photos.video[row])

    def _note(self, row: int, work: tuple[Reading | Failure | None, int, dict[str, Any]]) -> None:
        (reading, hash, results), files = work, int(self._files[row])
        self.done += files
        if reading:
            self._readings.append((self._photos.path(row), reading))
        if results:
            self._unsaved[hash] = results
            self.computed.add(hash)
        if isinstance(reading, Reading) and not self._photos.ready[row]:
            info, self._new = reading.preview.info, self._new + 1
            self.megapixels += (info.width * info.height / 1e6 - self.megapixels) / self._new
            self.reached.update(stage.name for stage in self.stages)
        else:
            self.reached.update(dict.fromkeys(results, files))

    def _save(self) -> None:
        super()._save()
        readings, self._readings = self._readings, []
        if readings:
            record_readings(readings)
