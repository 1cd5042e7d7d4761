"""Which offers to list under the box, in what order, and what each leaves of the text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from goed_desktop.arrays.text_search import Texts, fold
from goed_desktop.search.box.enter import as_typed
from goed_desktop.search.box.offers import (
    WRITTEN,
    Suggestion,
    date_offers,
    folder_offers,
    name_offers,
    term_offer,
    word_offers,
    written_offers,
)
from goed_desktop.search.box.tokens import AND, LEADS, NOT, OR, TOKEN, is_english, is_filler
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.query import Query

MOST = 10
_LONGEST_SPAN = 6
_GOES_ON = re.compile(  # What follows is not a chip of its own.
    rf"(?i)(?:^|[ (])(?:{NOT.pattern}|{'|'.join(map(re.escape, OR | AND))}"
    "|before|after|since|until|to|than)$"
)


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
        offers = [
            *name_offers(typed, known),
            *date_offers(typed, known),
            *folder_offers(typed, known),
        ]
        exact = [offer for offer in offers if fold(offer.label.partition(",")[0]) == key]
        # The end of "sunset on the beach" is not the start of Beach Haven.
        lead = tokens[at - 1][0].lower() if at else ""
        is_led = lead in LEADS or (_GOES_ON.search(lead) and typed[0].isupper())
        is_prose = at and not is_led and is_english(typed)
        offers = exact if is_prose else exact + offers
        words = [*word_offers(typed, known)] if not at and len(key.encode()) > 2 else []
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
            corrections = [place(term_offer(term, known)) for term in known.spelt_like(key)]
    else:
        found = {offer.label: offer for offer in corrections} | found
    listed = sorted(found.values(), key=lambda offer: offer.kind in ("File", "Mentions", WRITTEN))[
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
    return [offer._replace(rest=rest) for offer in (*offers, *written_offers(words, known))]


def _placed(rest: str, before: str, offer: Suggestion) -> Suggestion:
    """After "without" or "or" it only finishes the word, for the grammar to read."""
    if offer.chip and _GOES_ON.search(rest):
        name = "folder " * (offer.chip.kind is Kind.FOLDER) + offer.chip.words
        return offer._replace(chip=None, rest=before + name)
    return offer._replace(rest=rest)
