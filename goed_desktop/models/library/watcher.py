"""Says when the library's folders are due for another scan."""

import logging
import os
import sys
import threading
from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.base.locations import cache_folder, data_folder
from goed_desktop.library.photos import Inventory
from goed_desktop.library.walk import is_within

# Linux watches each folder by itself anyway. Left to find them, the watcher would walk every
# file again, and hold up the window meanwhile.
_RECURSIVE = sys.platform != "linux"
_FOLDERS_A_SHARE, _MOST_SHARES = 300, 24


class Watcher(QObject):
    """Listens for changes to files, and falls back on a timer where there are no events."""

    scan_due = Signal()
    _noticed = Signal()
    _gave_up = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scan_seconds = 0.0
        """How long the last scan took: the slower they are, the rarer."""
        self._changed = self._resting = self._trusted = False
        self._watched = Inventory()
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.scan_due)
        self._noticed.connect(self._note_change)
        self._gave_up.connect(self._distrust)

    def scanning(self) -> None:
        self._changed = self._resting = False
        self._timer.stop()

    def rest(self, roots: Sequence[str], inventory: Inventory) -> None:
        """Indexing has ended: wait for the next change."""
        self._resting = True
        if inventory is not self._watched:
            # What happened in a new folder while it was being scanned went unseen.
            self._changed |= inventory.photos.folders != self._watched.photos.folders
            self._watched, self._trusted = inventory, not inventory.photos.offline.any()
            self._watch(roots if _RECURSIVE else inventory.photos.folders)
        if self._changed:
            self._due_in(1, scans=3)
        else:  # Network shares send no events, and neither does a drive that comes back.
            self._due_in(300 if self._trusted else 5, scans=30)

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

    def _distrust(self) -> None:
        self._trusted = False
        if self._resting and not self._changed:
            self._due_in(5, scans=10)

    def _due_in(self, seconds: float, *, scans: float) -> None:
        self._timer.start(int(1000 * max(seconds, scans * self.scan_seconds)))

    def _watch(self, folders: Sequence[str]) -> None:
        self._stop.set()
        self._stop = threading.Event()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        # Setting up a watch holds up the window, so many folders are watched in shares, in turn.
        shares = min(_MOST_SHARES, -(-len(folders) // _FOLDERS_A_SHARE))
        for share in range(shares):
            arguments = folders[share::shares], share / 10, self._stop
            self._threads.append(threading.Thread(target=self._run, args=arguments, daemon=True))
            self._threads[-1].start()

    def _run(self, folders: Sequence[str], delay: float, stop: threading.Event) -> None:
        if stop.wait(delay):
            return
        import watchfiles

        own = [str(cache_folder()), str(data_folder())]
        try:
            if present := [folder for folder in folders if os.path.isdir(folder)]:
                for _ in watchfiles.watch(
                    *present,
                    watch_filter=lambda _, path: not is_within(path, own),
                    stop_event=stop,
                    recursive=_RECURSIVE,
                    ignore_permission_denied=True,
                ):
                    self._noticed.emit()
        except (OSError, RuntimeError, UnicodeError) as error:
            # Too many folders, or a name that is not text: scanning on a timer takes over.
            logging.getLogger(__name__).info("Not watching the folders: %s", error)
        if not stop.is_set():
            self._gave_up.emit()
