"""Which faces to ask "Are these Anna?" about: those where the answer would put the most right."""

from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.library.faces.table import Face
from goed_desktop.organise.people.people import People
from goed_desktop.organise.people.roster import Person, Verdict

ROUND = 12
SHOWN = 4
_SOFTNESS = 0.04
"""The odds grow by a factor of e for so much margin."""
_HOPELESS, _CERTAIN = -0.3, 0.08


class Question(NamedTuple):
    """One tile. Its answer holds for all its faces."""

    shown: tuple[Face, ...]
    """The most typical face, then a few from the rest of the range, down to the least typical."""
    rows: Ints
    """All its faces, in the snapshot that asked."""
    chance: float
    is_check: bool
    """They have the name already, and may not deserve it."""


def questions(people: People, person: Person, count: int = ROUND) -> list[Question]:
    """About whole groups, or about the part of one that is on the same side of the line."""
    faces, person = people.faces, people.roster[person.id]
    place = people.persons.index(person)
    (rows, margins), (every, fits) = people.open_to(person), people.fit(person)
    # A face that was named with its group is asked about if it has since come into doubt.
    is_doubted = (people.owner[every] == place) & people.is_confirmed[every] & (fits < _CERTAIN)
    every, fits = every[is_doubted], fits[is_doubted]
    is_unseen = person.verdicts(faces.records["key"][every]) == Verdict.GROUP
    rows, margins = np.append(rows, every[is_unseen]), np.append(margins, fits[is_unseen])
    is_worth = margins > _HOPELESS
    rows, margins = rows[is_worth], margins[is_worth]

    has_name, is_confirmed = people.owner[rows] == place, people.is_confirmed[rows]
    chances = 1 / (1 + np.exp(-margins / _SOFTNESS - is_confirmed))
    errors = np.where(has_name, 1 - chances, chances)
    errors[~has_name & (people.owner[rows] >= 0)] /= 4  # Another person fits them better.
    # Doubted faces are strays, which need not be one person, unless they are many.
    apart = np.where(is_confirmed, -1 - rows, 3 * faces.group[rows] + has_name + (margins > _CERTAIN))
    _, tile, sizes = np.unique(apart, return_inverse=True, return_counts=True)
    worth = np.bincount(tile, errors) / sizes**0.5
    asked = []
    for each in np.argsort(-worth, kind="stable")[:count]:
        is_in = tile == each
        shown = _telling(people, rows[is_in], margins[is_in])
        asked.append(Question(shown, rows[is_in], float(chances[is_in].mean()), has_name[is_in][0]))
    return sorted(asked, key=lambda each: -each.chance)


def _telling(people: People, rows: Ints, margins: Floats) -> tuple[Face, ...]:
    vectors = people.faces.vectors[rows]
    order = np.argsort(-(vectors @ vectors.sum(axis=0)))
    picks = np.linspace(0, len(rows) - 1, min(SHOWN, len(rows))).round().astype(int)
    return tuple(people.faces[row] for row in rows[order[picks]])
