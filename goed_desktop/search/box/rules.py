"""When a run of typed words becomes a chip without being asked to.

An everyday English word is taken for a name only where the sentence suggests it: "nice view" is
not about France. What is passed over here is still offered as a suggestion.
"""

import re
from typing import NamedTuple

from goed_desktop.search.box.spelling import seconds_in, stars_in
from goed_desktop.search.box.tokens import QUOTES, is_english
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind, joined
from goed_desktop.search.query.ready_made import ready_made
from goed_desktop.search.query.scope import FORMATS, Scope
from goed_desktop.search.query.year import FEASTS, MONTH_NUMBERS, OF_THE_WEEK, SEASONS

NEGATING = {
    *("no", "not", "without", "except", "exclude", "excluding", "but", "minus", "than", "-"),
    *("neither", "nor", "non", "hide", "skip", "omit", "ignore", "ignoring"),
}
_FILE_NAME = re.compile(
    r"(?i)[a-z]+_e?\d{3,}\S*|\S+\.(jpe?g|png|hei[cf]|webp|tiff?|dng|nef|cr[23]|arw|mov|mp4)"
)
_FORMAT = re.compile(rf"\.?({'|'.join(FORMATS)}|JPG|TIF|HEIF)(S| FILES?| PHOTOS| IMAGES| FORMAT)?")
_ALONE = {"no stars": (0, 0), "rated": (1, 5), "starred": (1, 5), "rejected": (-1, -1)}
_STARRED = re.compile(r"(hotel|resort|restaurant|review|general|flag|meal|rating|anise)s?")
_BEST = re.compile(r"(best|top) (photos|pictures|pics|shots)")
_WRITTEN = re.compile(
    r"(?i)(?:(?:that |which )?says?|saying|(?:with )?the (?:text|words?)|text:|written:) ?(.+)"
    r"|(.+) written (?:on it|on them|in (?:it|the (?:photo|picture)))"
)
_ONLY_WRITTEN = re.compile(r"(?i)(that |which )?says |text:|written:")
"""Unlike "saying goodbye" or "say cheese", these can mean nothing else."""
_FACTS = {
    r"(no|without( an?)?|missing|unknown) (location|place|gps|position|geotag)s?( data)?": "place",
    r"undated|(no|without( a)?|missing|unknown) dates?": "date",
}


class Span(NamedTuple):
    """Some typed words, and how they stand among the others."""

    text: str
    lead: str
    """The word before, other than "the" or "my"."""
    next: str
    """The word after, unless that is a chip or says nothing."""
    is_all: bool
    """Nothing else is left for the network."""
    is_capitalised: bool
    """Where a sentence would not be."""
    is_thing: bool
    """It follows "a" or "an"."""
    beside: Kind | None
    """The kind of chip with which it is listed."""


def file_name(span: Span, known: Vocabulary) -> Chip | None:
    """IMG_1234 is looked for even if no file is called so: look-alikes would mislead."""
    text = span.text
    if _FILE_NAME.fullmatch(text):
        return Chip(Kind.MENTIONS, text)
    is_serial = re.fullmatch(r"\S*\d{3}\S*", text) and (span.is_all or not text.isdecimal())
    is_name = span.is_all and (re.search("[-_]", text) or not is_english(text))
    if not (is_serial or is_name) or dates(span, known) or known.named(text) or known.people(text):
        return None
    exists = known.has_file_holding(text) if is_serial else known.has_file_called(text)
    return Chip(Kind.MENTIONS, text) if exists else None


def written(span: Span, known: Vocabulary) -> Chip | None:
    """In a longer description, only if some photo does say so: the network can read a little."""
    match = _WRITTEN.fullmatch(span.text)
    phrase = (match[1] or match[2]).strip(QUOTES) if match and not span.next else ""
    is_plain = span.is_all and _ONLY_WRITTEN.match(span.text)
    is_meant = phrase and (is_plain or known.finder.showing(phrase).any())
    return Chip(Kind.WRITTEN, phrase) if is_meant else None


