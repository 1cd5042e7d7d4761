"""Splits "dogs in Lisbon 2019 without cars" into two chips, words, and words to avoid."""

import re
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays.text_search import fold
from goed_desktop.base.errors import UserError
from goed_desktop.search.box.grammar import sentence
from goed_desktop.search.box.lexer import lex
from goed_desktop.search.box.tokens import MOST_TOKENS, QUOTES, TOKEN
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind, joined
from goed_desktop.search.query.ready_made import ready_made
from goed_desktop.search.query.sample import Sample

MOST_SEEDS = 1000
_MORE_LIKE = re.compile(r"(?i)(?:more )?(?:photos )?like (?:\w+ ){0,2}tagged (?:with |as )?(.+)")
# A long number, an amount, a code or an address, of which the network can make nothing.
_LITERAL = re.compile(r"(?i)\d{4}|\d[.,]\d\d|\d[a-z]+\d|\w@\w|^\d{3}$")
_ONE_A_PHOTO = (Kind.PLACE, Kind.YEARLY, Kind.CAMERA, Kind.FORMAT, Kind.FOLDER)


class Parsed(NamedTuple):
    """What typed text asks for."""

    chips: tuple[Chip, ...]
    words: str
    avoid: str = ""
    seeds: tuple[Sample, ...] = ()
    """The photos to start from as yeses."""


def parse(
    text: str,
    known: Vocabulary,
    plain: str = "",
    *,
    has_network: bool = True,
    albums: tuple[Chip, ...] = (),
) -> Parsed:
    """Whatever stands in `plain` stays words: the user has turned it back from a chip."""
    text = " ".join(text.split())
    if seeded := _MORE_LIKE.fullmatch(text):
        rows = np.flatnonzero(known.finder.tagged(seeded[1]) & known.photos.ready)
        if not len(rows):
            raise UserError(f"No photo that has been indexed is tagged {seeded[1]}")
        spread = rows[:: -(-len(rows) // MOST_SEEDS)].tolist()
        return Parsed((), "", "", tuple(Sample.at(known.photos, row) for row in spread))
    if len(TOKEN.findall(text)) > MOST_TOKENS:
        raise UserError(f"A search can have up to {MOST_TOKENS} words")
    chips, words, avoid = sentence(lex(text, known, plain, albums))
    chips = _reconciled(chips, known)
    if (words or avoid) and _hides_the_phrase(chips, avoid, text, known):
        chips, words, avoid = [], text, ""
    words, avoid = (re.sub(f"[{QUOTES}]", "", each).strip() for each in (words, avoid))
    # Nobody should have to download a model to find their own caption.
    is_new = words and fold(words) not in fold(plain) and not ready_made(words)
    # In "Class of 2012", a year that is no chip, the network still has a word to go on.
    is_literal = _LITERAL.search(words) and not any(map(known.calendar.periods, words.split()))
    if is_new and (is_literal or not has_network) and known.finder.mentioning(words).any():
        chips, words = [*chips, Chip(Kind.MENTIONS, words)], ""
    return Parsed(tuple(chips), words, avoid)


def _hides_the_phrase(chips: list[Chip], avoid: str, phrase: str, known: Vocabulary) -> bool:
    """As the year would hide a scan with the keyword "Class of 2012"."""
    holding = known.finder.described_as(phrase)
    if avoid and holding.any() and not phrase.lower().startswith("no "):
        return True
    holding = holding | known.finder.showing(phrase)
    return bool(holding.any()) and any((holding & ~c.allows(known.photos)).any() for c in chips)


def _reconciled(chips: list[Chip], known: Vocabulary) -> list[Chip]:
    """No photo is from "Lisbon and Porto", or from "2018 and 2019", so either is meant."""
    chips = list(dict.fromkeys(chips))
    for kind in (Kind.DATES, *_ONE_A_PHOTO):
        same = [chip for chip in chips if chip.subject is kind and chip.kind is not Kind.NOT]
        if len(same) > 1 and (one := _as_one(same, known)):
            chips = [one if chip == same[0] else chip for chip in chips if chip not in same[1:]]
    return chips


def _as_one(same: list[Chip], known: Vocabulary) -> Chip | None:
    if all(chip.kind is Kind.DATES for chip in same):
        periods = [chip.value for chip in same]
        if all(one.overlap(other) for one, other in combinations(periods, 2)):
            return Chip(Kind.DATES, reduce(lambda one, other: one.overlap(other), periods))
    elif joined(Kind.ALL, same).allows(known.photos).any():
        return None
    return joined(Kind.ANY, same)
