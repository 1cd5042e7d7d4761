"""Splits "dogs in Lisbon summer 2019" into a place, a date, and "dogs" for the network."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays.text_search import UNSPACED, fold
from goed_desktop.base.errors import UserError
from goed_desktop.search.box.chips import Chip, Kind, with_chips
from goed_desktop.search.box.rules import LEADS, PARTICLES, RULES, Span, is_filler
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.ready_made import ready_made
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.query.scope import Scope

TOKEN = re.compile(rf"\d+[年月日년월일]|[{UNSPACED}]|[^\s,、。{UNSPACED}]+")
MOST_SEEDS = 1000
_MOST_TOKENS, _LONGEST_SPAN = 30, 9
_MORE_LIKE = re.compile(r"(?i)(?:more )?(?:photos )?like (?:\w+ ){0,2}tagged (?:with |as )?(.+)")
# A long number, an amount, a code or an address, of which the network can make nothing.
_LITERAL = re.compile(r"(?i)\d{4}|\d[.,]\d\d|\d[a-z]+\d|\w@\w|^\d{3}$")
_NEGATIONS = {"not", "without", "except", "excluding"}


class Parsed(NamedTuple):
    """What typed text asks for."""

    chips: tuple[Chip, ...]
    words: str
    seeds: tuple[Sample, ...] = ()
    """The photos to start from as yeses."""


def parse(text: str, known: Vocabulary, plain: str = "", *, has_network: bool = True) -> Parsed:
    """Whatever stands in `plain` stays words: the user has turned it back from a chip."""
    if seeded := _MORE_LIKE.fullmatch(text.strip()):
        rows = np.flatnonzero(known.finder.tagged(seeded[1]) & known.photos.ready)
        if not len(rows):
            raise UserError(f"No photo that has been indexed is tagged {seeded[1]}")
        spread = rows[:: -(-len(rows) // MOST_SEEDS)].tolist()
        return Parsed((), "", tuple(Sample.at(known.photos, row) for row in spread))
    chips, words, _ = _split(text, known, plain)
    # Nobody should have to download a model to find their own caption.
    is_new = words and fold(words) not in fold(plain) and not ready_made(words)
    # In "Class of 2012", a year that is no chip, the network still has a word to go on.
    is_literal = _LITERAL.search(words) and not any(map(known.calendar.periods, words.split()))
    if is_new and (is_literal or not has_network) and known.finder.mentioning(words).any():
        chips, words = (*chips, Chip(Kind.MENTIONS, words)), ""
    mentions = " ".join(chip.value for chip in chips if chip.kind is Kind.MENTIONS)
    others = tuple(chip for chip in chips if chip.kind is not Kind.MENTIONS)
    return Parsed(others + (Chip(Kind.MENTIONS, mentions),) * bool(mentions), words)


def _split(text: str, known: Vocabulary, plain: str) -> Parsed:
    tokens = list(TOKEN.finditer(text))
    free, found = [True] * len(tokens), []
    for rule in RULES:
        for length in range(_LONGEST_SPAN, 0, -1):
            for start in range(min(len(tokens), _MOST_TOKENS) - length + 1):
                stop = start + length
                words = text[tokens[start].start() : tokens[stop - 1].end()]
                if not all(free[start:stop]) or f" {fold(words)} " in f" {fold(plain)} ":
                    continue
                lead = tokens[start - 1][0].lower() if start else ""
                rest = (t[0] for i, t in enumerate(tokens) if free[i] and not start <= i < stop)
                span = Span(words, lead, is_filler(*rest), start > 0 and words[0].isupper())
                if chip := rule(span, known):
                    found.append((start, chip, words))
                    free[start:stop] = [False] * length
    as_typed = Parsed((), " ".join(text.split()))
    if not found:
        return as_typed
    first = free.index(False)
    if is_filler(*(token[0] for token in tokens[:first])):
        free[:first] = [False] * first  # "My photos of Anna".
    for at in reversed(range(len(tokens))):
        word = tokens[at][0].lower()
        leads_in = word in LEADS | {"the"} and free[at + 1 : at + 2] == [False]
        if leads_in or (word in PARTICLES and not all(free[max(at - 1, 0) : at + 2])):
            free[at] = False
    for token, is_free in reversed(list(zip(tokens, free, strict=True))):
        text = text if is_free else f"{text[: token.start()]} {text[token.end() :]}"
    words = " ".join(word for word in text.split() if word != ",").strip(",")
    words = "" if is_filler(*words.split()) else words
    found.sort(key=lambda each: each[0])
    chips = _joined([(chip, typed) for _, chip, typed in found], known)
    if words and _hides_the_phrase(chips, as_typed.words, known):
        return as_typed
    for number, (start, chip, typed) in enumerate(found):
        before = [token[0].lower() for token in tokens[:start]]
        if next((word for word in reversed(before) if not is_filler(word)), "") in _NEGATIONS:
            raise UserError(f"A search can ask for “{typed}”, but cannot leave it out")
        if number and before[-1] == "or" and chip.kind in (Kind.TAG, Kind.MENTIONS):
            other = found[number - 1][2]
            raise UserError(f"Search for “{other}” and “{typed}” one at a time, or for both")
    return Parsed(chips, words)


def _hides_the_phrase(chips: tuple[Chip, ...], phrase: str, known: Vocabulary) -> bool:
    """As the year would hide a scan with the keyword "Class of 2012"."""
    holding = known.finder.described_as(phrase) | known.finder.showing(phrase)
    scope = with_chips(Scope(offline=True), chips)
    return bool(holding.any() and (holding & ~scope.allows(known.photos)).any())


def _joined(found: list[tuple[Chip, str]], known: Vocabulary) -> tuple[Chip, ...]:
    """One place and one period, whose seasons are those of that place."""
    chips = [chip for chip, _ in found if chip.kind not in (Kind.PLACE, Kind.DATES)]
    calendar = known.calendar
    if names := [str(chip.value) for chip, _ in found if chip.kind is Kind.PLACE]:
        place = ", ".join(dict.fromkeys(names))
        if not (there := known.finder.in_place(place)).any():
            there = known.finder.in_place(place := " or ".join(dict.fromkeys(names)))
        chips.append(Chip(Kind.PLACE, place))
        calendar = replace(calendar, southern=known.is_southern(there))
    if periods := [calendar.periods(typed)[0] for chip, typed in found if chip.kind is Kind.DATES]:
        since = max((period.since for period in periods if period.since), default=None)
        until = min((period.until for period in periods if period.until), default=None)
        if since and until and since > until:  # "2018 2019" spans both.
            since = min(period.since or since for period in periods)
            until = max(period.until or until for period in periods)
        chips.append(Chip(Kind.DATES, periods[0]._replace(since=since, until=until)))
    return tuple(dict.fromkeys(chips))
