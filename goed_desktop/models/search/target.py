"""The files that an action is for, fixed at the moment that the user asked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from goed_desktop.actions import ActionResult, Preview, Runner, preview, trash_photos
from goed_desktop.arrays import Floats, Ints
from goed_desktop.base.errors import reason_for
from goed_desktop.base.progress import Progress
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import stamp_of
from goed_desktop.media.hashing import hash_of

Action = Callable[[Runner, list[Path]], ActionResult]


@dataclass(frozen=True, eq=False)
class Target:
    """Any file that is no longer the photo that the user saw is left alone."""

    photos: Photos
    rows: Ints
    scores: Floats | None = None

    def __str__(self) -> str:
        return self.photos.counted(self.rows)

    def paths(self) -> list[Path]:
        return [self.photos.path(row) for row in self.rows.tolist()]

    def scored_paths(self) -> Iterable[tuple[Path, float | None]]:
        scores = [None] * len(self.rows) if self.scores is None else self.scores[self.rows].tolist()
        return zip(self.paths(), scores, strict=True)

    def act(self, action: Action, runner: Runner) -> ActionResult:
        # Files that were unpacked together have one date, so for the trash that is not enough.
        same, changed = self._unchanged(runner.progress, by_bytes=action is trash_photos)
        result = action(runner, same)
        result.failed += changed
        return result

    def previewed(self, link_folders: Sequence[str], progress: Progress) -> tuple[Self, Preview]:
        """Those that may be changed, by folder and name, so that a pair lies side by side."""
        same, changed = self._unchanged(progress)
        seen = preview(same, link_folders, progress)
        allowed = set(seen.photos)
        rows = np.sort(self.rows[[path in allowed for path in self.paths()]])
        return replace(self, rows=rows), replace(seen, refused=seen.refused + changed)

    def _unchanged(
        self, progress: Progress, *, by_bytes: bool = False
    ) -> tuple[list[Path], list[tuple[Path, str]]]:
        same, changed, photos = [], [], self.photos
        for done, row in enumerate(self.rows.tolist()):
            progress("Checking", done, len(self.rows))
            path = photos.path(row)
            try:
                is_same = abs(stamp_of(path.stat())[1] / 1e9 - photos.modified[row]) < 1e-5
                if is_same and by_bytes and photos.ready[row]:
                    is_same = hash_of(path) == photos.hash[row]
            except FileNotFoundError:
                changed.append((path, "the file is not there"))
            except OSError as error:
                changed.append((path, reason_for(error)))
            else:
                if is_same:
                    same.append(path)
                else:
                    changed.append((path, "the file has changed since it was shown"))
        return same, changed
