"""Whether faces are looked for: turning them on, with the models, and off, with erasing."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from goed_desktop.api import erase_faces
from goed_desktop.base.errors import UserError
from goed_desktop.indexing.stages import FACES
from goed_desktop.library.faces import cache
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.worker import Worker
from goed_desktop.storage.roster import read_roster
from goed_desktop.storage.store import Store
from goed_desktop.vision.faces import networks


class FacesSwitch(QObject):
    """Nothing is downloaded or looked for until `turn_on`."""

    changed = Signal()
    erased = Signal(str)
    """With what to tell the user."""

    def __init__(self, store: Store, library: LibraryModel, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._library, self.worker = store, library, Worker(self)
        self.problem = ""
        """Why the models could not be had."""
        self.is_erasing = False
        self.worker.failed.connect(self._failed)
        self.worker.busy_changed.connect(self.changed)
        self.erased.connect(self._erased)
        if self.is_on and self.download_bytes:  # The models were removed: ask again.
            store.prefer(FACES.name, False)

    @property
    def is_on(self) -> bool:
        return FACES in self._library.extras

    @property
    def download_bytes(self) -> int:
        return networks.DOWNLOAD_BYTES * networks.needs_download()

    @property
    def has_data(self) -> bool:
        """Whether there is anything to erase."""
        return bool(cache.revision() or read_roster(self._store, {}))

    def turn_on(self, folder: Path | None = None) -> None:
        """With the models in this folder, or else from the hub."""
        self.problem = ""
        self.worker.submit(partial(networks.prepare, folder=folder), lambda _: self._set(True))

    def turn_off(self) -> None:
        self._set(False)

    def erase(self, wait: Callable[[], object]) -> None:
        """`wait` returns once nothing else can write a face."""

        def chore() -> None:
            wait()
            try:
                with closing(Store()) as store:
                    erase_faces(store)
                self.erased.emit("All faces and names have been erased.")
            except UserError as error:
                self.erased.emit(str(error))

        self.is_erasing = True
        self.worker.cancel()
        self.turn_off()
        self._library.tidy(chore)

    def _set(self, wanted: bool) -> None:
        self._library.use_extra(FACES.name, wanted)
        self.changed.emit()

    def _failed(self, message: str) -> None:
        self.problem = message.partition(f"; {networks.FOLDER_VARIABLE}")[0]
        self.changed.emit()

    def _erased(self) -> None:
        self.is_erasing = False
        self.changed.emit()
