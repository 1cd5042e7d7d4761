"""What the user can say about faces. Each gives an edit, to apply to the roster as stored now."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from goed_desktop.base.errors import UserError
from goed_desktop.library.faces.portraits import picture_of
from goed_desktop.library.faces.table import Face, dates_of, placed
from goed_desktop.organise.people.people import Group, People
from goed_desktop.organise.people.questions import Question
from goed_desktop.organise.people.roster import (
    Person,
    Roster,
    Verdict,
    answered,
    answers_of,
    called,
    merged,
    renamed,
    tidy,
    with_details,
)
from goed_desktop.vision.faces.description import Records, face_within

Edit = Callable[[Roster], Roster]


def name(people: People, group: Group, name: str | None) -> Edit:
    """Name or rename. Someone else's name merges the two, and None takes the name away."""
    name = None if name is None else tidy(name)
    return _with(people, group, lambda roster, person: renamed(roster, person, name))


def name_faces(people: People, faces: Iterable[Face] | Records, name: str) -> Edit:
    """Just these faces, or what `boxed` gave."""
    records = faces if isinstance(faces, np.ndarray) else people.faces.records_of(faces)
    answers, new = answers_of(records, Verdict.YES), Person(name=tidy(name))
    return lambda roster: answered(roster, called(roster, name) or new, answers)


def answer(people: People, person: Person, question: Question, verdict: Verdict) -> Edit:
    """`YES`, `NO`, or `UNSURE`, which only stops the question from coming back."""
    records = people.faces.records[question.rows]
    answers = answers_of(records, verdict)
    if verdict is Verdict.YES:
        is_shown = np.isin(records["key"], [face.key for face in question.shown])
        answers["verdict"][~is_shown] = Verdict.GROUP
    elif verdict is Verdict.UNSURE:  # What had been confirmed stays so, and counts as seen.
        answers["verdict"][people.is_confirmed[question.rows]] = Verdict.YES
    return lambda roster: answered(roster, person, answers)


def confirm(people: People, group: Group, faces: Iterable[Face]) -> Edit:
    return _told(people, group, answers_of(people.faces.records_of(faces), Verdict.YES))


def take_out(people: People, group: Group, faces: Iterable[Face]) -> Edit:
    """These are someone else's, or no faces at all."""
    return _told(people, group, answers_of(people.faces.records_of(faces), Verdict.NO))


def split(people: People, group: Group, faces: Sequence[Face], name: str | None = None) -> Edit:
    """These become another person, or join the one of that name."""
    answers = answers_of(people.faces.records_of(faces), Verdict.GROUP)
    taken_out, new = take_out(people, group, faces), Person(name=name and tidy(name))
    return lambda roster: answered(
        taken_out(roster), (name and called(roster, name)) or new, answers
    )


def merge(people: People, group: Group, into: Group) -> Edit:
    """It keeps the name of `into`, if that has one."""
    return _with(
        people,
        into,
        lambda roster, kept: _with(people, group, lambda r, gone: merged(r, gone, kept))(roster),
    )


def hide(people: People, group: Group, hidden: bool = True) -> Edit:
    return _with(people, group, lambda roster, person: with_details(roster, person, hidden=hidden))


def choose_cover(people: People, group: Group, face: Face) -> Edit:
    answers = answers_of(people.faces.records_of([face]), Verdict.YES)
    return _with(
        people,
        group,
        lambda roster, who: with_details(answered(roster, who, answers), who, cover=face.key),
    )


def boxed(people: People, path: Path, box: Sequence[float], time: float | None = None) -> Records:
    """The face in a box drawn by hand, for `name_faces`. It decodes the file, so use a worker."""
    faces, photos = people.faces, people.faces.photos
    left, top, right, bottom = box
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise UserError(f"A box is left, top, right, bottom, each from 0 to 1, not {tuple(box)}")
    if (row := photos.row_of(path)) is None or not photos.ready[row]:
        raise UserError(f"{path} has not been indexed")
    face = Face(0, int(photos.hash[row]), path, (left, top, right, bottom), time)
    found, dates = face_within(picture_of(face), box), dates_of(photos, np.array([row]))
    drawn = placed(found, face.hash, np.nan if time is None else time, dates)
    return faces.records[known] if (known := faces.at(drawn))[0] >= 0 else drawn


def _told(people: People, group: Group, answers: Records) -> Edit:
    return _with(people, group, lambda roster, person: answered(roster, person, answers))


def _with(people: People, group: Group, edit: Callable[[Roster, Person], Roster]) -> Edit:
    """Whatever is said of a group makes it a person, so that regrouping cannot change it."""
    if person := group.person:
        return lambda roster: edit(roster, person)
    answers = answers_of(people.faces.records[people.rows_of(group)], Verdict.GROUP)
    answers["verdict"][answers["key"] == people.cover(group).key] = Verdict.YES
    new = Person()
    return lambda roster: edit(answered(roster, new, answers), new)
