"""Moving the pointer across a video's tile leafs through its frames."""

import time
from dataclasses import replace

from PySide6.QtCore import QPoint, QRect

from goed_desktop.library.cache.stills import Stills
from goed_desktop.search.query.sample import Sample

_DWELL = 0.35
_SLIP = 8
_BUTTONS = 40


class FrameScrubber:
    """A yes points at the frame shown, so a pointer on its way to a click must not change it.

    Scrubbing begins with a move after a short stay, and ends in the band of the buttons.
    """

    def __init__(self) -> None:
        self.video: int | None = None
        self.time: float | None = None
        self._times: list[float] = []
        self._entered, self._x = 0.0, 0

    def shown(self, sample: Sample) -> Sample:
        is_scrubbed = sample.hash == self.video and self.time is not None
        return replace(sample, time=self.time) if is_scrubbed else sample

    def leave(self) -> None:
        self.video, self.time, self._times = None, None, []

    def point(self, video: int, tile: QRect, point: QPoint) -> None:
        if video != self.video or point.y() > tile.bottom() - min(_BUTTONS, tile.height() // 2):
            self.leave()
            self.video, self._entered, self._x = video, time.monotonic(), point.x()
        elif time.monotonic() - self._entered < _DWELL:
            self._x = point.x()
        elif self._times or abs(point.x() - self._x) > _SLIP:
            self._times = self._times or Stills(video).times()
            place = len(self._times) * (point.x() - tile.left()) // tile.width()
            self.time = self._times[place] if self._times else None
