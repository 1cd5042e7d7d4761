"""The names and dates that one library has, with how many photos have each."""

import os
from bisect import bisect_left
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

import numpy as np

from goed_desktop.arrays import Ints, Mask
from goed_desktop.arrays.text_search import Texts, fold
from goed_desktop.library.facts.finder import Finder
from goed_desktop.library.facts.index import NAMES, TAGS, TermIndex
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos
from goed_desktop.search.box.calendar import Calendar
from goed_desktop.search.box.period import Period
from goed_desktop.search.query.scope import Scope

_FIRST_DAY, _LAST_DAY = date(1800, 1, 1), date(2200, 1, 1)
_MOST_COMPARED = 300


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
        return self._allowed_without(mentions=None)

    @cached_property
    def counts(self) -> Ints:
        counts = self.index.counts(self.finder.term_sets[self.allowed])
        for field, name in ((Field.PLACE, "place"), (Field.CAMERA, "camera")):
            if getattr(self.scope, name):
                others = self.finder.term_sets[self._allowed_without(**{name: None})]
                counts = np.where(self.index.field == field, self.index.counts(others), counts)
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
        if (
            self.index.field[term] in TAGS
            and len(self.index.named(self.index.text[term], TAGS)) > 1
        ):
            return int(np.count_nonzero(self.finder.tagged(self.index.text[term]) & self.allowed))
        return int(self.counts[term])

    def is_part_of_a_name(self, words: str) -> bool:
        """As "Anna" is of the person "Anna Schmidt"."""
        terms = np.setdiff1d(self.index.tags_holding(words), self.index.named(words, TAGS))
        return bool(self.counts[terms[self.index.field[terms] == Field.PERSON]].any())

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

    def folders_starting(self, typed: str) -> tuple[Ints, Ints]:
        """The folders in whose names a word starts so, and how many photos lie under each."""
        names, counts = self._folders
        found = names.holding(typed, unfinished=True)
        return found, counts[found]

    def _allowed_without(self, **cleared: Any) -> Mask:
        return replace(self.scope, offline=True, **cleared).allows(self.photos)

    @cached_property
    def _a_day(self) -> Ints:
        days = (
            self.photos.date[self._allowed_without(since=None, until=None)] / 86400
            + (date(1970, 1, 1) - _FIRST_DAY).days
        )
        return np.bincount(days.clip(0, (_LAST_DAY - _FIRST_DAY).days).astype(int))

    @cached_property
    def _folders(self) -> tuple[Texts, Ints]:
        paths, allowed = self.photos.folders, self._allowed_without(folder=None)
        own = np.bincount(self.photos.folder[allowed], minlength=len(paths))
        before = np.r_[0, np.cumsum(own)]
        starts, stops = (
            np.array([bisect_left(paths, path + end) for path in paths], int)
            for end in (os.sep, chr(ord(os.sep) + 1))
        )
        return Texts(map(os.path.basename, paths)), own + before[stops] - before[starts]
