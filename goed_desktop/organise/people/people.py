"""Who each face of a library is: a snapshot, worked out from the faces and the roster."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask, distinct
from goed_desktop.library.faces.table import Face, Faces
from goed_desktop.organise.people.likeness import Eras, Fit, contested, fit, mean_of
from goed_desktop.organise.people.roster import Person, Roster

LEAST_PHOTOS = 3
"""A group of fewer is most likely a stranger."""
_RIVAL, _MOST_RIVALS = 0.3, 3
_SUGGESTED = -0.09


class Group(NamedTuple):
    """A person, or faces that seem to be one. It holds for the snapshot that gave it."""

    person: Person | None
    number: int
    """The person's id, or the group's place in the table of faces."""
    photos: int

    @property
    def name(self) -> str | None:
        return self.person.name if self.person else None


class Sighting(NamedTuple):
    """A face, and who it is taken for."""

    face: Face
    person: Person | None
    is_confirmed: bool


@dataclass
class _Known:
    """What is worked out for one revision of a person's answers."""

    mean: Floats
    rows: Ints
    """Of the confirmed faces."""
    plain: Fit
    rivals: tuple[int, ...] | None = None
    fit: Fit | None = None
    free: Fit | None = None
    """The part of the fit that the person's own answers leave open."""


