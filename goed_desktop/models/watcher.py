"""Says when the library's folders are due for another scan."""

import logging
import os
import threading
from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.library.walk import is_within
from goed_desktop.places import cache_folder, data_folder


class Watcher(QObject):
    scan_due = Signal()
    _noticed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scan_seconds = 0.0
        """How long the last scan took: the slower they are, the rarer."""
        self._changed = self._resting = False
        self._watched: list[tuple[str, int]] | None = None
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.scan_due)
        self._noticed.connect(self._note_change)

    def scanning(self) -> None:
        self._changed = self._resting = False
        self._timer.stop()

    def rest(self, folders: Sequence[str], *, some_offline: bool) -> None:
        """Indexing has ended: wait for the next change."""
        self._resting = True
        self._watch(folders)
        # Network shares send no events, and neither does a drive that comes back.
        is_trusted = self._threads and self._threads[-1].is_alive() and not some_offline
        if self._changed:
            self._due_in(1, scans=3)
        else:
            self._due_in(300 if is_trusted else 5, scans=30)

    def close(self) -> None:
        self._timer.stop()
        self._stop.set()
        for thread in self._threads:
            thread.join(1)

    def _note_change(self) -> None:
        if not self._changed:
            self._changed = True
            if self._resting:
                self._due_in(0, scans=0)
            else:  # A scan interrupts indexing, which must still get on while files pour in.
                self._due_in(10, scans=10)

    def _due_in(self, seconds: float, *, scans: float) -> None:
        self._timer.start(int(1000 * max(seconds, scans * self.scan_seconds)))

    def _watch(self, folders: Sequence[str]) -> None:
        present = []
        for folder in folders:
            with suppress(OSError):
                present.append((folder, os.stat(folder).st_dev))
        if present == self._watched:
            return
        self._stop.set()
        self._stop, self._watched = threading.Event(), present
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if present:
            self._changed = True  # Whatever happened during the last scan went unseen.
            paths = [folder for folder, _ in present]
            self._threads.append(
                threading.Thread(target=self._run, args=(paths, self._stop), daemon=True)
            )
            self._threads[-1].start()

    def _run(self, folders: Sequence[str], stop: threading.Event) -> None:
        import watchfiles

        own = [str(cache_folder()), str(data_folder())]
        try:
            for _ in watchfiles.watch(
                *folders,
                watch_filter=lambda _, path: not is_within(path, own),
                stop_event=stop,
                ignore_permission_denied=True,
            ):
                self._noticed.emit()
        except (OSError, RuntimeError, UnicodeError) as error:
            # Too many folders, or a name that is not text: scanning on a timer takes over.
            logging.getLogger(__name__).info("Not watching %s: %s", folders, error)
            if not stop.is_set():
                self._noticed.emit()
