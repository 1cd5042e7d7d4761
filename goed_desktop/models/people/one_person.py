"""The person on show: their faces, the questions about them, and what the user says."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from goed_desktop.arrays import Ints
from goed_desktop.library.faces.table import Face
from goed_desktop.models.people.people_model import PeopleModel
from goed_desktop.models.people.sheets import Sheet
from goed_desktop.models.search.history import History
from goed_desktop.models.worker import Worker
from goed_desktop.organise.people import edits
from goed_desktop.organise.people.people import Group, People
from goed_desktop.organise.people.questions import ROUND, Question, other_half, questions
from goed_desktop.organise.people.roster import called
from goed_desktop.search.query.query import Answer

_WORTH_A_LOOK, _WORTH_A_ROUND = 0.01, 0.25
"""The chance of a yes that earns a tile its place, and that the best must have for a round."""


class OnePerson(QObject):
    """A group lasts for one snapshot, so it is found again by its person or by one of its faces."""

    changed = Signal()

    def __init__(self, people: PeopleModel, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._people, self._history, self._worker = people, history, Worker(self)
        self.anchor: Face | None = None
        self.group: Group | None = None
        self.faces: Sheet | None = None
        self.round: Sheet | None = None
        self._singly: list[Question] = []
        """The faces of an opened tile that are yet to be asked about."""
        self._passed: set[int] = set()
        people.edited.connect(self._follow)
        people.loaded.connect(partial(self._follow, has_news=True))

    @property
    def is_hidden(self) -> bool:
        return bool(self.group and self.group.person and self.group.person.hidden)

    @property
    def has_doubts(self) -> bool:
        people, person = self._people.now, self.group and self.group.person
        if not (people and person):
            return False
        return bool(len(people.suggestions(person)) or len(people.guessed(person)))

    def open(self, face: Face) -> None:
        self.anchor, self.group, self.faces, self.round = face, None, None, None
        self._follow()

    def lay_out_faces(self) -> None:
        self._worker.cancel()
        self.faces = Sheet.of_faces(*self._now()) if self.group else None
        self.changed.emit()

    def namesake(self, text: str) -> str | None:
        """The other person whom this name would merge with."""
        people, group = self._now()
        other = called(people.roster, text)
        return other.name if other and not (group.person and other.id == group.person.id) else None

    def rename(self, name: str | None) -> None:
        self._people.apply("Name", edits.name(*self._now(), name))

    def hide(self, hidden: bool) -> None:
        self._people.apply("Hide" if hidden else "Unhide", edits.hide(*self._now(), hidden))

    def choose_cover(self, face: Face) -> None:
        self._people.apply("Choose Cover", edits.choose_cover(*self._now(), face))

    def split(self, faces: Sequence[Face], name: str | None) -> None:
        self._stay_without(faces)
        self._people.apply("Split", edits.split(*self._now(), faces, name))
        self.lay_out_faces()

    def find_other_half(self, seeds: Ints, then: Callable[[Ints], object]) -> None:
        """The tiles of those like the `seeds` or, with none, of the likeliest second person."""
        if sheet := self.faces:
            people, rows = sheet.people, sheet.rows
            self._worker.submit(
                lambda _: np.isin(rows, other_half(people, rows, rows[seeds])[0]),
                lambda is_in: sheet is self.faces and then(np.flatnonzero(is_in)),
            )

    def answer_faces(self, tiles: Ints, answer: Answer | None) -> None:
        if not (sheet := self.faces):
            return
        self._stay_without([sheet.face(tile) for tile in tiles])
        with self._history.as_one("Take Out" if answer is Answer.NO else "Answer"):
            if not self._now()[1].person:  # Whatever is said of a group makes it a person.
                self._people.apply("", edits.confirm(*self._now(), []))
                self.faces = sheet = sheet.since(self._now()[0])
            self._answer(sheet, tiles, answer)

    def answer_round(self, tiles: Ints, answer: Answer | None) -> None:
        if self.round and len(tiles):
            self._answer(self.round, tiles, answer)

    def start_asking(self, *, unbidden: bool) -> bool:
        """False if nothing is worth asking. The user's own wish makes more so."""
        self._singly, self._passed = [], set()
        return self._ask(_WORTH_A_ROUND / 2 if unbidden else _WORTH_A_LOOK)

    def next_round(self) -> bool:
        """What was left unanswered stays as it is, and is not asked again for now."""
        if sheet := self.round:
            self._passed.update(sheet.keys_in(np.arange(len(sheet))).tolist())
        return self._ask(_WORTH_A_ROUND)

    def ask_singly(self, tile: int) -> None:
        """For a tile that mixes people."""
        if (sheet := self.round) and sheet.faces_in(tile) > 1:
            asked = sheet.questions[tile]
            self._singly = [
                asked._replace(shown=(sheet.people.faces[row],), rows=np.array([row]))
                for row in asked.rows
            ]
            self._ask(0)

    def _ask(self, least_chance: float) -> bool:
        people, group = self._now()
        if self._singly and self.round:
            asked, self._singly = self._singly[: 2 * ROUND], self._singly[2 * ROUND :]
            self.round = Sheet.of_questions(self.round.people, asked)
        elif person := group.person:
            asked = questions(people, person, passed=self._passed)
            asked = [each for each in asked if each.is_check or each.chance > _WORTH_A_LOOK]
            waiting = people.suggestions(person)
            is_worth = any(
                each.is_check or each.chance > least_chance or np.isin(each.rows, waiting).any()
                for each in asked
            )
            self.round = Sheet.of_questions(people, asked if is_worth else [])
        self.changed.emit()
        return bool(self.round)

    def _answer(self, sheet: Sheet, tiles: Ints, answer: Answer | None) -> None:
        if person := self._now()[1].person:
            self._people.apply("Answer", *sheet.answered(tiles, person, answer))

    def _now(self) -> tuple[People, Group]:
        assert self._people.now and self.group
        return self._people.now, self.group

    def _stay_without(self, faces: Sequence[Face]) -> None:
        people, group = self._now()
        rows = people.rows_of(group)
        rows = rows[~np.isin(people.faces.records["key"][rows], [face.key for face in faces])]
        if self.anchor in faces and len(rows):
            self.anchor = people.faces[rows[people.is_confirmed[rows].argmax()]]

    def _follow(self, *, has_news: bool = False) -> None:
        """The tiles stay while they hold all of this person's faces, so that nothing moves."""
        before, people = self.group, self._people.now
        person = before.person.id if before and before.person else None
        self.group = group = self.anchor and self._people.group_of(self.anchor, person)
        if not (people and group and before):
            self.faces = self.round = None
        elif self.faces:
            if has_news:
                self.faces = self.faces.updated(people, group)
            if before.name != group.name or not self.faces.holds(people, group):
                self.faces = Sheet.of_faces(people, group)
        self.changed.emit()
