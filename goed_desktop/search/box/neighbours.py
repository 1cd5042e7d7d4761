"""Chips that change each other's meaning: a town and its country, a month and a year."""

import re
from dataclasses import replace
from itertools import pairwise

from goed_desktop.arrays.text_search import fold
from goed_desktop.library.facts.gazetteer import Level, gazetteer
from goed_desktop.search.box.tokens import (
    JOINTS,
    Token,
    merged,
    runs,
)
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind, joined
from goed_desktop.search.query.year import FEASTS

_WHEN = (Kind.DATES, Kind.YEARLY, Kind.RECURRING)


def join_addresses(tokens: list[Token], known: Vocabulary) -> None:
    """ "Paris, France" is one place, and "Paris, Lisbon" are two."""
    for start, stop in runs(tokens):
        run = tokens[start:stop]
        chips = [token.chip for token in run if token.chip and token.chip.kind is Kind.PLACE]
        if len(chips) == 2 and len(run) - 2 == sum(token.text == "," for token in run):
            place = Chip(Kind.PLACE, ", ".join(dict.fromkeys(chip.value for chip in chips)))
            if place.allows(known.photos).any() or _is_address(*(chip.value for chip in chips)):
                tokens[start:stop] = [merged(run, place)]


def _is_address(town: str, area: str) -> bool:
    """ "Paris, Texas" is one even to someone who has only been to the other Paris."""
    areas = (Level.REGION, Level.COUNTRY)
    outer = gazetteer().named(area, areas, None)
    if outer is None or gazetteer().named(town, (Level.COUNTRY,), None) is not None:
        return False
    inner = gazetteer().named(town, (Level.TOWN,), outer)
    return inner is not None and gazetteer().names(inner)[0] == town


def read_dates_together(tokens: list[Token], known: Vocabulary) -> None:
    """Seasons are those of the place, and "June or July 2019" and "summer 2018 or 2019" share."""
    calendar = known.calendar
    places = [t.chip for t in tokens if t.chip and t.chip.kind is Kind.PLACE]
    if places and (there := joined(Kind.ANY, places).allows(known.photos)).any():
        calendar = replace(calendar, southern=known.is_southern(there))
    dated = [n for n, t in enumerate(tokens) if t.chip and t.chip.kind in _WHEN]
    texts = {at: tokens[at].text for at in dated}
    pairs = [
        (a, b)
        for a, b in pairwise(dated)
        if b > a + 1 and all(token.word in JOINTS for token in tokens[a + 1 : b])
    ]
    for a, b in reversed(pairs):
        year = re.search(r"(?i)(?<=\w) (\d{4}|['’]\d\d|(last|this) year)$", texts[b])
        if year and (calendar.yearly(texts[a]) or fold(texts[a]) in FEASTS):
            texts[a] += year[0]
    for a, b in pairs:
        part = re.sub(r" \d{4}$", "", texts[a])
        is_part = re.fullmatch(r"\d{4}", texts[b]) and part[0].isalpha() and part != texts[a]
        if is_part and any(all(period) for period in calendar.periods(f"{part} {texts[b]}")):
            texts[b] = f"{part} {texts[b]}"
    for at, text in texts.items():
        if periods := calendar.periods(text):
            tokens[at] = tokens[at]._replace(chip=Chip(Kind.DATES, periods[0]))
        elif period := calendar.yearly(text):
            tokens[at] = tokens[at]._replace(chip=Chip(Kind.YEARLY, period))
