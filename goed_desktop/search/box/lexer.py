"""Finds the runs of typed words that stand for chips."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import dropwhile, pairwise

from goed_desktop.arrays.text_search import fold
from goed_desktop.search.box import names, rules
from goed_desktop.search.box.rules import Span
from goed_desktop.search.box.tokens import (
    AND,
    ARTICLES,
    OR,
    QUOTES,
    Token,
    is_filler,
    is_glue,
    merged,
    tokens_in,
)
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind, joined

RULES = (
    rules.written,
    rules.file_name,
    rules.rating,
    rules.kind_of_file,
    rules.looks,
    rules.dates,
    names.name,
)
MOST_TOKENS, _LONGEST_SPAN = 48, 10
_WHEN = (Kind.DATES, Kind.YEARLY)
_JOINTS = OR | AND | {","}
_REWORDED = {
    r"^(show|find|give|get) me\b": "find",
    r"\bnot (outside( of)?|away from)\b": "in",
    r"\b(photos|pictures) (and|or|&) videos\b|\bvideos (and|or|&) (photos|pictures)\b": "photos",
    r"\b(nobody|no[ -]one)( in (it|them)| around)?\b": "no people",
    r"\bwithout (anyone|anybody)( in (it|them)| around)?\b": "without people",
}


def lex(text: str, known: Vocabulary, plain: str) -> list[Token]:
    """Whatever stands in `plain`, stays words, as does all in quotes but a whole name."""
    for said, meant in _REWORDED.items():
        text = re.sub(said, meant, text, flags=re.IGNORECASE)
    tokens = tokens_in(text)

    def free(run: list[Token]) -> bool:
        return f" {fold(merged(run).text)} " not in f" {fold(plain)} "

    before = None
    while tokens != before:  # Each chip tells of its neighbours: "Lisbon or nice".
        before = list(tokens)
        for rule in RULES:
            for start, stop in _runs(tokens):
                run = tokens[start:stop]
                is_whole = rule is rules.written or (rule is names.name and len(run) == 1)
                is_quoted = not is_whole and any(token.text[0] in QUOTES for token in run)
                is_open = not (is_quoted or any(token.chip for token in run)) and free(run)
                if is_open and (chip := rule(_span(tokens, start, stop), known)):
                    tokens[start:stop] = [merged(run, chip)]
        if tokens == before:
            _join_addresses(tokens, known)
            _read_dates_together(tokens, known)
            _add_folders(tokens, known, free)
    return tokens


def _runs(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """The longest first, while the list shrinks. None holds a bracket or a minus sign."""
    for length in range(_LONGEST_SPAN, 0, -1):
        for start in range(MOST_TOKENS):
            run = tokens[start : start + length]
            if len(run) < length:
                break
            has_minus = any(a.text == "-" and a.stop == b.start for a, b in pairwise(run))
            has_mark = any(token.text in "();!−" for token in run)
            if not (has_minus or has_mark or {run[0].text, run[-1].text} & {",", "-"}):
                yield start, start + length


def _span(tokens: list[Token], start: int, stop: int) -> Span:
    before, after, text = tokens[:start][::-1], tokens[stop:], merged(tokens[start:stop]).text
    text = (text.strip(QUOTES) or text) if stop == start + 1 else text
    lead = next((token.word for token in before if token.word not in ARTICLES), "")
    following = next((token.word for token in after if token.word != "the"), "")
    following = "" if is_glue(following) else following
    is_all = is_glue(*(token.word for token in (*before[::-1], *after)))
    beside = None if following else _listed(before) or _listed(after)
    is_capitalised, is_thing = (
        start > 0 and text[0].isupper(),
        start > 0 and before[0].word in ("a", "an"),
    )
    return Span(text, lead, following, is_all, is_capitalised, is_thing, beside)


def _listed(outwards: list[Token]) -> Kind | None:
    """The kind of the chip that lies beyond an "or", an "and" or a comma."""
    rest = list(dropwhile(lambda token: token.word in _JOINTS or is_filler(token.word), outwards))
    between = {token.word for token in outwards[: len(outwards) - len(rest)]}
    chip = rest[0].chip if rest and between & (_JOINTS - {"but"}) else None
    # In "Anna and dog" the dog is a thing to see, but in "Anna or dog" it can only be a keyword.
    is_loose = chip and chip.subject in (Kind.TAG, Kind.MENTIONS) and not between & OR
    return chip.subject if chip and not is_loose else None


def _join_addresses(tokens: list[Token], known: Vocabulary) -> None:
    """ "Paris, France" is one place, and "Paris, Lisbon" are two."""
    for start, stop in _runs(tokens):
        run = tokens[start:stop]
        chips = [token.chip for token in run if token.chip and token.chip.kind is Kind.PLACE]
        if len(chips) == 2 and len(run) - 2 == sum(token.text == "," for token in run):
            place = Chip(Kind.PLACE, ", ".join(dict.fromkeys(chip.value for chip in chips)))
            if place.allows(known.photos).any():
                tokens[start:stop] = [merged(run, place)]


def _read_dates_together(tokens: list[Token], known: Vocabulary) -> None:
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
        if b > a + 1 and all(token.word in _JOINTS for token in tokens[a + 1 : b])
    ]
    for a, b in reversed(pairs):
        year = re.search(r"(?i)(?<=\w) (\d{4}|['’]\d\d|(last|this) year)$", texts[b])
        if year and calendar.yearly(texts[a]):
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


def _add_folders(
    tokens: list[Token], known: Vocabulary, free: Callable[[list[Token]], bool]
) -> None:
    """A folder called "Lisbon 2019" adds to what those words find anyway, and hides none of it."""
    for start, stop in _runs(tokens):
        run, span = tokens[start:stop], _span(tokens, start, stop)
        chips = [token.chip for token in run if token.chip]
        if any(leaf.kind is Kind.FOLDER for chip in chips for leaf in chip.leaves):
            continue
        if not (free(run) and (folder := names.folder(span, known))):
            continue
        if chips and is_glue(*(token.word for token in run)):
            usual = joined(Kind.ALL, chips)
            is_plain = all(token.chip or is_filler(token.word) for token in run)
            if not (is_plain and known.finder.folders.is_whole_name(span.text)):
                continue
            if not (folder.allows(known.photos) & ~usual.allows(known.photos)).any():
                continue
            folder = joined(Kind.ANY, [usual, folder])
        tokens[start:stop] = [merged(run, folder)]
