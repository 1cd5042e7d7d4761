"""Drops the words around chips that say nothing of what is sought."""

from itertools import takewhile

from goed_desktop.search.box.tokens import (
    ARTICLES,
    LEADS,
    NOT,
    PARTICLES,
    PHOTOS,
    TRIPS,
    Token,
    is_filler,
    is_glue,
    merged,
)
from goed_desktop.search.query.chip import Kind

_LEADING = LEADS | ARTICLES | PHOTOS | PARTICLES
WHERE = (Kind.PLACE, Kind.FOLDER)


def without_filler(tokens: list[Token]) -> list[Token]:
    """Of "my photos of dogs taken in the USA", "dogs" and the chip remain."""
    if not any(token.chip or NOT.fullmatch(token.word) for token in tokens):
        return tokens
    kept: list[Token] = []
    filler = takewhile(is_filler, (token.word for token in tokens))
    opening = [at for at, word in enumerate(filler) if word in PHOTOS | {"find"}]
    for at, token in reversed(list(enumerate(tokens))):
        before_chip = bool(kept and (kept[-1].chip or kept[-1].text == "("))
        before_not = bool(kept and NOT.fullmatch(kept[-1].word)) and token.word in PHOTOS | {
            "taken",
            "that",
            "are",
        }
        after_chip = at and tokens[at - 1].chip
        opens = bool(opening) and at <= opening[-1] + (token.word in ("of", "with"))
        is_thing = token.word in ("shot", "back") and tokens[at + 1 : at + 2] == kept[-1:]
        is_journey = (
            token.word in ("to", "inside")
            and kept
            and kept[-1].chip
            and kept[-1].chip.subject in WHERE
            and (token.word == "to" or kept[-1].start == token.stop + 1)
        )
        leads_in = before_chip and (is_journey or token.word in _LEADING) and not is_thing
        trails = after_chip and token.word in PARTICLES | PHOTOS | {"of", "only", "together"}
        is_trip = token.word in TRIPS and _is_only_a_trip(tokens[:at], kept[::-1])
        if not (is_trip or opens or leads_in or trails or before_not):
            kept.append(token)
        elif before_chip and token.word in ("with", "including"):
            kept[-1] = merged([token, kept[-1]], kept[-1].chip)
    return kept[::-1]


def _is_only_a_trip(before: list[Token], after: list[Token]) -> bool:
    """As in "our trip to Rome" and "Rome trip", but not "boat trip in Rome"."""
    if after and not after[0].chip and not is_glue(after[0].word):
        return False
    places = [each.chip.subject in WHERE for each in before[-1:] + after[:1] if each.chip]
    return any(places) and all(is_glue(each.word) for each in before[-1:])
