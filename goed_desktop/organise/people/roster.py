"""The people that the user has named or set apart, as immutable values, and the edits to them."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from goed_desktop.arrays import Ints, Lookup
from goed_desktop.base.errors import UserError
from goed_desktop.library.faces.table import FACE, pictures_of
from goed_desktop.media.metadata.fields import line
from goed_desktop.vision.faces.description import Records

ANSWER = np.dtype([*FACE.descr, ("verdict", "i1")])
LONGEST_NAME = 200
DETAILS = ("name", "aliases", "hidden", "cover")


class Verdict(IntEnum):
    """What has been said of one face and one person."""

    NO = 0
    UNSURE = 1
    GROUP = 2
    """Yes, to a group that it was in, perhaps without seeing it."""
    IMPORTED = 3
    YES = 4


def _number() -> int:
    return secrets.randbits(62)


@dataclass(frozen=True, eq=False)
class Person:
    """Without a name, it is a group that the user has corrected or hidden."""

    id: int = field(default_factory=_number)
    name: str | None = field(default=None, repr=False)  # An error's text goes to the log.
    aliases: tuple[str, ...] = field(default=(), repr=False)
    """Earlier names, by which other tools may still know this person."""
    hidden: bool = False
    cover: int | None = None
    """The key of the face that the user chose."""
    answers: Records = field(default_factory=lambda: np.zeros(0, ANSWER), repr=False)
    revision: int = field(default_factory=_number)
    """It changes with the answers."""

    @cached_property
    def yeses(self) -> Records:
        return self.answers[self.answers["verdict"] >= Verdict.GROUP]

    @cached_property
    def noes(self) -> Records:
        return np.compress(self.answers["verdict"] == Verdict.NO, self.answers)

    @cached_property
    def by_key(self) -> Lookup:
        return Lookup(self.answers["key"])

    def verdicts(self, keys: Ints) -> Ints:
        """-1 where there is none."""
        return np.append(self.answers["verdict"], -1)[self.by_key.first(keys)]

    def told(self, answers: Records, dropped: Ints | None = None) -> Self:
        """With these answers in place of any about the same faces, and without the `dropped`."""
        keys = answers["key"] if dropped is None else np.append(answers["key"], dropped)
        if not len(stale := self.by_key.find(keys)[0]) and not len(answers):
            return self
        answers = answers[np.sort(np.unique(answers["key"], return_index=True)[1])]
        kept = np.concatenate([np.delete(self.answers, stale), answers])
        return replace(self, answers=kept, revision=_number())

    def changes_since(self, before: "Person") -> tuple[Records, Records]:
        """The answers that have gone or changed, and those that are new or changed."""
        if before.revision == self.revision:
            return self.answers[:0], self.answers[:0]
        rows = before.by_key.first(self.answers["key"])
        places = np.flatnonzero(rows >= 0)
        old, new = (
            before.answers[["verdict", "date"]][rows[places]],
            self.answers[["verdict", "date"]][places],
        )
        is_same = (old["verdict"] == new["verdict"]) & np.isclose(
            old["date"], new["date"], 0, 1, True
        )
        return np.delete(before.answers, rows[places[is_same]]), np.delete(
            self.answers, places[is_same]
        )


Roster = Mapping[int, Person]


def answers_of(faces: Records, verdict: Verdict | Ints) -> Records:
    answers = np.zeros(len(faces), ANSWER)
    for name in FACE.names or ():
        answers[name] = faces[name]
    answers["verdict"] = verdict
    return answers


def tidy(name: str) -> str:
    if not (name := line(name)):
        raise UserError("The name is empty.")
    if len(name) > LONGEST_NAME:
        raise UserError(f"A name has at most {LONGEST_NAME} characters.")
    return name


def called(roster: Roster, name: str) -> Person | None:
    key = line(name).casefold()
    return next(
        (each for each in roster.values() if each.name and each.name.casefold() == key), None
    )


def answered(roster: Roster, person: Person, answers: Records) -> Roster:
    """A yes takes a face from anyone else, as a no for them.

    A person has one face in a picture: a yes that was seen replaces another there, and a yes for a
    whole group gives way to it, as it does to anything said of the face itself.
    """
    person = roster.get(person.id, person)
    is_wholesale = answers["verdict"] == Verdict.GROUP
    is_said = ~np.isin(person.verdicts(answers["key"]), (-1, Verdict.UNSURE))
    is_said |= np.isin(pictures_of(answers), pictures_of(person.yeses))
    answers = answers[~(is_wholesale & is_said)]
    yeses = answers[answers["verdict"] >= Verdict.GROUP]
    displaced = person.yeses["key"][np.isin(pictures_of(person.yeses), pictures_of(yeses))]
    after = {**roster, person.id: person.told(answers, displaced)}
    taken = Lookup(yeses["key"])
    for other in roster.values() if len(yeses) else ():
        if other is not person:
            rows = other.by_key.find(yeses["key"])[0] if len(yeses) < len(other.answers) else None
            held = other.answers[taken.first(other.answers["key"]) >= 0 if rows is None else rows]
            if len(lost := held[held["verdict"] >= Verdict.GROUP]):
                after[other.id] = other.told(answers_of(lost, Verdict.NO))
    return after


def with_details(roster: Roster, person: Person, **details: Any) -> Roster:
    return {**roster, person.id: replace(roster.get(person.id, person), **details)}


def renamed(roster: Roster, person: Person, name: str | None) -> Roster:
    """Another person's name merges the two."""
    person = roster.get(person.id, person)
    if name and (namesake := called(roster, name)) and namesake is not person:
        return merged(roster, person, namesake)
    aliases = _names(person.aliases, [person.name])
    return with_details(roster, person, name=None if name is None else tidy(name), aliases=aliases)


def merged(roster: Roster, person: Person, into: Person) -> Roster:
    """A yes for either overrules a no for the other, which only said that they were two."""
    person, into = roster.get(person.id, person), roster.get(into.id, into)
    if person.id == into.id:
        return roster
    theirs = person.answers[person.answers["verdict"] > into.verdicts(person.answers["key"])]
    is_twice = np.isin(pictures_of(theirs), pictures_of(into.yeses))
    both = into.told(theirs[~is_twice | (theirs["verdict"] < Verdict.GROUP)])
    aliases = _names(into.aliases, person.aliases, [person.name])
    both = replace(both, name=into.name or person.name, aliases=aliases)
    return {key: each for key, each in roster.items() if key != person.id} | {into.id: both}


def undone(roster: Roster, before: Roster, after: Roster) -> Roster:
    """Takes back the difference between two rosters, and keeps whatever else has been said."""
    result = dict(roster)
    for key in before.keys() | after.keys():
        if (old := before.get(key)) is (new := after.get(key)):
            continue
        old, new, now = (each or Person(key) for each in (old, new, roster.get(key)))
        gone, added = new.changes_since(old)
        details = {n: getattr(old, n) for n in DETAILS if getattr(old, n) != getattr(new, n)}
        result[key] = replace(now.told(gone, added["key"]), **details)
        if key not in before and not len(result[key].answers):
            del result[key]
    return result


def _names(*lists: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in lists for name in names if name))
