"""What the library has that the last typed words may be the start of."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.arrays.text_search import Texts, fold
from goed_desktop.base.text import counted
from goed_desktop.library.facts.terms import Field
from goed_desktop.search.box.calendar import HOLIDAYS, SEASONS
from goed_desktop.search.box.enter import as_typed
from goed_desktop.search.box.tokens import AND, LEADS, NOT, OR, TOKEN, is_english, is_filler
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.period import MONTHS
from goed_desktop.search.query.query import Query

MOST = 10
_MOST_OF_A_KIND = 4
_LONGEST_SPAN = 6
_FEW_FILES = 50_000
_WRITTEN = "Written in the photo"
_KINDS = {
    Field.PLACE: Kind.PLACE,
    Field.PERSON: Kind.TAG,
    Field.KEYWORD: Kind.TAG,
    Field.CAMERA: Kind.CAMERA,
}
_PARTS = [*MONTHS, *(name.capitalize() for name in [*SEASONS, *HOLIDAYS, "easter"])]
_GOES_ON = re.compile(  # What follows is not a chip of its own.
    rf"(?i)(?:^|[ (])(?:{NOT.pattern}|{'|'.join(map(re.escape, OR | AND))}"
    "|before|after|since|until|to|than)$"
)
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


def saved_searches(text: str, saved: Sequence[tuple[int, str | None, int]]) -> list[Suggestion]:
    """From each one's number, name and marks."""
    found = Texts(name or "" for _, name, _ in saved).holding(text, unfinished=True)[:3]
    return [
        Suggestion(None, str(name), "Saved search", marks, search=search)
        for search, name, marks in (saved[at] for at in found)
    ]


def suggest(text: str, known: Vocabulary) -> list[Suggestion]:
    """Those that the text spells out come first, then the largest, and last any mentions."""
    tokens = list(TOKEN.finditer(text))
    found: dict[str, Suggestion] = {}
    corrections: list[Suggestion] = []
    for at, token in list(enumerate(tokens))[-_LONGEST_SPAN:]:
        typed = text[token.start() :].strip()
        key = fold(typed)
        if not fold(token[0]) or (at and (len(key.encode()) < 2 or is_filler(typed))):
            continue
        offers = [*_names(typed, known), *_dates(typed, known), *_folders(typed, known)]
        exact = [offer for offer in offers if fold(offer.label.partition(",")[0]) == key]
        # The end of "sunset on the beach" is not the start of Beach Haven.
        lead = tokens[at - 1][0].lower() if at else ""
        is_led = lead in LEADS or (_GOES_ON.search(lead) and typed[0].isupper())
        is_prose = at and not is_led and is_english(typed)
        offers = exact if is_prose else exact + offers
        words = [*_words(typed, known)] if not at and len(key.encode()) > 2 else []
        kept = [
            each
            for each in tokens[:at]
            if not is_filler(*text[each.start() : token.start()].split())
        ]
        rest = text[: kept[-1].end()] if kept else ""
        place = partial(_placed, rest, text[: token.start()])
        for offer in offers + words:
            found.setdefault(repr(offer.chip).lower(), place(offer))
        if offers:
            break  # "new y" is not also the start of every name with a Y.
        if not (corrections or is_english(typed)) and len(key) > 2:
            corrections = [place(_name(term, known)) for term in known.spelt_like(key)]
    else:
        found = {offer.label: offer for offer in corrections} | found
    listed = sorted(found.values(), key=lambda offer: offer.kind in ("File", "Mentions", _WRITTEN))[
        :MOST
    ]
    for offer in listed[:1]:
        if offer.chip and offer.chip.kind is Kind.TAG and not offer.rest:
            more = f"More like my photos tagged {offer.label}"
            listed.insert(1, offer._replace(chip=None, label=more, rest=more))
    return listed


def alternatives(query: Query, known: Vocabulary) -> list[Suggestion]:
    """The exact filters that a search's words might have meant instead."""
    words, rest = query.words, as_typed(replace(query, text=""))
    chip = Chip(Kind.FOLDER, words)
    filed = np.count_nonzero(chip.allows(known.photos) & known.allowed)
    is_telling = filed and len(known.finder.folders.telling(words))
    offers = [Suggestion(chip, words, "Folder", int(filed))] if is_telling else []
    return [offer._replace(rest=rest) for offer in (*offers, *_written(words, known))]


def _placed(rest: str, before: str, offer: Suggestion) -> Suggestion:
    """After "without" or "or" it only finishes the word, for the grammar to read."""
    if offer.chip and _GOES_ON.search(rest):
        name = "folder " * (offer.chip.kind is Kind.FOLDER) + offer.chip.words
        return offer._replace(chip=None, rest=before + name)
    return offer._replace(rest=rest)


def _names(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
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
        yield _name(term, known)
    for name in known.faces_starting(typed)[:_MOST_OF_A_KIND]:
        if count := known.count_of_person(name):
            yield Suggestion(Chip(Kind.TAG, name), name, "Person", count)


def _name(term: int, known: Vocabulary) -> Suggestion:
    chip = Chip(_KINDS[field := Field(known.index.field[term])], known.index.text[term])
    return Suggestion(chip, chip.label, field.name.capitalize(), known.count_of(term))


def _dates(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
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


def _folders(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
    for name, count in known.folders_starting(typed):
        yield Suggestion(Chip(Kind.FOLDER, name), name, "Folder", count)


def _written(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
    if count := np.count_nonzero(known.finder.showing(typed) & known.allowed):
        yield Suggestion(Chip(Kind.WRITTEN, typed), typed, _WRITTEN, int(count))


def _words(typed: str, known: Vocabulary) -> Iterator[Suggestion]:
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
        yield from _written(typed, known)


def _largest(items: Ints, counts: Ints) -> list[int]:
    order = np.argsort(-counts, kind="stable")[:_MOST_OF_A_KIND]
    return [int(items[at]) for at in order if counts[at]]
