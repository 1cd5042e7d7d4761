"""The countries and towns of a library's photos, to browse by."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from goed_desktop.library.facts.gazetteer import Level, gazetteer
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos


class Place(NamedTuple):
    """A country, or a town in one. Open country goes by its county or region."""

    name: str
    label: str
    """With its region and country, as a filter needs it."""
    photos: int
    towns: tuple["Place", ...] = ()


def countries_of(photos: Photos) -> list[Place]:
    """Those with the most photos first, and their towns likewise."""
    finder = photos.finder
    index, counts = finder.index, finder.places.counts(~photos.offline)
    towns: defaultdict[int, set[int]] = defaultdict(set)
    # Files that share their smallest place share all the others, so one of them can tell.
    for row in np.unique(index.first_terms()[finder.term_sets], return_index=True)[1].tolist():
        terms = index.terms_in(finder.term_sets[row])
        if places := terms[index.field[terms] == Field.PLACE].tolist():
            *inner, country = places
            labels = {index.text[term]: term for term in inner}
            town = _town(list(labels), float(photos.latitude[row]), float(photos.longitude[row]))
            towns[country] |= {labels[town]} if town else set()

    def listed(terms: set[int]) -> list[Place]:
        places = (
            Place(index.name(t), index.text[t], int(counts[t]), tuple(listed(within(t))))
            for t in terms
            if counts[t]
        )
        return sorted(places, key=lambda place: (-place.photos, place.name))

    def within(term: int) -> set[int]:
        return towns.get(term, set()) - towns.keys()

    return listed(set(towns))


def _town(labels: list[str], latitude: float, longitude: float) -> str | None:
    """Of a file's places, the smallest first: a city rather than its district or a landmark."""
    world = gazetteer()
    around = [] if np.isnan(latitude) else world.at(latitude, longitude)
    cities = [world.label(place) for place in reversed(around) if world.level(place) is Level.TOWN]
    known = [label for label in labels if ", " in label]
    return next((label for label in [*cities, *known, *labels] if label in labels), None)
