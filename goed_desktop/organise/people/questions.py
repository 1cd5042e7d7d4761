"""Which faces to ask "Are these Anna?" about: those where the answer would put the most right."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints, sums_by
from goed_desktop.library.faces.table import Face
from goed_desktop.organise.people.people import People
from goed_desktop.organise.people.roster import Person, Verdict
from goed_desktop.vision.faces.grouping import least_likeness

ROUND = 12
SHOWN = 4
_MANY = 12
_TWINS = 0.1
"""Halves that only just pass for one person may be twins, or close siblings."""
_SOFTNESS = 0.015
"""The odds of a large group grow by a factor of e for so much margin. One face's are less sure."""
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


def questions(
    people: People, person: Person, count: int = ROUND, passed: Collection[int] = ()
) -> list[Question]:
    """About whole groups, or about the part of one that is on the same side of the line.

    The faces whose keys are in `passed` are left out.
    """
    faces, person = people.faces, people.roster[person.id]
    place = people.persons.index(person)
    (rows, margins), doubted = people.open_to(person), _doubted(people, person, place)
    is_worth = margins > _HOPELESS
    rows, margins = rows[is_worth], margins[is_worth]
    kinds = 3 * faces.group[rows] + (people.owner[rows] == place) + (margins > _CERTAIN)
    is_new = ~np.isin(faces.records["key"][np.append(rows, doubted[0])], [*passed])
    rows, margins, kinds = (
        np.r_[each][is_new] for each in zip((rows, margins, kinds), doubted, strict=True)
    )

    has_name = people.owner[rows] == place
    _, tile, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    noise = np.maximum(np.bincount(tile, faces.weight[rows]), 0.5)[tile] ** -0.5
    chances = 1 / (1 + np.exp(-margins / (_SOFTNESS * (1 + 2 * noise))))
    errors = np.where(has_name, 1 - chances, chances)
    errors[~has_name & (people.owner[rows] >= 0)] /= 4  # Another person fits them better.
    worth = np.bincount(tile, errors) / sizes**0.5
    asked = []
    for each in np.argsort(-worth, kind="stable")[:count]:
        is_in = tile == each
        chance, is_check = float(chances[is_in].mean()), bool(has_name[is_in][0])
        asked.append(Question(_telling(people, rows[is_in]), rows[is_in], chance, is_check))
    return sorted(asked, key=lambda each: -each.chance)


def other_half(people: People, rows: Ints, seeds: Ints | None = None) -> tuple[Ints, float]:
    """If these faces were of two people: the one with the `seeds`, or else with fewer faces.

    It is 2-means. Also returns the margin by which the two halves pass for one person.
    """
    vectors, weights = people.faces.vectors[rows], people.faces.weight[rows]
    centred = vectors - vectors.mean(axis=0)
    is_seed = np.isin(rows, [] if seeds is None else seeds)
    axis = is_seed @ centred if is_seed.any() else np.linalg.eigh(centred.T @ centred)[1][:, -1]
    half = (centred @ axis > 0) | is_seed
    for _ in range(5):
        if half.all() or not half.any():
            return rows[is_seed], 1
        sums = sums_by(half.astype(int), vectors, weights)
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        half = (vectors @ (sums[1] - sums[0]) > 0) | is_seed
    least = least_likeness(weights[half].sum(), weights[~half].sum(), 0)
    is_wanted = is_seed.any() or half.mean() <= 0.5
    return rows[half == is_wanted], float(sums[0] @ sums[1] - least)


def _doubted(people: People, person: Person, place: int) -> tuple[Ints, Floats, Ints]:
    """Faces that were named with their group, unseen: their rows, margins and kinds.

    Strays are asked about one by one, and what looks like a second person as a whole.
    """
    rows, margins = people.fit(person)
    is_named = (people.owner[rows] == place) & people.is_confirmed[rows]
    rows, margins = rows[is_named], margins[is_named]
    is_unseen = person.verdicts(people.faces.records["key"][rows]) == Verdict.GROUP
    kinds = -2 - rows
    if is_unseen.sum() >= _MANY:
        half, margin = other_half(people, rows)
        margin -= _TWINS
        for side in (is_half := np.isin(rows, half), ~is_half):
            if margin < _CERTAIN and is_unseen[side].all() and side.sum() >= _MANY / 2:
                margins[side], kinds[side] = np.minimum(margins[side], margin), -1
                break
    is_doubted = is_unseen & (margins < _CERTAIN)
    return rows[is_doubted], margins[is_doubted], kinds[is_doubted]


def _telling(people: People, rows: Ints) -> tuple[Face, ...]:
    vectors = people.faces.vectors[rows]
    order = np.argsort(-(vectors @ vectors.sum(axis=0)))
    picks = np.linspace(0, len(rows) - 1, min(SHOWN, len(rows))).round().astype(int)
    return tuple(people.faces[row] for row in rows[order[picks]])
