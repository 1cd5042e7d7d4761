"""Headings for photos in date order."""

from dataclasses import dataclass, field
from datetime import date
from typing import Self

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.search.box.period import MONTHS

_FIRST, _LAST = -62135596800, 253402300799  # The years 1 and 9999.
_TILES_A_HEADING = {"D": 5, "M": 2.5}
_FEW_HEADINGS, _TILES_A_YEAR = 3, 2


@dataclass(frozen=True, eq=False)
class Timeline:
    """The first tile of each day or, where photos are few, of each month or year.

    A short list from many years has none: they would leave a tile or two in each row.
    """

    starts: Ints = field(default_factory=lambda: np.arange(0))
    days: list[date] = field(default_factory=list)
    unit: str = "D"
    end: int = 0
    """How many tiles it covers."""

    @classmethod
    def of(cls, seconds: Floats) -> Self:
        numbers = np.floor(seconds.clip(_FIRST, _LAST) / 86400).astype(np.int32)
        firsts = np.flatnonzero(np.diff(numbers, prepend=numbers[:1] - 1))
        days = numbers[firsts].astype("M8[D]")
        by_unit = {
            unit: np.sort(np.unique(days.astype(f"M8[{unit}]"), return_index=True)[1])
            for unit in "DMY"
        }
        fitting = (
            unit
            for unit, least in _TILES_A_HEADING.items()
            if len(by_unit[unit]) <= max(len(seconds) / least, 1.5 * len(by_unit["Y"]))
        )
        chosen = by_unit[unit := next(fitting, "Y")]
        if len(chosen) > max(_FEW_HEADINGS, len(seconds) / _TILES_A_YEAR):
            return cls()
        return cls(firsts[chosen], days[chosen].tolist(), unit, len(seconds))

    def title(self, heading: int) -> str:
        day = self.days[heading]
        parts = [f"{day:%A} {day.day}", MONTHS[day.month - 1], str(day.year)]
        return " ".join(parts["DMY".index(self.unit) :])

    def heading_of(self, tile: int) -> int:
        return int(np.searchsorted(self.starts, tile, "right")) - 1
