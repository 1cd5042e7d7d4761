"""Finds the runs of typed words that stand for chips."""

import re
from collections.abc import Callable, Iterable
from itertools import dropwhile

from goed_desktop.arrays.text_search import fold
from goed_desktop.library.facts.gazetteer import CONTINENTS
from goed_desktop.search.box import names, rules
from goed_desktop.search.box.albums import with_albums
from goed_desktop.search.box.neighbours import join_addresses, read_dates_together
from goed_desktop.search.box.rules import Span
from goed_desktop.search.box.tokens import (
    ARTICLES,
    JOINTS,
    OR,
    QUOTES,
    Token,
    is_filler,
    is_glue,
    merged,
    runs,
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
_REWORDED = {
    r"^((please|(can|could) you) )*(show|find|give|get) me\b": "find",
    r"^((where|when) (is|are|was|were)|do (i|we) have|i (want|would like) to see)\b": "find",
    r"^(i['’]?m |i am )?looking for\b": "find",
    r"\b(keywords?|tags?|person): ?(?=\S)": "tagged ",
    r"\b(in|place|location|city|country|year|date): ?(?=\S)": "in ",
    r"(?<=\s)(and/or|or else)(?=\s)": "or",
    r"\bas well as\b": "and",
    r"\balong with\b": "with",
    r"\btagged (with|as)\b": "tagged",
    r"\b(nothing|nobody|no[ -]one) (but|except)\b": "only",
    r"\bnon-(?=\w)": "non ",
    r"(?<!\S)(--|[–—])(?=[^\W\d])": "-",
    r"\b(year|date) ?(?=[<>≤≥]|!=)": "",
    r"\b(rating|stars) ?(!=|≠) ?(\d)": r"not exactly \3 stars",
    r"(!=|≠) ?": " not ",
    r"\bcamera: ?(?=\S)": "using ",
    r"\b(before|after|since|until|from): ?(?=\d)": r"\1 ",
    r"\bnot (outside( of)?|away from)\b": "in",
    r"\b(photos|pictures) (and|or|&) videos\b|\bvideos (and|or|&) (photos|pictures)\b": "photos",
    r"\b(nobody|no[ -]one)( in (it|them)| around)?\b": "no people",
    r"\bwithout (anyone|anybody)( in (it|them)| around)?\b": "without people",
}
_SEEN_STARS = re.compile(
    r"(?i)\S+ stars? (?=shining|twinkling|(in|on|over|above|against|at) (an? |the )?(\w+ )?"
    r"(sky|skies|night|flag|ceiling|tree|wall|dark)\b)"
)
_PACKED = re.compile(r"[^\W\d][\w'’-]+([/&+])[^\W\d][\w'’-]+(\1[\w'’-]+)*|\d{4}(/\d{4})+")


def lex(text: str, known: Vocabulary, plain: str, albums: Iterable[Chip]) -> list[Token]:
    """Whatever stands in `plain`, stays words, as does all in quotes but a whole name."""
    for said, meant in _REWORDED.items():
        text = re.sub(said, meant, text, flags=re.IGNORECASE)
    plain = " \n".join([plain, *(stars[0] for stars in _SEEN_STARS.finditer(text))])
    tokens = with_albums(tokens_in(_unpacked(text, known, plain)), albums, plain)
    return _with_chips(tokens, known, plain)


def _unpacked(text: str, known: Vocabulary, plain: str) -> str:
    """ "Anna/Ben" is two chips, but "AC/DC" and "black&white" are each one word."""

    def spaced(packed: re.Match[str]) -> str:
        apart = re.sub("[&+]", " and ", packed[0].replace("/", " or "))
        tokens = _with_chips(tokens_in(apart), known, plain)
        is_quoted = sum(map(text[: packed.start()].count, QUOTES)) % 2
        is_one = is_quoted or known.named(packed[0]) or len(tokens) < 3
        is_list = not is_one and all(token.chip for token in tokens[::2])
        return apart if is_list else packed[0]

    return _PACKED.sub(spaced, text)


def _with_chips(tokens: list[Token], known: Vocabulary, plain: str) -> list[Token]:
    def free(run: list[Token]) -> bool:
        return f" {fold(merged(run).text)} " not in f" {fold(plain)} "

    before = None
    while tokens != before:  # Each chip tells of its neighbours: "Lisbon or nice".
        before = list(tokens)
        for rule in RULES:
            for start, stop in runs(tokens):
                run = tokens[start:stop]
                is_whole = rule is rules.written or (rule is names.name and len(run) == 1)
                is_quoted = not is_whole and any(token.text[0] in QUOTES for token in run)
                is_open = not (is_quoted or any(token.chip for token in run)) and free(run)
                if is_open and (chip := rule(_span(tokens, start, stop), known)):
                    tokens[start:stop] = [merged(run, chip)]
        if tokens == before:
            join_addresses(tokens, known)
            read_dates_together(tokens, known)
            _add_folders(tokens, known, free)
    return tokens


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
    rest = list(dropwhile(lambda token: token.word in JOINTS or is_filler(token.word), outwards))
    between = {token.word for token in outwards[: len(outwards) - len(rest)]}
    chip = rest[0].chip if rest and between & (JOINTS - {"but"}) else None
    # In "Anna and dog" the dog is a thing to see, but in "Anna or dog" it can only be a keyword.
    is_said = between & OR or any(token.word == "tagged" for token in rest[1:2])
    is_loose = chip and chip.subject in (Kind.TAG, Kind.MENTIONS) and not is_said
    return chip.subject if chip and not is_loose else None


def _add_folders(
    tokens: list[Token], known: Vocabulary, free: Callable[[list[Token]], bool]
) -> None:
    """A folder called "Lisbon 2019" adds to what those words find anyway, and hides none of it."""
    for start, stop in runs(tokens):
        run, span = tokens[start:stop], _span(tokens, start, stop)
        chips = [token.chip for token in run if token.chip]
        if any(leaf.kind is Kind.FOLDER for chip in chips for leaf in chip.leaves):
            continue
        if not (free(run) and (folder := names.folder(span, known))):
            continue
        if chips and is_glue(*(token.word for token in run)):
            usual = joined(Kind.ALL, chips)
            is_plain = all(token.chip or is_filler(token.word) for token in run)
            is_whole = fold(span.text) in CONTINENTS or known.finder.folders.is_whole_name(
                span.text
            )
            if not (is_plain and is_whole):
                continue
            if not (folder.allows(known.photos) & ~usual.allows(known.photos)).any():
                continue
            folder = joined(Kind.ANY, [usual, folder])
        tokens[start:stop] = [merged(run, folder)]
