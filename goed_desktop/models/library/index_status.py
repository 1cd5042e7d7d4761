"""What indexing is doing, in words."""

import time
from collections import deque

from goed_desktop.base.text import megabytes
from goed_desktop.indexing.outlook import Step
from goed_desktop.indexing.stage import Coverage

_RECENT_SECONDS = 30
_BYTES_FROM = 10_000_000  # No library has this many photos, and no model so few bytes.


class IndexStatus:
    """The latest progress report, and the time left for the whole job at the recent rate."""

    def __init__(self) -> None:
        self.stage, self.done, self.total = Step(), 0, 0
        self._recent: deque[tuple[float, int]] = deque()
        self._slowness: float | None = None
        """How many seconds this computer has taken for one of an ordinary computer's."""

    def update(self, stage: str, done: int, total: int) -> None:
        if stage != self.stage:
            self.restart_clock()
        self.stage = stage if isinstance(stage, Step) else Step(stage)
        self.done, self.total, now = done, total, time.monotonic()
        self._recent.append((now, done))
        while now - self._recent[0][0] > _RECENT_SECONDS:
            self._recent.popleft()
        if self.stage.unit and (pace := self._pace()):
            self._slowness = pace / self.stage.unit

    def restart_clock(self) -> None:
        self._recent.clear()

    @property
    def is_download(self) -> bool:
        return self.total >= _BYTES_FROM

    @property
    def share(self) -> float:
        """How much of the whole job is done."""
        if not self.stage.whole:
            return self.done / max(1, self.total)
        return min(max(1 - self._work_left() / self.stage.whole, 0), 0.99)

    @property
    def seconds_left(self) -> float | None:
        own = 0 if self.stage.unit else (self.total - self.done) * (self._pace() or 0)
        if not self._work_left():
            return own if own > 0 else None
        return self._slowness and own + self._slowness * self._work_left()

    def lacks(self, searched_by: str | None = None) -> bool:
        """Whether some photos cannot be searched yet, in this way or in any."""
        coverage = self.stage.coverage.items()
        return any(read < photos for by, (read, photos) in coverage if searched_by in (None, by))

    def describe(self, *, paused: bool) -> str:
        amount, step = megabytes if self.is_download else "{:,}".format, self.stage
        if step.whole:
            parts = [f"Indexing {int(100 * self.share)}%"]
        elif self.total:
            parts = [f"{step} {amount(self.done)} of {amount(self.total)}"]
        else:
            parts = [step, f"{self.done:,} files" if self.done else ""]
        parts += ["paused" if paused else _time_left(self.seconds_left), self._searchable()]
        return " · ".join(filter(None, [*parts, step if step.whole and not step.unit else ""]))

    def _searchable(self) -> str:
        begun = {by: each for by, each in self.stage.coverage.items() if each.read}
        whole = " and ".join(by for by in begun if not self.lacks(by))
        parts = [f"all by {whole}"] if whole else []
        parts += [f"{n:,} of {total:,} by {by}" for by, (n, total) in begun.items() if n < total]
        return f"you can search {', '.join(parts)}" if parts else ""

    def _work_left(self) -> float:
        return self.stage.later + self.stage.unit * (self.total - self.done)

    def _pace(self) -> float | None:
        """The seconds that each thing has lately taken."""
        if not self._recent:
            return None
        (start, first), (end, last) = self._recent[0], self._recent[-1]
        return (end - start) / (last - first) if end - start >= 2 and last > first else None


def text_read(coverage: Coverage) -> str:
    return f"Text has been read in {coverage.read:,} of {coverage.photos:,} photos"


def _time_left(seconds: float | None) -> str:
    if seconds is None or seconds < 60:
        return "under a minute left" if seconds else ""
    hours, minutes = divmod(
        round(seconds / 60) if seconds < 3600 else round(seconds / 600) * 10, 60
    )
    parts = [f"{hours} h" if hours else "", f"{minutes} min" if minutes else ""]
    return f"about {' '.join(filter(None, parts))} left"
