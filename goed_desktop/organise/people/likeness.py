"""How well each face of a library fits one person, given that person's answers and look-alikes'.

A face is compared with the mean of the confirmed ones, and with a mean that favours those taken
near its own date, so that a child can be followed from year to year. Where there are noes or
look-alikes, kernel ridge regression learns what tells them apart, again favouring near dates.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints, sums_by
from goed_desktop.library.faces.table import Faces
from goed_desktop.organise.people.roster import Person, Verdict
from goed_desktop.vision.faces.description import Records, vectors_of
from goed_desktop.vision.faces.grouping import least_likeness

_ERA = 182.6 * 86400
_ERAS_ALIKE = 2
"""Faces so many half-years apart count half."""
_DOUBTFUL, _LEAST_CANDIDATES = -0.1, 200
_CARRIED = 0.15
"""How far below the line a face may be, and still go with its group."""
_MOST_EXAMPLES = 150
_RIDGE, _UNSEEN_RIDGE = 0.4, 1.5
_LEAD = 0.15
_MOST_DOUBT = 0.07
"""Losing takes a name away, but leaves the face worth asking about: a few noes can mislead."""


class Fit(NamedTuple):
    """The faces that may be a person's. A margin is a cosine less what it takes to be sure."""

    rows: Ints
    margins: Floats
    """Of a confirmed face, it is what the others would say of it."""


class Eras:
    """The half-years that a library's faces fall in. Those without a date form one more."""

    def __init__(self, faces: Faces) -> None:
        each = _era_of(faces.records)
        self.starts = np.flatnonzero(np.append(True, each[1:] != each[:-1])[: len(each)])
        self.numbers = each[self.starts]
        self.of_row = np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(each)))


def mean_of(person: Person) -> Floats:
    return _unit(person.yeses["weight"] @ vectors_of(person.yeses))


def fit(faces: Faces, eras: Eras, person: Person) -> Fit:
    """Going by likeness alone."""
    yeses, rows = person.yeses, faces.by_key.first(person.yeses["key"])
    if not len(faces) or not (weight := float(yeses["weight"].sum())):
        return Fit(rows[:0], np.zeros(0))
    vectors, weights = vectors_of(yeses), yeses["weight"]
    numbers, era = np.unique(_era_of(yeses), return_inverse=True)
    sums = sums_by(era, vectors, weights)
    # A year of many photos must not drown the years beside it.
    damped = sums / np.maximum(np.bincount(era, weights), 1)[:, None] ** 0.5
    whole, local = sums.sum(axis=0), _unit(_nearness(eras.numbers, numbers) @ damped)
    pairs = np.stack([np.broadcast_to(_unit(whole), local.shape), local], 2).astype(np.float32)
    parts = zip(np.split(faces.vectors, eras.starts[1:]), pairs, strict=True)
    likeness = np.maximum(*np.concatenate([part @ pair for part, pair in parts]).T)

    group_weights, lengths, own = faces.group_sums
    together = np.bincount(faces.group, faces.weight * likeness) / lengths
    together -= least_likeness(group_weights, weight, len(faces))
    alone, together = likeness - least_likeness(1, weight, len(faces)), together[faces.group]
    margins = np.minimum(together, alone + _CARRIED)
    # A face that is more like its own group, as a sibling's is, is judged only with that group.
    margins = np.where(likeness > own, np.maximum(margins, alone), margins)

    is_here = rows >= 0
    others = np.vecdot(vectors, _unit(whole - weights[:, None] * vectors))
    margins[rows[is_here]] = others[is_here] - least_likeness(1, weight, 0) if len(rows) > 1 else 1
    enough = min(len(margins), len(rows) + _LEAST_CANDIDATES)
    is_kept = margins >= min(_DOUBTFUL, np.partition(margins, -enough)[-enough])
    is_kept[rows[is_here]] = True
    return Fit(kept := np.flatnonzero(is_kept), margins[kept])


def contested(
    faces: Faces, eras: Eras, plain: Fit, person: Person, rivals: Sequence[Person]
) -> Fit:
    """No face is surer than its lead over the person's noes and the rivals' faces."""
    share = _MOST_EXAMPLES // (len(rivals) + 1)
    against = np.concatenate([_some(person.noes, share), *(_some(r.yeses, share) for r in rivals)])
    if not len(against) or not len(plain.rows):
        return plain
    examples = np.concatenate([_some(person.yeses, _MOST_EXAMPLES), against])
    sides = np.where(np.arange(len(examples)) < len(examples) - len(against), 1, -1)
    vectors, era = vectors_of(examples), _era_of(examples)
    ridge = np.where(examples["verdict"] == Verdict.GROUP, _UNSEEN_RIDGE, _RIDGE)
    inverse = np.linalg.inv(vectors @ vectors.T * _kinship(era, era) + np.diag(ridge))
    duals = inverse @ sides
    directions = (_kinship(eras.numbers, era) * duals @ vectors).astype(np.float32)
    leads = np.vecdot(faces.vectors[plain.rows], directions[eras.of_row[plain.rows]])
    # An example is judged as if it had been left out.
    rows = faces.by_key.first(examples["key"])
    places = np.searchsorted(plain.rows, rows).clip(max=len(plain.rows) - 1)
    is_here = plain.rows[places] == rows
    leads[places[is_here]] = (sides - duals / inverse.diagonal())[is_here]
    least = np.minimum(plain.margins, 0) - _MOST_DOUBT
    return Fit(plain.rows, np.clip((leads - _LEAD) / 2, least, plain.margins))


def _some(answers: Records, most: int) -> Records:
    """Spread over the years, and up to half of them from those that the user has seen."""
    if len(answers) <= most:
        return answers
    rows = np.argsort(answers["date"])
    seen = rows[answers["verdict"][rows] != Verdict.GROUP]
    picks = [each[:: -(-2 * len(each) // most)] for each in (seen, rows) if len(each)]
    return np.take(answers, np.unique(np.concatenate(picks)))


def _era_of(faces: Records) -> Floats:
    return np.where(np.isnan(faces["date"]), np.inf, np.floor(faces["date"] / _ERA))


def _nearness(eras: Floats, others: Floats) -> Floats:
    """Without a date, a face counts as a few years from any other."""
    with np.errstate(invalid="ignore"):
        apart = np.abs(eras[:, None] - others) / _ERAS_ALIKE
    return np.where(np.isfinite(apart), 1 / (1 + apart**2), 0.1)


def _kinship(eras: Floats, others: Floats) -> Floats:
    """A kernel: half for any two faces, and the rest for two that are near, or both undated."""
    with np.errstate(invalid="ignore"):
        apart = np.nan_to_num(np.abs(eras[:, None] - others), posinf=np.inf) / _ERAS_ALIKE
    kernel: Floats = 0.5 + 0.5 / (1 + apart**2)
    return kernel


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return units
