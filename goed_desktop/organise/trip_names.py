"""What a traveller would call a trip: a town, a region such as Tuscany, or its countries."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.library.facts.gazetteer import Level, gazetteer
from goed_desktop.library.photos import Photos

NAMED_SHARE = 0.7
_PLACED, _LISTED = 48, 3
_PASSED_THROUGH = 0.05
"""A country with no more of the photos is left out of the name."""
_OFFICIAL = re.compile(
    r"\b(Region|Province|Municipality|District|Governorate|Department|County|Rayon|Prefecture|City"
    r"|Canton|Parish|Commune|Sheng|Voivodeship|Popularate|Capital|Division|Emirate|Oblast|Area"
    r"|Territory|Federal|Autonomous|Community|Metropolitan|Atholhu|Opština|Republic|Regional)\b"
    r"| [a-zāēīū']{4,}$"  # "oblast'", "novads" and their like in other languages.
    r"|^((North|South|East|West|Nord|Sud|Sur|Est|Ouest|Oeste|Cent|Upper|Lower)"
    r"(ern|e|ral|re|ro)?\W*)+$"
)
_BY_MACHINE = re.compile(r"\d{3}\w{5}|dcim|camera( roll| uploads)?|(new |untitled )folder.*", re.I)


def place_of(photos: Photos, rows: Ints) -> tuple[str, str]:
    """A name, and the full label of its place if it is one. The rows are in order of time."""
    world, rows = gazetteer(), rows[:: len(rows) // _PLACED + 1]
    around = [world.at(float(photos.latitude[r]), float(photos.longitude[r])) for r in rows]
    counts, most = Counter(p for places in around for p in places), NAMED_SHARE * len(rows)
    common = [place for place, count in counts.items() if count >= most]
    common.sort(key=lambda each: (world.level(each), -world.population(each)))
    if not common:
        countries = [p for p in counts if world.level(p) == Level.COUNTRY]
        return _listed([p for p in countries if counts[p] > _PASSED_THROUGH * len(rows)]), ""
    place = next(filter(_is_spoken, common), common[-1])
    if world.level(place) == Level.COUNTRY != world.level(common[0]):  # It kept to a small area.
        cities = ([p for p in places if world.level(p) == Level.TOWN] for places in around)
        towns = Counter(each[-1] for each in cities if each).most_common(2)
        if sum(count for _, count in towns) >= most:
            return _listed([town for town, _ in towns]), ""
    return world.names(place)[0], world.label(place)


def folder_of(photos: Photos, rows: Ints) -> str:
    """The name that the user gave to a folder of just this trip, if there is one."""
    [(folder, count)] = Counter(photos.folder[rows].tolist()).most_common(1)
    name = Path(photos.folders[folder]).name
    is_own = count >= NAMED_SHARE * max(len(rows), int(np.count_nonzero(photos.folder == folder)))
    has_word = re.search(r"[^\W\d_]{2}", name) and not _BY_MACHINE.fullmatch(name)
    return name if is_own and has_word else ""


def _is_spoken(place: int) -> bool:
    """A county only if one word names it, as Bali and Cumbria."""
    level, name = gazetteer().level(place), gazetteer().names(place)[0]
    if level in (Level.TOWN, Level.COUNTRY):
        return True
    return not _OFFICIAL.search(name) and (level == Level.REGION or name.isalpha())


def _listed(places: list[int]) -> str:
    names = [gazetteer().names(place)[0] for place in places]
    if len(names) > _LISTED:
        names[_LISTED - 1 :] = [f"{len(names) - _LISTED + 1} more countries"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