def rating(span: Span, known: Vocabulary) -> Chip | None:
    """Not "5 star hotel", nor "night sky with no stars"."""
    text = span.text.lower()
    if text in _ALONE and span.is_all:
        return Chip(Kind.STARS, _ALONE[text])
    if span.is_all and re.fullmatch(r"[1-5]\+|[<>]=?[1-5]", text):
        text += " stars"
    if _BEST.fullmatch(text) and (good := Chip(Kind.STARS, (4, 5))).allows(known.photos).any():
        return good
    chips = [] if _STARRED.fullmatch(span.next) else [Chip(Kind.STARS, n) for n in stars_in(text)]
    return joined(Kind.ANY, chips) if chips else None


def kind_of_file(span: Span, known: Vocabulary) -> Chip | None:
    """Not "video game" or "raw fish", nor "photos of dogs", which is just how people talk."""
    text, is_meant = span.text.lower(), span.is_all or span.lead in NEGATING
    if re.fullmatch(r"(only |just )?(videos|video clips)( only)?", text) or (
        re.fullmatch(r"(a )?video|vids?", text) and not span.next
    ):
        return Chip(Kind.ONLY, "videos")
    if text in ("movies", "clips") and is_meant:
        return Chip(Kind.ONLY, "videos")
    if re.fullmatch(r"(only|just) (photos|pictures)|(photos|pictures) only|stills", text) or (
        text in ("photos", "pictures") and span.lead in NEGATING and span.is_all
    ):
        return Chip(Kind.ONLY, "photos")
    if (seconds := seconds_in(text)) and not span.next:
        return Chip(Kind.SECONDS, seconds)
    is_food = text == "raw" and (span.next or not (is_meant or span.beside or span.lead == "in"))
    if (match := _FORMAT.fullmatch(text.upper())) and (span.text == "RAW" or not is_food):
        return Chip(Kind.FORMAT, Scope(formats=(match[1],)).formats[0])
    for pattern, fact in _FACTS.items():
        if re.fullmatch(pattern, text):
            return Chip(Kind.HAS, fact).negated
    is_placed = re.fullmatch(r"geotagged|(with|has)( a)? (location|gps)( data)?", text)
    return Chip(Kind.HAS, "place") if is_placed else None


def looks(span: Span, known: Vocabulary) -> Chip | None:
    """Alone, "screenshots" is a search that learns. Left out or listed, it must be a filter."""
    is_filter = span.lead in NEGATING or span.beside in (Kind.LOOKS, Kind.ONLY)
    search = ready_made(span.text) if is_filter and not span.next else None
    return Chip(Kind.LOOKS, search.title) if search else None


def dates(span: Span, known: Vocabulary) -> Chip | None:
    """Without a year, "may flowers" and "trees in autumn" are things to see, and no dates."""
    if span.next and span.text.lower().endswith((" before", " after")):
        return None  # In "before 2016 or after 2018", it belongs to what follows.
    if periods := known.calendar.periods(span.text):
        return joined(Kind.ANY, [Chip(Kind.DATES, period) for period in periods])
    text = re.sub(r"^(every|each) ", "", span.text.lower())
    if text.startswith(("the ", "of ")) or not (chip := _every_year(text, known)):
        return None
    is_led = span.lead in ("in", "from", "during", "at", "on", "over", "taken") and not span.next
    stands_apart = span.is_all or (not span.next and span.lead in ("", "and", "or"))
    if text != span.text.lower() or span.beside in (Kind.DATES, Kind.YEARLY):
        is_date = True
    elif text in SEASONS:
        is_date = is_led and (span.is_all or span.lead in ("from", "during"))
    elif text in MONTH_NUMBERS:
        is_word = text in ("may", "march") or len(text) == 3 or text == "sept"
        is_month = (span.is_all or not (is_word or span.next)) and not known.people(text)
        is_date = is_led or is_month or (span.lead == "in" and not is_word)
    elif text in OF_THE_WEEK:
        is_date = is_led or (stands_apart and not known.people(text))
    else:
        is_holiday = not MONTH_NUMBERS.keys() & re.split(r"\W+", text)
        is_day = span.lead in NEGATING or text.endswith((" day", " eve"))
        is_alone = stands_apart and (is_day or bool(chip.allows(known.photos).any()))
        is_date = is_led or is_alone or not is_holiday
    return chip if is_date else None


def _every_year(text: str, known: Vocabulary) -> Chip | None:
    if (name := text.removesuffix("s")) in FEASTS or name in OF_THE_WEEK:
        return Chip(Kind.RECURRING, name)
    period = known.calendar.yearly(text)
    return Chip(Kind.YEARLY, period) if period else None
