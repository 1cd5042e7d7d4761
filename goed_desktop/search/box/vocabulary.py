"""The names and dates that one library has, with how many photos have each."""

import os
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from typing import Self

import numpy as np

from goed_desktop.arrays import Ints, Mask
from goed_desktop.arrays.text_search import fold
from goed_desktop.library.faces.names import called, everyone, showing
from goed_desktop.library.facts.finder import Finder
from goed_desktop.library.facts.index import NAMES, TAGS, TermIndex
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos
from goed_desktop.search.box.calendar import Calendar
from goed_desktop.search.box.chips import rivals, without_chips
from goed_desktop.search.query.chip import Kind
from goed_desktop.search.query.period import Period
from goed_desktop.search.query.scope import Scope

_FIRST_DAY, _LAST_DAY = date(1800, 1, 1), date(2200, 1, 1)
_MOST_COMPARED, _MOST_FOLDERS = 300, 3


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A count is what the `scope` would leave, with that chip added to it."""

    photos: Photos
    scope: Scope
    today: date

    def loaded(self) -> Self:
        _ = self.finder.file_names, self.counts, self.years, self._folders, self.unmentioned
        return self

    @property
    def finder(self) -> Finder:
        return self.photos.finder

    @property
    def index(self) -> TermIndex:
        return self.finder.index

    @cached_property
    def allowed(self) -> Mask:
        return self._allowed_without()

    @cached_property
    def unmentioned(self) -> Mask:
        return self._allowed_without(Kind.MENTIONS)

    @cached_property
    def counts(self) -> Ints:
        counts = self.finder.places.counts(self.allowed)
        for field, kind in ((Field.PLACE, Kind.PLACE), (Field.CAMERA, Kind.CAMERA)):
            if rivals(self.scope, kind):
                others = self.finder.places.counts(self._allowed_without(kind))
                counts = np.where(self.index.field == field, others, counts)
        return counts

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.today, self.is_southern(self.allowed))

    def is_southern(self, photos: Mask) -> bool:
        south, north = photos & (self.photos.latitude < 0), photos & (self.photos.latitude > 0)
        return bool(np.count_nonzero(south) > np.count_nonzero(north))

    def named(self, name: str) -> list[int]:
        """The terms of this name, the commonest first, but "C++" before "C" if that was typed."""
        terms = self.index.named(name, NAMES)
        return sorted(
            terms[self.counts[terms] > 0].tolist(),
            key=lambda term: (self.index.name(term).lower() != name.lower(), -self.counts[term]),
        )

    def spelt_like(self, typed: str) -> list[int]:
        """The terms that a slip of the finger may have turned into this, past its first letters."""
        terms = self.index.starting(fold(typed)[:2])
        terms = terms[np.argsort(-self.counts[terms], kind="stable")[:_MOST_COMPARED]]
        names = {fold(self.index.name(t)): t for t in terms[self.counts[terms] > 0][::-1].tolist()}
        return [names[name] for name in get_close_matches(fold(typed), names, cutoff=0.8)]

    def count_of(self, term: int) -> int:
        """As its chip would find: "Anna" the person and "anna" the keyword are one filter."""
        text = self.index.text[term]
        if self.index.field[term] in TAGS and (
            len(self.index.named(text, TAGS)) > 1 or called(text)
        ):
            return self.count_of_person(text)
        return int(self.counts[term])

    def count_of_person(self, name: str) -> int:
        tagged = self.finder.tagged(name) | showing(self.photos, name)
        return int(np.count_nonzero(tagged & self.allowed))

    def people(self, typed: str) -> list[str]:
        """Whoever is called so, by their face or in the metadata: "Anna" may be Anna Schmidt."""
        terms = self.index.tags_holding(typed)
        terms = terms[(self.index.field[terms] == Field.PERSON) & (self.counts[terms] > 0)]
        key = fold(typed)
        faces = [each.name for each in everyone() if f" {key} " in f" {fold(each.name)} "]
        names = {fold(name): name for name in [*map(self.index.text.__getitem__, terms), *faces]}
        if key in names:
            return [each.name for each in called(typed)] or [names[key]]
        return list(names.values())

    def is_person(self, name: str) -> bool:
        """In the metadata."""
        return bool(len(self.index.named(name, [Field.PERSON])))

    def faces_starting(self, typed: str) -> list[str]:
        return [each.name for each in everyone() if f" {fold(typed)}" in f" {fold(each.name)}"]

    def has_file_holding(self, text: str) -> bool:
        return bool(len(self.finder.file_names.holding(text)))

    def has_file_called(self, name: str) -> bool:
        """With or without the suffix."""
        files = map(os.fsdecode, self.photos.name[self.finder.file_names.holding(name)[:1000]])
        return any(fold(name) in (fold(file), fold(os.path.splitext(file)[0])) for file in files)

    def count_during(self, period: Period) -> int:
        since = min(max(period.since or _FIRST_DAY, _FIRST_DAY), _LAST_DAY)
        until = min(max(period.until or _LAST_DAY, _FIRST_DAY), _LAST_DAY)
        return int(self._a_day[(since - _FIRST_DAY).days : (until - _FIRST_DAY).days + 1].sum())

    @cached_property
    def years(self) -> list[int]:
        """The newest first."""
        days = np.datetime64(_FIRST_DAY) + np.flatnonzero(self._a_day)
        return [int(year) + 1970 for year in np.unique(days.astype("M8[Y]")).astype(int)[::-1]]

    def folders_starting(self, typed: str) -> list[tuple[str, int]]:
        """The largest few in whose names a word starts so, and how many photos each name finds."""
        folders, (own, whole) = self.finder.folders, self._folders
        found = folders.starting(typed)
        largest = found[np.argsort(-whole[found], kind="stable")[:_MOST_FOLDERS]]
        names = dict.fromkeys(folders.names[at] for at in largest if whole[at])
        return [(name, int(own[folders.under(folders.holding(name))].sum())) for name in names]

    def _allowed_without(self, *kinds: Kind) -> Mask:
        scope = without_chips(self.scope, rivals(self.scope, *kinds))
        return replace(scope, offline=True).allows(self.photos)

    @cached_property
    def _a_day(self) -> Ints:
        days = (
            self.photos.date[self._allowed_without(Kind.DATES)] / 86400
            + (date(1970, 1, 1) - _FIRST_DAY).days
        )
        return np.bincount(days.clip(0, (_LAST_DAY - _FIRST_DAY).days).astype(int))

    @cached_property
    def _folders(self) -> tuple[Ints, Ints]:
        """How many photos each holds itself, and with the folders below it."""
        allowed, (starts, stops) = self._allowed_without(Kind.FOLDER), self.finder.folders.below
        own = np.bincount(self.photos.folder[allowed], minlength=len(starts))
        before = np.r_[0, np.cumsum(own)]
        return own, own + before[stops] - before[starts]
