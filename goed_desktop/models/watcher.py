"""Tells when something changes under the library's folders."""

import logging
import os
import threading
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from goed_desktop.library.walk import is_within
from goed_desktop.places import cache_folder, data_folder


class Watcher(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    @property
    def working(self) -> bool:
        return bool(self._threads) and self._threads[-1].is_alive()

    def watch(self, folders: Sequence[str]) -> None:
        self._stop.set()
        self._stop = threading.Event()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if present := [folder for folder in folders if os.path.isdir(folder)]:
            thread = threading.Thread(target=self._run, args=(present, self._stop), daemon=True)
            self._threads.append(thread)
            thread.start()

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join(1)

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
                self.changed.emit()
        except (OSError, RuntimeError, UnicodeError) as error:
            # Too many folders, or a name that is not text: scanning on a timer takes over.
            logging.getLogger(__name__).info("Not watching %s: %s", folders, error)
            if not stop.is_set():
                self.changed.emit()
