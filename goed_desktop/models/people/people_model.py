"""The library's people: loaded as faces are found, and edited in steps of the history."""

import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from goed_desktop.base.progress import Progress
from goed_desktop.indexing.stages import FACES
from goed_desktop.library.faces import cache
from goed_desktop.library.faces.table import Face
from goed_desktop.library.photos import Photos
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.people.faces_switch import FacesSwitch
from goed_desktop.models.people.portraits import Portraits
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.worker import Worker
from goed_desktop.organise.people import edits
from goed_desktop.organise.people.edits import Edit
from goed_desktop.organise.people.people import Group, People
from goed_desktop.search.query.scope import Scope, Within
from goed_desktop.storage.people import Editor, load_people
from goed_desktop.storage.store import Store
from goed_desktop.vision.faces.description import Records

_LEAST_PAUSE, _PAUSE_FOR_A_SECOND = 3, 10
"""Between two loads while faces are being found, in seconds."""


class PeopleModel(QObject):
    """`now` is None while faces are off, and until the first load."""

    loaded = Signal()
    """There are other faces."""
    edited = Signal()
    renamed = Signal()
    """Searches for people would now find other photos."""
    noticed = Signal(str)

    def __init__(
        self, store: Store, history: History, library: LibraryModel, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._store, self._history, self._library = store, history, library
        self.switch, self.portraits = FacesSwitch(store, library, self), Portraits(self)
        self._editor: Editor | None = None
        """It outlasts what is shown, so that steps can be undone while faces are off."""
        self._is_shown = False
        self._loader, self._boxer = Worker(self), Worker(self)
        self._is_stale, self._next_load, self._revision = True, 0.0, cache.revision()
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._load_if_due)
        for signal in (self._loader.failed, self._boxer.failed, self.switch.erased):
            signal.connect(self.noticed)
        self.switch.changed.connect(self._follow_switch)
        self.switch.erased.connect(self._announce_names)
        library.opened.connect(self._drop)
        library.changed.connect(self._note_news)
        library.saved.connect(self._note_saved)
        library.status_changed.connect(self._load_if_due)

    @property
    def now(self) -> People | None:
        return self._editor.people if self._editor and self._is_shown else None

    @property
    def is_looking(self) -> bool:
        """Whether more faces may yet come."""
        return self._library.working or self._loader.busy or self._is_stale

    @property
    def names(self) -> list[str]:
        persons = self.now.persons if self.now else []
        return sorted((each.name for each in persons if each.name), key=str.casefold)

    def group_of(self, face: Face, person: int | None = None) -> Group | None:
        """This person while there is one, and otherwise whoever has the face now."""
        if not (people := self.now):
            return None
        if person is not None and person in people.roster:
            return people.group_of(people.roster[person])
        return people.group_of(face) if people.faces.by_key.first([face.key])[0] >= 0 else None

    def scope_of(self, group: Group) -> Scope:
        """All of their photos."""
        if group.name or not self.now:
            return Scope(people=(str(group.name),))
        hashes = np.unique(self.now.faces.records["hash"][self.now.rows_of(group)])
        return Scope(within=Within("One person", tuple(hashes.tolist())))

    def apply(self, title: str, *changes: Edit) -> None:
        self._history.record(title, self._apply(*changes))

    def merge(self, faces: Sequence[Face]) -> None:
        """Their groups become the first one's."""
        if not (people := self.now):
            return
        with self._history.as_one("Merge People"):
            self.apply("", edits.confirm(people, people.group_of(faces[0]), []))  # A person now.
            people = self.now or people
            into, *others = map(people.group_of, faces)
            self.apply("", *(edits.merge(people, group, into) for group in others))

    def name_box(self, path: Path, box: Sequence[float], name: str) -> None:
        """A face that was missed."""

        def name_it(records: Records) -> None:
            if self.now:
                self.apply("Add Face", edits.name_faces(self.now, records, name))

        if people := self.now:
            self._boxer.submit(lambda _: edits.boxed(people, path, box), name_it)

    def erase(self) -> None:
        self._history.clear()  # Its steps hold faces, and would bring them back.
        self._editor = None
        self.switch.erase(self._loader.wait_for_job)

    def _apply(self, *changes: Edit) -> Reversal:
        assert self._editor
        self._editor.apply(*changes)
        undo = partial(self._apply, self._editor.undo)
        self.edited.emit()
        self._announce_names()
        return undo

    def _follow_switch(self) -> None:
        if self.switch.is_on:
            self._load_if_due()
        else:
            self._drop()

    def _drop(self) -> None:
        self._loader.cancel()
        self._boxer.cancel()
        self.portraits.clear()
        self._is_shown, self._is_stale, self._next_load = False, True, 0
        self.loaded.emit()

    def _note_saved(self, stage: str) -> None:
        if stage == FACES.name:
            self._note_news()

    def _note_news(self) -> None:
        self._is_stale = True
        self._load_if_due()

    def _load_if_due(self) -> None:
        photos = self._library.inventory.photos
        if not self._is_stale or self._loader.busy or not self.switch.is_on:
            return
        if self._library.working and (wait := self._next_load - time.monotonic()) > 0:
            self._later.start(int(1000 * wait) + 1)
        elif len(photos) or not self._library.working:
            self._is_stale = False
            self._loader.submit(partial(_load, photos), partial(self._use, time.monotonic()))

    def _use(self, started: float, people: People) -> None:
        now = time.monotonic()
        self._next_load = now + max(_LEAST_PAUSE, _PAUSE_FOR_A_SECOND * (now - started))
        if self._editor:
            self._editor.use(people)
        else:
            self._editor = Editor(self._store, people)
        self._is_shown = True
        self.portraits.retry()
        self._load_if_due()
        self.loaded.emit()
        self._announce_names()

    def _announce_names(self) -> None:
        before, self._revision = self._revision, cache.revision()
        if before != self._revision:
            self.renamed.emit()


def _load(photos: Photos, progress: Progress) -> People:
    with closing(Store()) as store:
        return load_people(store, photos, progress)