class People:
    """After an edit, `People(faces, roster, earlier)` works out only what the edit has touched."""

    def __init__(self, faces: Faces, roster: Roster, earlier: "People | None" = None) -> None:
        self.faces, self.roster, self.persons = faces, roster, list(roster.values())
        same = earlier if earlier and earlier.faces.origin is faces.origin else None
        self._eras: Eras = same._eras if same and same.faces is faces else Eras(faces)
        known = same._known if same else {}
        self._known: dict[int, _Known] = {
            each.revision: known.get(each.revision) or self._learnt(each) for each in self.persons
        }
        self._fits = self._contested()
        self.owner = np.full(len(faces), -1)
        """For each face, a place in `persons`, or -1."""
        for place, person in enumerate(self.persons):
            self.owner[self._known[person.revision].rows] = place
        self.is_confirmed: Mask = self.owner >= 0
        self._guess()

    def groups(self, least: int = LEAST_PHOTOS, *, hidden: bool = False) -> list[Group]:
        """The people, then the groups of at least so many photos, each the largest first."""
        is_free = (self.owner < 0) & self.faces.is_counted
        sizes = np.bincount(self.faces.group[: self.faces.found], is_free[: self.faces.found])
        numbers = np.flatnonzero(sizes >= max(1, least))[: 0 if hidden else None].tolist()
        groups = [Group(None, number, int(sizes[number])) for number in numbers]
        groups += [self.group_of(each) for each in self.persons if each.hidden == hidden]
        shown = (each for each in groups if each.photos)
        return sorted(shown, key=lambda each: (not each.name, -each.photos))

    def group_of(self, who: Person | Face) -> Group:
        if isinstance(who, Face):
            if (place := self.owner[row := self.faces.by_key.first([who.key])[0]]) < 0:
                group = Group(None, int(self.faces.group[row]), 0)
                return group._replace(photos=int(self.faces.is_counted[self.rows_of(group)].sum()))
            who = self.persons[place]
        files = self.faces.file[self._rows_by_person[who.id]]
        return Group(
            self.roster[who.id], who.id, len(distinct(self.faces.photos.copy_group[files]))
        )

    def rows_of(self, group: Group) -> Ints:
        """In `faces`, by date."""
        if group.person:
            return self._rows_by_person[group.person.id]
        rows = np.sort(self.faces.by_group.find([group.number])[0])
        return rows[self.owner[rows] < 0]

    def guessed(self, person: Person) -> Ints:
        """The rows that have this person's name without having been confirmed."""
        rows = self._rows_by_person[person.id]
        return rows[~self.is_confirmed[rows]]

    def sighting(self, row: int) -> Sighting:
        person = self.persons[self.owner[row]] if self.owner[row] >= 0 else None
        return Sighting(self.faces[row], person, bool(self.is_confirmed[row]))

    def in_file(self, hash: int) -> list[Sighting]:
        """The faces of a photo, or of all the moments of a video."""
        rows = np.sort(self.faces.by_hash.find([hash])[0])
        is_shown = (rows < self.faces.found) | self.is_confirmed[rows]
        return [self.sighting(row) for row in rows[is_shown]]

    def cover(self, group: Group) -> Face:
        """The one chosen, or else a large, clear and typical face on a drive that is there."""
        faces, rows = self.faces, self.rows_of(group)
        if group.person and len(chosen := rows[faces.records["key"][rows] == group.person.cover]):
            return faces[chosen[0]]
        boxes, files = faces.records["box"][rows], faces.file[rows]
        pixels = (boxes[:, 3] - boxes[:, 1]) * faces.photos.height[files]
        merit = faces.group_sums[2][rows] + faces.weight[rows] / 2 + np.minimum(pixels / 500, 0.4)
        is_cut = (boxes % 1 == 0).any(axis=1)
        merit += self.is_confirmed[rows] - faces.photos.offline[files] / 2 - is_cut / 5
        return faces[rows[merit.argmax()]]

    def fit(self, person: Person) -> Fit:
        return self._fits[person.id][0]

    def open_to(self, person: Person) -> Fit:
        """The faces that nothing said so far confirms as anyone's, or rules out."""
        rows, margins = self._fits[person.id][1]
        return Fit(rows[is_open := ~self.is_confirmed[rows]], margins[is_open])

    def suggestions(self, person: Person) -> Ints:
        """The rows of the doubtful faces, which have no name yet, the likeliest first."""
        rows, margins = self.open_to(person)
        is_waiting = (margins > _SUGGESTED) & (self.owner[rows] < 0)
        return rows[is_waiting][np.argsort(-margins[is_waiting])]

    def _learnt(self, person: Person) -> _Known:
        rows = self.faces.by_key.first(person.yeses["key"])
        return _Known(mean_of(person), rows[rows >= 0], fit(self.faces, self._eras, person))

    def _contested(self) -> dict[int, tuple[Fit, Fit]]:
        faces, fits = self.faces, {}
        means = np.array([self._known[each.revision].mean for each in self.persons])
        for place, person in enumerate(self.persons):
            known, likeness = self._known[person.revision], means @ means[place]
            near = (each for each in np.argsort(-likeness)[: _MOST_RIVALS + 1] if each != place)
            rivals = [self.persons[each] for each in near if likeness[each] > _RIVAL]
            revisions = tuple(each.revision for each in rivals)
            if not (known.fit and known.free) or known.rivals != revisions:
                rows, margins = whole = contested(faces, self._eras, known.plain, person, rivals)
                is_free = ~np.isin(faces.picture[rows], faces.picture[known.rows], kind="table")
                answered = faces.by_key.first(person.answers["key"])
                is_free &= ~np.isin(rows, answered, kind="table") & (rows < faces.found)
                free = Fit(rows[is_free], margins[is_free])
                known = _Known(known.mean, known.rows, known.plain, revisions, whole, free)
                self._known[person.revision] = known
            assert known.fit and known.free
            fits[person.id] = known.fit, known.free
        return fits

    def _guess(self) -> None:
        """A sure face goes to the person that it fits best, who takes one face in a picture."""
        best = np.zeros(len(self.faces))
        for place, person in enumerate(self.persons):
            rows, margins = self.open_to(person)
            is_better = margins > best[rows]
            rows, margins = rows[is_better], margins[is_better]
            order = np.argsort(-margins)
            order = order[np.unique(self.faces.picture[rows[order]], return_index=True)[1]]
            self.owner[rows[order]], best[rows[order]] = place, margins[order]

    @cached_property
    def _rows_by_person(self) -> dict[int, Ints]:
        rows = np.flatnonzero(self.owner >= 0)
        rows = rows[
            np.argsort(
                self.owner[rows].astype(np.min_scalar_type(len(self.persons))), kind="stable"
            )
        ]
        ends = np.bincount(self.owner[rows], minlength=len(self.persons)).cumsum()
        return dict(zip(self.roster, np.split(rows, ends)[:-1], strict=True))
