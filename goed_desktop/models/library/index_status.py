"""What indexing is doing, in words."""

import time
from collections import deque

from goed_desktop.base.text import megabytes

_RECENT_SECONDS = 30
_BYTES_FROM = 10_000_000  # No library has this many photos, and no model so few bytes.


class IndexStatus:
    """The latest progress report, and the time left at the recent rate."""

    def __init__(self) -> None:
        self.stage, self.done, self.total = "", 0, 0
        self._recent: deque[tuple[float, int]] = deque()

    def update(self, stage: str, done: int, total: int) -> None:
        if stage != self.stage:
            self.restart_clock()
        self.stage, self.done, self.total = stage, done, total
        now = time.monotonic()
        self._recent.append((now, done))
        while now - self._recent[0][0] > _RECENT_SECONDS:
            self._recent.popleft()

    def restart_clock(self) -> None:
        self._recent.clear()

    @property
    def is_download(self) -> bool:
        return self.total >= _BYTES_FROM

    @property
    def seconds_left(self) -> float | None:
        if not (self.total and self._recent):
            return None
        (start, first), (end, last) = self._recent[0], self._recent[-1]
        if end - start < 2 or last <= first:
            return None
        return (self.total - last) * (end - start) / (last - first)

    def describe(self, *, paused: bool) -> str:
        amount = megabytes if self.is_download else "{:,}".format
        text = self.stage
        if self.total:
            text += f" {amount(self.done)} of {amount(self.total)}"
        elif self.done:
            text += f" · {self.done:,} files"
        if paused:
            return f"{text} · paused"
        if (left := self.seconds_left) is None:
            return text
        hours, minutes = divmod(round(left / 60), 60)
        if left < 60:
            return f"{text} · under a minute left"
        return f"{text} · {f'{hours} h ' if hours else ''}{minutes} min left"
