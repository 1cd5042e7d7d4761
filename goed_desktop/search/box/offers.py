"""The names, dates, folders and files of a library that start with some text."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.arrays.text_search import fold
from goed_desktop.base.text import counted
from goed_desktop.library.facts.terms import Field
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.period import MONTHS
from goed_desktop.search.query.year import HOLIDAYS, SEASONS

_MOST_OF_A_KIND = 4
_FEW_FILES = 50_000
WRITTEN = "Written in the photo"
_KINDS = {
    Field.PLACE: Kind.PLACE,
    Field.PERSON: Kind.TAG,
    Field.KEYWORD: Kind.TAG,
    Field.CAMERA: Kind.CAMERA,
}
_PARTS = [*MONTHS, *(name.capitalize() for name in [*SEASONS, *HOLIDAYS, "easter"])]
_RECENT = [f"{which} {unit}" for which in ("This", "Last") for unit in ("week", "month", "year")]


class Suggestion(NamedTuple):
    """A chip on offer, or a saved search, or else just other text for the box."""

    chip: Chip | None
    label: str
    kind: str
    number: int
    """Of photos, or of a saved search's marks."""
    rest: str = ""
    """What is left in the box."""
    search: int | None = None

    @property
    def amount(self) -> str:
        return f"{self.number:,}" if self.search is None else counted(self.number, "mark")


def name_offers(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
    index, exact = known.index, known.named(typed)
    terms = index.starting(typed)
    if len(fold(typed).encode()) > 3 or typed.isupper():  # Any three letters start some alias.
        terms = np.union1d(terms, index.aliases_starting(typed))
    exact = [term for term in exact if term in terms]
    largest = [
        term
        for of_field in (terms[index.field[terms] == each] for each in _KINDS)
        for term in _largest(of_field, known.counts[of_field])
    ]
    largest.sort(key=lambda term: -known.counts[term])
    for term in dict.fromkeys([*exact[:_MOST_OF_A_KIND], *largest[: _MOST_OF_A_KIND + 2]]):
        yield term_offer(term, known)
    for name in known.faces_starting(typed)[:_MOST_OF_A_KIND]:
        if count := known.count_of_person(name):
            yield Suggestion(Chip(Kind.TAG, name), name, "Person", count)


def term_offer(term: int, known: Vocabulary) -> Suggestion:
    chip = Chip(_KINDS[field := Field(known.index.field[term])], known.index.text[term])
    return Suggestion(chip, chip.label, field.name.capitalize(), known.count_of(term))


def date_offers(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
    key, left = fold(typed), _MOST_OF_A_KIND
    parts = [part for part in _PARTS if len(key) > 2 and fold(part)[: len(key)] == key[: len(part)]]
    dated = [f"{part} {year}".strip() for year in known.years for part in ["", *parts]]
    phrases = [p for p in ["Today", "Yesterday", *_RECENT, *dated] if fold(p).startswith(key)]
    for phrase in [typed, *phrases] if len(key) > 1 else []:
        for period in known.calendar.periods(phrase):
            if count := known.count_during(period):
                label = period.label
                if phrase is not typed and phrase != label:
                    label = f"{phrase} ({label})"
                yield Suggestion(Chip(Kind.DATES, period), label, "Date", count)
                if not (left := left - 1):
                    return


def folder_offers(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
    for name, count in known.folders_starting(typed):
        yield Suggestion(Chip(Kind.FOLDER, name), name, "Folder", count)


def written_offers(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
    if count := np.count_nonzero(known.finder.showing(typed) & known.allowed):
        yield Suggestion(Chip(Kind.WRITTEN, typed), typed, WRITTEN, int(count))


def word_offers(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
    if known.finder.file_names.count(typed) > _FEW_FILES:
        return  # Such as "IMG".
    rows = known.finder.file_names.holding(typed, unfinished=True)
    names = Counter(known.photos.name[rows[known.unmentioned[rows]]].tolist())
    for name, copies in list(names.items())[:3]:
        chip = Chip(Kind.MENTIONS, os.fsdecode(name))
        yield Suggestion(chip, chip.value, "File", copies)
    is_begun = " " in typed and len(typed.split()[-1].encode()) < 3
    if not is_begun and (
        count := np.count_nonzero(known.finder.mentioning(typed) & known.unmentioned)
    ):
        yield Suggestion(Chip(Kind.MENTIONS, typed), typed, "Mentions", int(count))
        yield from written_offers(typed, known)


def _largest(items: Ints, counts: Ints) -> list[int]:
    order = np.argsort(-counts, kind="stable")[:_MOST_OF_A_KIND]
    return [int(items[at]) for at in order if counts[at]]
