"""A file's facts as terms: the places, names and texts by which it is found."""

from enum import IntEnum
from typing import NamedTuple

from goed_desktop.arrays.text_search import fold
from goed_desktop.library.facts.gazetteer import Level, gazetteer
from goed_desktop.media.metadata.fields import Facts, Location


class Field(IntEnum):
    """What a term is to its file. The numbers are stored in the catalogue."""

    PLACE = 0
    PERSON = 1
    KEYWORD = 2
    TITLE = 3
    CAPTION = 4
    CAMERA = 5


class Term(NamedTuple):
    """One place, name or text, which any number of files may share."""

    field: Field
    text: str
    aliases: str = ""
    """Every name of a place, with tabs between."""


def terms_of(facts: Facts) -> tuple[Term, ...]:
    """The places come first, the smallest leading."""
    texts = {
        Field.PERSON: facts.people,
        Field.KEYWORD: facts.keywords,
        Field.TITLE: [facts.title],
        Field.CAPTION: [facts.caption],
        Field.CAMERA: [facts.camera],
    }
    others = (Term(field, text) for field, every in texts.items() for text in every if text)
    return (*_places(facts), *others)


def _places(facts: Facts) -> list[Term]:
    if not (facts.position or facts.location):
        return []
    world = gazetteer()
    places = world.at(*facts.position) if facts.position else []
    unknown = _add_written(facts.location, places) if facts.location else []
    return [Term(Field.PLACE, name, name) for name in dict.fromkeys(unknown)] + [
        Term(Field.PLACE, world.label(place), "\t".join(world.names(place)[1:]))
        for place in sorted(dict.fromkeys(places), key=world.level)
    ]


def _add_written(written: Location, places: list[int]) -> list[str]:
    """Add the places that the gazetteer can tell, and return the other names."""
    world, within = gazetteer(), None
    unknown: list[str] = []
    for name, levels in (
        (written.country, (Level.COUNTRY,)),
        (written.region, (Level.REGION, Level.COUNTY)),
        (written.town, (Level.TOWN,)),
    ):
        if not (key := fold(name)):
            continue
        here = (p for p in places if world.level(p) in levels and key in world.names(p))
        if (place := next(here, None)) is None:
            place = world.named(name, levels, within)
            # A region's name that is spelt another way must not lead to a namesake abroad.
            if place is None or (within is None and (unknown or _is_elsewhere(place, places))):
                unknown.append(name)
                continue
        places += world.around(within := place)
    return [name for name in (written.spot, *reversed(unknown)) if name]


def _is_elsewhere(place: int, places: list[int]) -> bool:
    """Whether it is a mere namesake, in another country than the file's position."""
    world = gazetteer()
    abroad = world.around(place)[-1] not in places
    return bool(places) and abroad and world.level(place) != Level.COUNTRY
