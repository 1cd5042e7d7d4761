"""Plays one video off the GUI thread."""

from collections import deque
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.progress import Progress
from goed_desktop.models.library.thumbnails import to_qimage
from goed_desktop.models.worker import Worker

_LARGEST_SIDE = 1080


class PlayerModel(QObject):
    """Where a video is and whether it plays. Each seek or pause starts decoding afresh."""

    pictured = Signal(QImage)
    changed = Signal()
    failed = Signal(str)
    _advanced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.time = self.duration = 0.0
        self.is_playing = self.is_muted = False
        self.short_side = _LARGEST_SIDE
        self._path = Path()
        self._times: deque[float] = deque()
        self._pictures: deque[QImage] = deque()
        self._worker = Worker(self)
        self._worker.failed.connect(self._fail)
        self._advanced.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def open(self, path: Path, duration: float, time: float) -> None:
        self._path, self.duration, self.is_playing = path, duration, True
        self.seek(time)

    def toggle(self) -> None:
        if self.is_playing:
            self.stop()
        else:
            self.is_playing = True
            self.seek(0 if self.time >= self.duration else self.time)

    def toggle_sound(self) -> None:
        self.is_muted = not self.is_muted
        self.changed.emit()

    def stop(self) -> None:
        self._worker.cancel()
        self._times, self._pictures, self.is_playing = deque(), deque(), False
        self.changed.emit()

    def seek(self, time: float) -> None:
        self.time = start = min(max(0, time), self.duration)
        # Each run has its own, which keep only the newest, so that a busy window cannot lag.
        self._times, self._pictures = deque(maxlen=1), deque(maxlen=1)
        times, pictures = self._times, self._pictures
        path, is_playing = self._path, self.is_playing

        def side() -> int:
            return min(self.short_side, _LARGEST_SIDE)

        def job(progress: Progress) -> None:
            from goed_desktop.media.video.playback import play, still

            run = (
                play(path, start, side, lambda: self.is_muted)
                if is_playing
                else still(path, start, side())
            )
            try:
                with closing(run):
                    for now, image in run:
                        progress("", 0, 0)
                        times.append(now)
                        pictures.extend([to_qimage(image)] if image else [])
                        self._advanced.emit()
            except OSError as error:
                raise UserError(f"cannot be read: {reason_for(error)}") from error

        self._worker.submit(job, self._end)
        self.changed.emit()

    def _show(self) -> None:
        if self._pictures:
            self.pictured.emit(self._pictures.pop())
        if self._times:
            self.time = min(self._times.pop(), self.duration)
            self.changed.emit()

    def _end(self, _: None) -> None:
        if self.is_playing:
            self.time = self.duration
            self.stop()

    def _fail(self, problem: str) -> None:
        self.stop()
        self.failed.emit(problem)
