"""When typed words name one of the library's places, people, keywords, cameras or folders."""

import re

from goed_desktop.arrays.text_search import fold
from goed_desktop.library.facts.folder_names import undated
from goed_desktop.library.facts.gazetteer import CONTINENTS, NICKNAMES, Level, gazetteer
from goed_desktop.library.facts.terms import Field
from goed_desktop.search.box.rules import NEGATING, Span
from goed_desktop.search.box.tokens import TRIPS, is_english, is_filler, is_glue
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind, joined

_OF_PEOPLE = (Kind.TAG, Kind.MENTIONS)
_FOLDER = re.compile(r"(?i)folder(?:: ?| called | named | )(.+)|(.+) folder")
_MAKES = {"canon", "pixel"}
"""Everyday words that, alone, more often mean a camera. "Apple" and "galaxy" do not."""


def name(span: Span, known: Vocabulary) -> Chip | None:
    text = span.text
    if len(text) < 2 or is_glue(*text.split()):
        return None
    if (country := NICKNAMES.get(fold(text))) and known.named(country):
        is_pronoun = text in ("us", "Us") and span.lead != "in" and not span.beside
        return None if is_pronoun else Chip(Kind.PLACE, country)
    if fold(text) in CONTINENTS:
        continent = Chip(Kind.PLACE, fold(text).title())
        if " " in text or span.beside is Kind.PLACE or continent.allows(known.photos).any():
            return continent
    for term in known.named(text):
        field, found = known.index.field[term], known.index.text[term]
        if field == Field.PLACE and _is_place(span, known.index.name(term), "," not in found):
            return Chip(Kind.PLACE, found if fold(text) == fold(found) else known.index.name(term))
        # Photos tagged "dog" come first, but are seldom all the dogs.
        is_name = not (is_english(text) or text.isdecimal()) or span.lead in ("tagged", "keyword")
        if field == Field.KEYWORD and (is_name or span.beside in _OF_PEOPLE):
            return _tagged([found], found, known)
        if field == Field.CAMERA:
            return Chip(Kind.CAMERA, found)
        if field == Field.PERSON:
            break
    first_name = re.sub("['’]s$", "", text)
    is_person = text[0].isupper() or not is_english(first_name) or span.beside in _OF_PEOPLE
    if (is_person or span.lead == "tagged") and (people := known.people(first_name)):
        return _tagged(people, first_name, known)
    if first_name != text and (owner := name(span._replace(text=first_name), known)):
        return owner if owner.kind is Kind.PLACE else None  # "Portugal's beaches".
    return _camera(span, known) or _place_without_photos(span)


def _tagged(names: list[str], typed: str, known: Vocabulary) -> Chip:
    """ "Anna" may stand in captions too, or in the keyword "Anna's class"."""
    chip = joined(Kind.ANY, [Chip(Kind.TAG, each) for each in names])
    tagged, mention = chip.allows(known.photos), Chip(Kind.MENTIONS, typed)
    if not (known.finder.described_as(typed) & ~tagged).any():
        return chip
    has_faces = (tagged & ~mention.allows(known.photos)).any()
    return joined(Kind.ANY, [chip, mention]) if has_faces else mention


def _is_place(span: Span, name: str, is_country: bool) -> bool:
    is_usual = fold(name) == fold(span.text)
    if span.beside is Kind.PLACE:
        return True
    if not is_english(span.text):
        return is_usual or len(fold(span.text)) > 3 or not span.text.islower()
    if not is_usual:
        return span.lead == "in" and span.is_capitalised
    stands_out = is_country or " " in name or span.text[0].isupper()
    is_led = span.lead in ("in", "from", "outside") and not span.next
    return is_led or span.is_capitalised or ((span.is_all or span.next in TRIPS) and stands_out)


def _place_without_photos(span: Span) -> Chip | None:
    """In "Lisbon or Rome", Rome is a place even to someone who has never been there."""
    levels = (Level.COUNTRY,) if is_english(span.text) and span.text.islower() else tuple(Level)
    place = gazetteer().named(span.text, levels, None) if span.beside is Kind.PLACE else None
    if place is None or (
        is_english(span.text) and fold(span.text) != fold(gazetteer().names(place)[0])
    ):
        return None  # "Car" is the code of a country, and many words are some town's nickname.
    return Chip(Kind.PLACE, gazetteer().names(place)[0])


def _camera(span: Span, known: Vocabulary) -> Chip | None:
    """By part of its name. "An iPhone on a table" is a thing to see."""
    text = re.sub(r"(?i) (camera|phone)$", "", span.text)
    is_led = span.lead in ("with", "on", "from", "by", "using", *NEGATING) and not span.next
    is_name = text.lower() in _MAKES or not (is_english(text) or text.isdecimal())
    cameras = [t for t in known.index.cameras_called(text) if known.counts[t]] if is_name else []
    is_make = not (span.next or span.is_thing or is_english(text)) and any(
        fold(known.index.text[term]).startswith(fold(text)) for term in cameras
    )
    is_meant = (
        is_led or is_make or (span.is_all and not span.is_thing) or span.beside is Kind.CAMERA
    )
    return Chip(Kind.CAMERA, text) if cameras and is_meant else None


def folder(span: Span, known: Vocabulary) -> Chip | None:
    """Whatever is called a folder, or reads as a name: "Family" alone does, but not "family"."""
    folders, text = known.finder.folders, span.text
    if (said := _FOLDER.fullmatch(text)) and len(folders.holding(text := said[1] or said[2])):
        return None if is_filler(text.split()[0]) else Chip(Kind.FOLDER, text)
    text = span.text
    if not len(folders.holding(text)):  # "Annas wedding".
        text = re.sub(r"(?<=\w\w)s(?= )", "'s", text, count=1)
    words = undated(text).split()
    if is_glue(*words) or not len(folders.holding(text)):
        return None
    is_rare = not is_english(" ".join(words)) and len("".join(words).encode()) > 2
    is_several = len(fold(text).split()) > 1
    if folders.is_whole_name(text):
        is_name = is_several or is_rare or (span.is_all and text[0].isupper())
        return Chip(Kind.FOLDER, text) if is_name else None
    is_part = (is_rare or (is_several and span.lead == "from")) and not (
        is_glue(words[0]) or is_glue(words[-1]) or words[0].isdecimal()
    )
    return Chip(Kind.FOLDER, text) if is_part else None
