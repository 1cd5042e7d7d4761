"""The open library: its folders, and the background work that keeps it indexed."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.base.errors import ModelUnavailable, UserError
from goed_desktop.base.paths import absolute
from goed_desktop.base.progress import Progress
from goed_desktop.indexing.forgetting import forget
from goed_desktop.indexing.runner import Runner
from goed_desktop.indexing.stage import Stage
from goed_desktop.indexing.stages import EXTRAS, TEXT
from goed_desktop.library.catalogue import repairing
from goed_desktop.library.features import FEATURES
from goed_desktop.library.photos import Inventory
from goed_desktop.library.scan import SCANNING
from goed_desktop.library.walk import KnownFiles, holds, is_within, known_files_in
from goed_desktop.models.library.index_status import IndexStatus
from goed_desktop.models.library.watcher import Watcher
from goed_desktop.models.search.snapshot import Folder, Snapshot
from goed_desktop.models.worker import Worker, step_back
from goed_desktop.search.index import Index
from goed_desktop.storage.chosen_index import chosen_index
from goed_desktop.storage.store import Store

T = TypeVar("T")
_RECENT_LIBRARIES = 8


class LibraryModel(QObject):
    """Indexing is a chain of jobs: tidy, scan, compute the features, then the extras.

    The extras have a worker of their own. It waits while any other has a job, but its threads
    keep their rank, as a starved one would hold up the rest by the interpreter's lock.
    """

    opened = Signal()
    """`index` is of other folders or features."""
    changed = Signal()
    """There are other photos, or more vectors."""
    status_changed = Signal()
    saved = Signal(str, object)
    """An extra's name, and its newest results by hash."""
    noticed = Signal(str)

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.folders: list[str] = store.preference("folders", [])
        self.index: Index | None = None
        self.status = IndexStatus()
        self.snapshot = Snapshot()
        self._in_view: str | None = None
        self._chores: list[Callable[[], object]] = []
        self._notice = ""
        self._settled = False  # Indexing has ended, and the snapshot shows all that it did.
        self._indexer, self._reader, self._watcher = Worker(self), Worker(self), Watcher(self)
        self._finisher = Worker(self)
        self._finishing: Inventory | None = None
        self._finisher.progressed.connect(self._extras_progressed)
        self._finisher.failed.connect(self._say)
        self._finisher.busy_changed.connect(self._show_if_idle)
        self._reread = QTimer(self, singleShot=True)
        self._reread.timeout.connect(self._read)
        self._watcher.scan_due.connect(self._rescan_if_possible)
        self._indexer.pauses_in = lambda stage: stage != SCANNING
        self._indexer.progressed.connect(self._progressed)
        self._indexer.failed.connect(self._failed)
        self._reader.failed.connect(self._say)

    @property
    def inventory(self) -> Inventory:
        return self.snapshot.inventory

    @property
    def tree(self) -> Sequence[Folder]:
        return self.snapshot.tree

    @property
    def complete(self) -> bool:
        return self.snapshot.complete

    @property
    def excluded(self) -> list[str]:
        return [each for each in self._store.preference("excluded", {}) if os.path.isdir(each)]

    @property
    def recent(self) -> list[list[str]]:
        return list(self._store.preference("recent", []))

    @property
    def features(self) -> str:
        return str(self._store.preference("features", "visual"))

    @property
    def has_words(self) -> bool:
        return bool(self.index and FEATURES["words"] in self.index.features)

    @property
    def indexing(self) -> bool:
        """Whether photos or vectors may yet come. The extras go on after that."""
        return self._indexer.busy

    @property
    def working(self) -> bool:
        return self._indexer.busy or self._finisher.busy

    @property
    def extras(self) -> list[Stage[Any]]:
        return [each for name, each in EXTRAS.items() if self._store.preference(name, each is TEXT)]

    @property
    def paused(self) -> bool:
        return self._indexer.paused

    def open(self, folders: Sequence[str]) -> None:
        """Make these folders the library."""
        folders = list(dict.fromkeys(map(absolute, folders)))
        for folder in folders:
            if folder not in self.folders and not os.path.isdir(folder):
                raise UserError(f"No such folder: {folder}")
        if self.folders and folders != self.folders:
            recent = [each for each in self.recent if each not in (folders, self.folders)]
            self._store.prefer("recent", [self.folders, *recent][:_RECENT_LIBRARIES])
        self._store.prefer("folders", folders)
        self.folders = folders
        self._indexer.paused = False
        self.reopen()

    def add(self, folders: Sequence[str]) -> None:
        for folder in folders:
            self._let_in(absolute(folder))
        self.open([*self.folders, *folders])

    def exclude(self, *folders: str) -> None:
        self._keep_out(folders)

    def include(self, folder: str) -> None:
        self._let_in(folder)
        self.reopen()

    def forget(self, folder: str) -> None:
        """Take a folder out of the library and the cache. Its photos and marks stay."""
        self._store.prefer("recent", [each for each in self.recent if folder not in each])
        self.folders = [each for each in self.folders if not is_within(each, [folder])]
        self._store.prefer("folders", self.folders)
        self.tidy(lambda: repairing(lambda: forget(folder)))

    def use_features(self, name: str) -> None:
        self._store.prefer("features", name)
        self.reopen()

    def use_words(self, wanted: bool) -> None:
        self._store.prefer("words", wanted)
        if wanted and self.index:
            self.index = self.index.with_words()
            self.rescan()
        else:
            self.reopen()

    def use_extra(self, name: str, wanted: bool) -> None:
        self._store.prefer(name, wanted)
        self._stop_extras()
        self.rescan()

    def tidy(self, chore: Callable[[], object]) -> None:
        """Do something to the cache while nothing is being indexed, then index again."""
        self._chores += [self._finisher.wait_for_job, chore]  # It saves even as it stops.
        self.reopen()

    def reopen(self) -> None:
        left_out = self._store.preference("excluded", {}).items()  # Their files change over time.
        fresh = {
            f: known_files_in(f) if holds(f, each) or not each else each for f, each in left_out
        }
        self._store.prefer("excluded", fresh)
        self.index = chosen_index(self._store, self.folders) if self.folders else None
        self.snapshot, self._notice = Snapshot(), ""
        self._reader.cancel()
        self._stop_extras()
        self.opened.emit()
        self._read()
        self.rescan()

    def rescan(self) -> None:
        self._watcher.scanning()
        self._settled, chores = False, list(self._chores)
        self._step(lambda _: [chore() for chore in chores], lambda _: self._scan(len(chores)))
        if not 0 <= self._reread.remainingTime() < 1000:
            self._reread.start(150)

    def look_at(self, folder: str | None) -> None:
        """Index this folder first."""
        if folder != self._in_view:
            self._in_view = folder
            if folder and self.indexing and self.status.stage.unit:
                self._compute(self.index)

    def set_paused(self, paused: bool) -> None:
        self._indexer.paused = paused
        self.status.restart_clock()
        self.status_changed.emit()

    def close(self) -> None:
        self._reread.stop()
        self._watcher.close()

    def _keep_out(self, folders: Sequence[str]) -> None:
        """A renamed one keeps its old name too: that drive may only be unplugged."""
        more = {folder: known_files_in(folder) for folder in folders}
        self._store.prefer("excluded", self._store.preference("excluded", {}) | more)
        self.reopen()

    def _let_in(self, folder: str) -> None:
        left_out = self._store.preference("excluded", {}).items()
        kept = {
            old: each for old, each in left_out if old != folder and not _was(folder, old, each)
        }
        self._store.prefer("excluded", kept)

    def _step(self, job: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        def politely(progress: Progress) -> T | ModelUnavailable:
            step_back(8)
            try:
                return job(progress)
            except ModelUnavailable as error:
                return error

        def ended(result: T | ModelUnavailable) -> None:
            if isinstance(result, ModelUnavailable):
                self._failed(str(result), without_words=self.has_words)
            else:
                then(result)

        self._indexer.submit(politely, ended)

    def _scan(self, chores_done: int) -> None:
        del self._chores[:chores_done]
        if self.index:
            is_default = self.features == "visual"
            undecided = self._store.preference("words") is None
            scan = partial(self.index.scanned, is_default=is_default, may_add_words=undecided)
            self._step(scan, self._was_scanned)

    def _was_scanned(self, index: Index) -> None:
        self._watcher.scan_seconds = index.folders.scan_seconds or 0
        if index.folders.renamed:
            self._keep_out(index.folders.renamed)
        else:
            self._compute(index)

    def _compute(self, index: Index | None) -> None:
        if index:
            self.index = index
            self._say(index.notice)
            self._step(self._job(index, Runner.run_features), self._finished)

    def _job(self, index: Index, part: Callable[[Runner], None]) -> Callable[[Progress], Inventory]:
        def must_wait() -> bool:
            return self.paused or self._finisher.has_company()

        first, extras, saved = self._in_view, self.extras, self.saved.emit
        runner = partial(index.runner, first=first, extras=extras, must_wait=must_wait, saved=saved)

        def job(progress: Progress) -> Inventory:
            repairing(lambda: part(runner(progress)))
            return index.folders.inventory()

        return job

    def _stop_extras(self) -> None:
        self._finishing = None
        self._finisher.cancel()

    def _extras_progressed(self, stage: str, done: int, total: int) -> None:
        if not self.indexing:
            self._progressed(stage, done, total)

    def _show_if_idle(self) -> None:
        if not self.working:
            self.status = IndexStatus()
        self.status_changed.emit()

    def _progressed(self, stage: str, done: int, total: int) -> None:
        self.status.update(stage, done, total)
        self.status_changed.emit()

    def _failed(self, message: str, *, without_words: bool = False) -> None:
        self._finished()
        if without_words:
            self.use_words(False)
        self._say(message)

    def _finished(self, inventory: Inventory | None = None) -> None:
        if self.index and self.extras and inventory and inventory is not self._finishing:
            self._finishing = inventory
            self._finisher.submit(self._job(self.index, Runner.run_extras), bool)
        self._show_if_idle()
        self._read()

    def _rescan_if_possible(self) -> None:
        if not self.status.is_download:
            self.rescan()

    def _read(self) -> None:
        library, last = self.index, self.snapshot
        self._reread.stop()
        if library:
            self._reader.submit(lambda _: last.renewed(library), self._was_read)

    def _was_read(self, snapshot: Snapshot) -> None:
        if self._settled and snapshot.version != self.snapshot.version:
            self.rescan()  # Another program has been at the cache, and may have deleted it.
            return
        before, self.snapshot = self.snapshot, snapshot
        if (before.version, before.complete) != (snapshot.version, snapshot.complete):
            self.changed.emit()
        if not (self.indexing or self._settled):
            self._settled = True
            self._watcher.rest(self.folders, self.inventory)
        pause = 5 if self._settled else 1 if len(self.inventory.photos) else 0.1
        self._reread.start(int(1000 * max(pause, 15 * snapshot.seconds)))

    def _say(self, message: str) -> None:
        if message and message != self._notice:
            self._notice = message
            self.noticed.emit(message)


def _was(folder: str, old: str, known_files: KnownFiles) -> bool:
    return holds(folder, known_files) and not holds(old, known_files)
