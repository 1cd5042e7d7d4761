"""The world's towns, regions and countries, offline. The data is GeoNames' (CC BY 4.0)."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.arrays.text_search import fold
from goed_desktop.base.locations import resource

NICKNAMES = {
    nickname: name
    for name, nicknames in {
        "United States": "us|u s|usa|u s a|america|states|united states of america",
        "United Kingdom": "uk|u k|gb|britain|great britain",
        "England, United Kingdom": "england",
        "United Arab Emirates": "uae|emirates",
        "New Zealand": "nz",
        "Australia": "oz",
        "South Korea": "korea",
        "New York City": "nyc",
        "Los Angeles": "l a",
        "San Francisco": "sf",
        "Las Vegas": "vegas",
    }.items()
    for nickname in nicknames.split("|")
}
"""What English speakers type, folded, where GeoNames lacks it or gives it a wider meaning."""
CONTINENTS = {
    "africa": "AO BF BI BJ BW CD CF CG CI CM CV DJ DZ EG EH ER ET GA GH GM GN GQ GW KE KM "
    "LR LS LY MA MG ML MR MU MW MZ NA NE NG RE RW SC SD SH SL SN SO SS ST SZ TD "
    "TG TN TZ UG YT ZA ZM ZW",
    "asia": "AE AF AM AZ BD BH BN BT CC CN GE HK ID IL IN IO IQ IR JO JP KG KH KP KR KW "
    "KZ LA LB LK MM MN MO MV MY NP OM PH PK PS QA SA SG SY TH TJ TM TR TW UZ VN "
    "YE",
    "europe": "AD AL AT AX BA BE BG BY CH CY CZ DE DK EE ES FI FO FR GB GG GI GR HR HU IE "
    "IM IS IT JE LI LT LU LV MC MD ME MK MT NL NO PL PT RO RS RU SE SI SJ SK SM "
    "UA VA XK",
    "north america": "AG AI AW BB BL BM BQ BS BZ CA CR CU CW DM DO GD GL GP GT HN HT JM KN KY LC "
    "MF MQ MS MX NI PA PM PR SV SX TC TT US VC VG VI",
    "oceania": "AS AU CK CX FJ FM GU KI MH MP NC NF NR NU NZ PF PG PN PW SB TK TL TO TV UM "
    "VU WF WS",
    "south america": "AR BO BR CL CO EC FK GF GY PE PY SR UY VE",
    "scandinavia": "DK NO SE",
}
"""And Scandinavia, each with the codes of its countries."""
_KM_A_DEGREE = 111.2
_OUTSKIRTS_KM = 5
_REGION_KM, _COUNTRY_KM = 100, 300


class Level(IntEnum):
    """How large a kind of place is."""

    TOWN = 0
    COUNTY = 1
    REGION = 2
    COUNTRY = 3


class Gazetteer:
    """A place is a row of `packaging/make_gazetteer.py`'s table: the towns come first."""

    def __init__(self) -> None:
        with np.load(resource("gazetteer.npz")) as table:
            self._latitude: Floats = table["latitude"].astype(np.float32) / 1000
            self._longitude: Floats = table["longitude"].astype(np.float32) / 1000
            self._radius: Floats = table["radius"].astype(np.float32) / 4
            self._zone, self._zones, self._codes = table["zone"], table["zones"], table["codes"]
            self._city, self._parent = table["city"], table["parent"]
            self._level, self._size, names = table["level"], table["size"], table["names"]
        self._starts = np.r_[0, np.flatnonzero(names == ord("\n")) + 1, len(names) + 1]
        self._names: bytes = names.tobytes()
        self._nearest = lru_cache(1024)(self._find_nearest)
        self.named = lru_cache(1024)(self._named)

    def names(self, place: int) -> list[str]:
        """The usual name, and then all of them, folded."""
        return self._names[self._starts[place] : self._starts[place + 1] - 2].decode().split("\t")

    def label(self, place: int) -> str:
        """Such as "Portland, Oregon, United States" or "Baixa, Lisbon, Portugal"."""
        *inner, country = self.around(place)
        cities = [each for each in inner[1:] if self._level[each] == Level.TOWN]
        regions = [each for each in inner[1:] if self._level[each] == Level.REGION]
        name, *areas = (self.names(each)[0] for each in [place, *(cities[-1:] or regions), country])
        return ", ".join([name, *(area for area in areas if not area.startswith(name))])

    def countries(self, continent: str) -> list[str]:
        rows = np.flatnonzero(np.isin(self._codes[:, 0], CONTINENTS[continent].split()))
        return [self.label(len(self._level) - len(self._codes) + row) for row in rows.tolist()]

    def level(self, place: int) -> Level:
        return Level(self._level[place])

    def population(self, place: int) -> float:
        return float(2 ** (self._size[place] / 8))

    def around(self, place: int) -> list[int]:
        """The place, any city that it is a district of, and its county, region and country."""
        towns = [place]
        while self._city[towns[-1]] >= 0:
            towns.append(int(self._city[towns[-1]]))
        while self._parent[place] >= 0:
            towns.append(place := int(self._parent[place]))
        return towns

    def at(self, latitude: float, longitude: float) -> list[int]:
        """The places that a point lies in, the smallest first. Open country is in no town."""
        town, distance = self._nearest(round(latitude, 3), round(longitude, 3))
        if distance > _COUNTRY_KM:
            return []
        in_town = distance < 1.5 * self._radius[town] + _OUTSKIRTS_KM
        least = Level.TOWN if in_town else Level.COUNTY if distance < _REGION_KM else Level.COUNTRY
        return [place for place in self.around(town) if self._level[place] >= least]

    def zone(self, latitude: float, longitude: float) -> str | None:
        town, distance = self._nearest(round(latitude, 3), round(longitude, 3))
        return self._zones[self._zone[town]].decode() if distance <= _COUNTRY_KM else None

    def _named(self, name: str, levels: Sequence[Level], within: int | None = None) -> int | None:
        """The place of this name, unless another might as well be meant."""
        key, hits = f"\t{fold(name)}\t".encode(), [-1]
        while (hit := self._names.find(key, hits[-1] + 1)) >= 0:
            hits.append(hit)
        found = [
            place
            for place in (np.searchsorted(self._starts, hits[1:]) - 1).tolist()
            if self._level[place] in levels and within in (None, *self.around(place))
        ]
        if Level.COUNTRY in levels:  # They are the last rows.
            coded = np.nonzero(self._codes == name.upper())[0]
            found += (len(self._level) - len(self._codes) + coded).tolist()
        found.sort(key=self.population, reverse=True)
        rivals = [place for place in found[1:] if found[0] not in self.around(place)]
        is_clear = not rivals or self.population(found[0]) > 4 * self.population(rivals[0])
        return found[0] if found and is_clear else None

    def _find_nearest(self, latitude: float, longitude: float) -> tuple[int, float]:
        """Nearest, with a head start for large towns, whose edges lie far from their centres."""
        narrowing = np.cos(np.radians(latitude))
        for reach in (0.5, _COUNTRY_KM / _KM_A_DEGREE):
            band = np.array([latitude - reach, latitude + reach], np.float32)
            start, stop = np.searchsorted(self._latitude, band)
            east = np.abs(self._longitude[start:stop] - np.float32(longitude))
            east = np.minimum(east, 360 - east) * np.float32(narrowing)
            if len(rows := np.flatnonzero(east < reach)):
                km = _KM_A_DEGREE * np.hypot(east[rows], self._latitude[start + rows] - latitude)
                radii = self._radius[start + rows]
                cost = km / np.sqrt(np.minimum(radii, 6)) + np.maximum(0, km - 1.5 * radii)
                return int(start + rows[cost.argmin()]), float(km[cost.argmin()])
        return -1, np.inf


@cache
def gazetteer() -> Gazetteer:
    """Read when the first photo with a place asks."""
    return Gazetteer()
