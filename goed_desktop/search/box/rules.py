"""When a run of typed words becomes a chip without being asked to.

An everyday English word is taken for a name only where the sentence suggests it: "nice view" is
not about France. What is passed over here is still offered as a suggestion.
"""

import re
from typing import NamedTuple

from goed_desktop.arrays.text_search import english_words, fold
from goed_desktop.library.facts.terms import Field
from goed_desktop.search.box.chips import Chip, Kind
from goed_desktop.search.box.vocabulary import Vocabulary

LEADS = {"in", "at", "near", "around", "from", "during", "on", "of", "with", "and", "or", "taken"}
PARTICLES = set("のでにと的在")
_FILLER = LEADS | PARTICLES | {"photo", "photos", "picture", "pictures", "my", "our", "all", "the"}
_FILE_NAME = re.compile(
    r"(?i)[a-z]+_e?\d{3,}\S*|\S+\.(jpe?g|png|hei[cf]|webp|tiff?|dng|nef|cr[23]|arw|mov|mp4)"
)


class Span(NamedTuple):
    """Some typed words, and how they stand among the others."""

    text: str
    lead: str
    """The word before."""
    is_all: bool
    """Nothing else is left for the network."""
    is_capitalised: bool
    """Where a sentence would not be."""


def _file(span: Span, known: Vocabulary) -> Chip | None:
    """IMG_1234 is looked for even if no file is called so: look-alikes would mislead."""
    text = span.text
    if _FILE_NAME.fullmatch(text):
        return Chip(Kind.MENTIONS, text)
    is_serial = re.fullmatch(r"\S*\d{3}\S*", text) and (span.is_all or not text.isdecimal())
    is_name = span.is_all and (re.search("[-_]", text) or not is_english(text))
    if not (is_serial or is_name) or known.calendar.periods(text) or known.named(text):
        return None
    exists = known.has_file_holding(text) if is_serial else known.has_file_called(text)
    return Chip(Kind.MENTIONS, text) if exists else None


def _dates(span: Span, known: Vocabulary) -> Chip | None:
    periods = known.calendar.periods(span.text)
    return Chip(Kind.DATES, periods[0]) if len(periods) == 1 else None


def _rating(span: Span, known: Vocabulary) -> Chip | None:
    stars = re.fullmatch(r"([1-5])\+? ?(?:stars|★)|★{1,5}", span.text.lower())
    return Chip(Kind.RATING, int(stars[1] or len(span.text))) if stars else None


def _only(span: Span, known: Vocabulary) -> Chip | None:
    """Not "video game", nor "photos of dogs", which is just how people talk."""
    text = span.text.lower()
    if re.fullmatch(r"(only )?videos( only| of)?|(a )?video of", text) or (text, span.is_all) == (
        "video",
        True,
    ):
        return Chip(Kind.ONLY, "videos")
    return Chip(Kind.ONLY, "photos") if text in ("only photos", "photos only") else None


def _name(span: Span, known: Vocabulary) -> Chip | None:
    if len(span.text) < 2 or is_filler(*span.text.split()):
        return None
    for term in known.named(span.text):
        field, text = known.index.field[term], known.index.text[term]
        if field == Field.PLACE and _is_place(span, known.index.name(term), "," not in text):
            is_in_full = fold(span.text) == fold(text)
            return Chip(Kind.PLACE, text if is_in_full else known.index.name(term))
        # Photos tagged "dog" come first, but are seldom all the dogs.
        is_name = not (is_english(span.text) or span.text.isdecimal())
        is_tag = _is_person(span) if field == Field.PERSON else field == Field.KEYWORD and is_name
        if is_tag:  # "Anna" may stand in captions too, or in "Anna Schmidt".
            others = known.finder.having(known.index.mentioning(text)) & ~known.finder.tagged(text)
            return Chip(Kind.MENTIONS if others.any() else Kind.TAG, text)
        if field == Field.CAMERA:
            return Chip(Kind.CAMERA, text)
    if known.is_part_of_a_name(span.text) and _is_person(span):
        return Chip(Kind.MENTIONS, span.text)
    return None


def _is_place(span: Span, name: str, is_country: bool) -> bool:
    is_usual = fold(name) == fold(span.text)
    if not is_english(span.text):
        return is_usual or len(fold(span.text)) > 3 or not span.text.islower()
    if not is_usual:
        return span.lead == "in" and span.is_capitalised
    stands_out = is_country or " " in name or span.text[0].isupper()
    return span.lead == "in" or span.is_capitalised or (span.is_all and stands_out)


def _is_person(span: Span) -> bool:
    return span.text[0].isupper() or not is_english(span.text)


RULES = (_file, _rating, _only, _dates, _name)


def is_filler(*words: str) -> bool:
    return all(word.lower() in _FILLER for word in words)


def is_english(text: str) -> bool:
    return english_words().issuperset(fold(text).split())
