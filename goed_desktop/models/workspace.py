"""All of one window's models, wired together."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.base.errors import UserError
from goed_desktop.library.walk import is_within
from goed_desktop.models.albums.additions import Additions
from goed_desktop.models.albums.albums_model import AlbumsModel
from goed_desktop.models.albums.favourites import Favourites
from goed_desktop.models.albums.saved_model import SavedModel
from goed_desktop.models.file_jobs import FileJobs
from goed_desktop.models.library.disk_model import DiskModel
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.models.people.people_model import PeopleModel
from goed_desktop.models.search.box_model import BoxModel
from goed_desktop.models.search.history import History
from goed_desktop.models.search.results_model import ResultsModel
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.models.viewer.picture_model import PictureModel
from goed_desktop.models.viewer.text_model import TextModel
from goed_desktop.models.worker import Worker
from goed_desktop.storage import backups
from goed_desktop.storage.store import Store


class Workspace(QObject):
    """What the views are given: the store, and a model for each job."""

    noticed = Signal(str)
    """A sentence that the user should read."""

    def __init__(self) -> None:
        super().__init__()
        self.store = store = Store()
        self.history = History(self)
        self.thumbnails = Thumbnails(self)
        self.library = LibraryModel(store, self)
        self.search = SearchModel(store, self.history, self)
        self.results = ResultsModel(self.library, self.search, self)
        self.saved = SavedModel(store, self.history, self.library, self.search, self.results, self)
        self.text = TextModel(store, self.library, self.search, self)
        self.albums = AlbumsModel(
            store, self.history, self.library, self.search, self.results, self.saved, self
        )
        self.additions = Additions(self.history, self.library, self.saved, self.albums)
        self.favourites = Favourites(self.albums, self.saved)
        self.box = BoxModel(store, self.library, self.search, self.results)
        self.pictures, self.disk = PictureModel(self), DiskModel(self.library, self)
        self.files = FileJobs(self.history, self)
        self.people = PeopleModel(store, self.history, self.library, self)
        self.people.renamed.connect(self.results.note_news)
        self.people.renamed.connect(self.albums.recount)
        self.people.noticed.connect(self.noticed)
        self.library.opened.connect(self._leave_absent_folder)
        self._backer, hourly = Worker(self), QTimer(self, interval=3600_000)
        self._backer.failed.connect(self.noticed)
        hourly.timeout.connect(self.back_up_daily)
        hourly.start()
        self.files.moved.connect(self.results.expect_change)
        self.files.moved.connect(self.library.rescan)
        self.files.tagged.connect(self.library.rescan)  # A network share would send no event.
        self.saved.changed.connect(self.results.leave_unnamed_gallery)
        for signal in (self.library.noticed, self.saved.noticed, self.files.noticed):
            signal.connect(self.noticed)
        self.search.failed.connect(self.noticed)
        self.additions.worker.failed.connect(self.noticed)
        self.box.failed.connect(self.noticed)
        self.text.failed.connect(self.noticed)
        self.text.found_more.connect(self.results.note_news)
        self.results.failed.connect(self.noticed)

    def open(self, folders: Sequence[str]) -> None:
        """Open these folders, or with none the last ones. The same folders keep their search."""
        before = self.library.folders
        self.library.open(folders or before)
        if before and self.library.folders != before:
            self.search.clear()

    def open_album(self, search: int) -> None:
        """A saved search opens as a gallery, even if it is being improved."""
        self.search.open(search)
        if self.search.name and not self.results.is_gallery:
            self.results.show_gallery()

    def back_up_daily(self) -> None:
        self._backer.submit(lambda _: backups.back_up_daily(), bool)

    def restore(self, backup: Path | None) -> None:
        self.store.close()
        try:
            backups.restore(backup)
        finally:
            self.store.reconnect()
        self.history.clear()
        self.search.reload()
        self.library.open(self.library.folders)

    def close(self, seconds: float = 1.5) -> bool:
        """Stop all work. False if a thread is still inside a long library call."""
        workers = self.findChildren(Worker)
        for worker in workers:
            worker.close()
        self.thumbnails.close()
        self.library.close()
        self.files.worker.wait()  # Never leave a photo half moved.
        with suppress(UserError):  # There is no one left to tell.
            backups.back_up_daily()
        deadline = time.monotonic() + seconds
        ended = [worker.wait(max(0, deadline - time.monotonic())) for worker in workers]
        return all(ended) and self.thumbnails.wait(max(0, deadline - time.monotonic()))

    def _leave_absent_folder(self) -> None:
        folder, library = self.search.query.scope.folder, self.library.index
        if not (folder and library) or self.search.name:
            return
        if not is_within(folder, library.folders.roots) or is_within(
            folder, library.folders.excluded
        ):
            self.search.narrow(folder=None)
