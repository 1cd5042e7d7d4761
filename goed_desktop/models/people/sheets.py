"""What a grid of faces shows: everyone's covers, one person's faces, or a round of questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Self

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.progress import Progress
from goed_desktop.library.faces.table import Face
from goed_desktop.organise.people import edits
from goed_desktop.organise.people.edits import Edit
from goed_desktop.organise.people.people import LEAST_PHOTOS, Group, People
from goed_desktop.organise.people.questions import Question
from goed_desktop.organise.people.roster import Person, Roster, Verdict
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.display.timeline import Timeline
from goed_desktop.search.query.query import Answer

_VERDICTS = {Answer.YES: Verdict.YES, Answer.NO: Verdict.NO, Answer.UNSURE: Verdict.UNSURE}
_ANSWERS: dict[int, Answer] = {verdict: answer for answer, verdict in _VERDICTS.items()}


class Crowd(Enum):
    """Which groups are listed."""

    REGULARS = "People seen often"
    EVERYONE = "Also those seen once or twice"
    HIDDEN = "Hidden people"


@dataclass(frozen=True, eq=False)
class _Headings(Timeline):
    texts: Sequence[str] = ()

    def titles(self, heading: int) -> list[str]:
        return [self.texts[heading], self.texts[heading].partition(":")[0]]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Tiles of one snapshot. They stay as they are while they are answered, so nothing moves."""

    people: People
    rows: Ints
    """The face that leads each tile."""
    sections: Mapping[str, int] = field(default_factory=dict)
    """How many tiles are under each heading."""
    questions: Sequence[Question] = ()
    groups: Sequence[Group] = ()
    """Of which the tiles are covers."""
    waiting: Sequence[int] = ()
    """Each named group's suggestions."""
    left_out: int = 0
    laid_out: Roster | None = None
    """As it was when the tiles were laid out, if that was before this snapshot."""

    @classmethod
    def of_covers(cls, people: People, crowd: Crowd, most: int, progress: Progress) -> Self:
        """All who are named, and at `most` so many others. Use a worker."""
        least = LEAST_PHOTOS if crowd is Crowd.REGULARS else 1
        groups = people.groups(least, hidden=crowd is Crowd.HIDDEN)
        groups = groups or people.groups(1, hidden=crowd is Crowd.HIDDEN)  # A small library.
        named = [each.person for each in groups if each.person and each.name]
        shown, covers = groups[: len(named) + most], list[int]()
        for group in shown:
            progress("", len(covers), len(shown))
            covers.append(people.cover(group).key)
        return cls(
            people,
            people.faces.by_key.first(covers),
            {"Named": len(named), "Not named yet": len(shown) - len(named)} if named else {},
            groups=shown,
            waiting=[len(people.suggestions(each)) for each in named],
            left_out=len(groups) - len(shown),
        )

    @classmethod
    def of_faces(cls, people: People, group: Group) -> Self:
        """What needs a look comes first, and each part is by date."""
        rows = people.rows_of(group)
        if not (group.person and group.name):
            return cls(people, rows)
        is_confirmed = people.is_confirmed[rows]
        parts = {
            "Suggested: left out of searches until you say yes": people.suggestions(group.person),
            "Unconfirmed: the app is sure, and searches find them": rows[~is_confirmed],
            "Confirmed": rows[is_confirmed],
        }
        sizes = {title: len(part) for title, part in parts.items()}
        return cls(people, np.concatenate([*parts.values()]), sizes)

    @classmethod
    def of_questions(cls, people: People, asked: Sequence[Question]) -> Self:
        leading = people.faces.by_key.first([each.shown[0].key for each in asked])
        return cls(people, leading, questions=asked)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def keys(self) -> Ints:
        return self.people.faces.records["key"][self.rows]

    @cached_property
    def tiles(self) -> Tiles:
        """The photos that the faces are in."""
        faces, sizes = self.people.faces, {title: n for title, n in self.sections.items() if n}
        files, times = faces.file[self.rows], faces.records["time"][self.rows]
        starts = np.cumsum([0, *sizes.values()])[:-1]
        headings = _Headings(starts, end=len(self) * bool(sizes), texts=list(sizes))
        moments = dict(zip(files[times >= 0].tolist(), times[times >= 0].tolist(), strict=True))
        return Tiles(faces.photos, files, timeline=headings, times=moments)

    def holds(self, people: People, group: Group) -> bool:
        """Whether its tiles, with their answers, still tell who a group is in a later snapshot."""
        was_confirmed = self.keys[self.people.is_confirmed[self.rows]]
        if ((group.person or Person()).verdicts(was_confirmed) < 0).any():
            return False
        rows = people.rows_of(group)
        rows = rows[people.is_confirmed[rows]]
        return bool(np.isin(people.faces.records["key"][rows], self.keys).all())

    def since(self, people: People) -> Self:
        """The same tiles, with only the answers after this snapshot on them."""
        rows = people.faces.by_key.first(self.keys)
        return replace(self, people=people, rows=rows, laid_out=None) if (rows >= 0).all() else self

    def updated(self, people: People, group: Group) -> Self:
        """New faces come last under their headings, and those that have gone leave.

        The other tiles keep their order and their answers.
        """
        fresh, rows = self.of_faces(people, group), people.faces.by_key.first(self.keys)
        is_new, is_left = ~np.isin(fresh.keys, self.keys), rows >= 0
        if is_left.all() and not is_new.any():
            return self
        parts = np.append(self._parts[is_left], fresh._parts[is_new])
        rows = np.append(rows[is_left], fresh.rows[is_new])[np.argsort(parts, kind="stable")]
        sizes = {title: int((parts == part).sum()) for part, title in enumerate(fresh.sections)}
        return replace(fresh, rows=rows, sections=sizes, laid_out=self._then)

    @property
    def _parts(self) -> Ints:
        """Which of the sections each tile is in."""
        ends = np.cumsum([*self.sections.values()])
        return np.searchsorted(ends, np.arange(len(self)), "right")

    @property
    def _then(self) -> Roster:
        return self.people.roster if self.laid_out is None else self.laid_out

    def face(self, tile: int) -> Face:
        return self.people.faces[self.rows[tile]]

    def shown(self, tile: int) -> Sequence[Face]:
        return self.questions[tile].shown if self.questions else [self.face(tile)]

    def faces_in(self, tile: int) -> int:
        return len(self.questions[tile].rows) if self.questions else 1

    def keys_in(self, tiles: Ints) -> Ints:
        """Of all the faces that these tiles stand for."""
        parts = [self.rows[tiles], *(self.questions[tile].rows for tile in tiles if self.questions)]
        return np.unique(self.people.faces.records["key"][np.concatenate(parts)])

    def standing_of(self, tile: int) -> str:
        """The first word of its heading."""
        timeline = self.tiles.timeline
        return timeline.titles(timeline.heading_of(tile))[-1] if timeline.end else ""

    def answer_at(self, tile: int, person: Person | None) -> Answer | None:
        """What has been said of this person since the tiles were laid out."""
        if not person:
            return None
        key, then = self.keys[tile : tile + 1], self._then.get(person.id)
        verdict = int(person.verdicts(key)[0])
        return None if then and then.verdicts(key)[0] == verdict else _ANSWERS.get(verdict)

    def answered(self, tiles: Ints, person: Person, answer: Answer | None) -> list[Edit]:
        """In place of any answer that these tiles have had. None only takes that back."""
        if self.questions:
            asked = [self.questions[tile] for tile in tiles]
        else:
            asked = [Question(tuple(map(self.face, tiles)), self.rows[tiles], 0, False)]
        keys = self.keys_in(tiles)

        def taken_back(roster: Roster) -> Roster:
            return {id: _as_then(who, self._then.get(id), keys) for id, who in roster.items()}

        if answer is None:
            return [taken_back]
        verdict = _VERDICTS[answer]
        return [taken_back, *(edits.answer(self.people, person, each, verdict) for each in asked)]


def _as_then(now: Person, then: Person | None, keys: Ints) -> Person:
    if not then or then.revision == now.revision:
        return now
    return now.told(then.answers[then.by_key.find(keys)[0]], keys)
