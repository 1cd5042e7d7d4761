"""Photos in date order, and their headings."""

from dataclasses import dataclass, field
from datetime import date
from typing import Self

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.search.query.period import MONTHS

NO_DATE = "No date"
_FIRST, _LAST = -62135596800, 253402300799  # The years 1 and 9999.
_TILES_A_HEADING = {"D": 3, "M": 2}


def by_date(photos: Photos, rows: Ints, *, newest_first: bool) -> Ints:
    """Those with no date come last, by path: the day on which a file was copied means nothing."""
    is_dated = photos.dated_by[rows] != DateSource.FILE
    dated = rows[is_dated]
    order = np.argsort(photos.date[dated] * (-1 if newest_first else 1), kind="stable")
    return np.concatenate([dated[order], np.sort(rows[~is_dated])])


@dataclass(frozen=True, eq=False)
class Timeline:
    """The first tile of each day or, where photos are few, of each month or year."""

    starts: Ints = field(default_factory=lambda: np.arange(0))
    days: list[date] = field(default_factory=list)
    """A last heading beyond these is for the photos that have no date."""
    unit: str = "D"
    end: int = 0
    """How many tiles it covers."""
    is_read: bool = True
    """Whether every file has been looked at for a date."""
    by_folder: frozenset[int] = frozenset()
    """The headings whose photos have no more exact a date than their folder's name gives."""

    @classmethod
    def of(cls, photos: Photos, rows: Ints) -> Self:
        """For rows in the order of `by_date`."""
        dated = int(np.count_nonzero(photos.dated_by[rows] != DateSource.FILE))
        starts, days, unit = _headings(photos.date[rows[:dated]])
        is_own = photos.dated_by[rows[:dated]] != DateSource.FOLDER
        by_folder = frozenset(np.flatnonzero(~np.logical_or.reduceat(is_own, starts)).tolist())
        undated = rows[dated:]
        is_read = bool((photos.has_facts[undated] | photos.offline[undated]).all())
        starts = np.append(starts, dated) if len(undated) else starts
        return cls(starts, days, unit, len(rows), is_read, by_folder)

    def title(self, heading: int) -> str:
        return self.titles(heading)[0]

    def titles(self, heading: int) -> list[str]:
        """Ever shorter, for where there is little room."""
        if heading == len(self.days):
            return [NO_DATE] if self.is_read else ["Reading dates…", "…"]
        day, unit = self.days[heading], self.unit
        if heading in self.by_folder:
            unit = max(unit, unit_of_folder_date(day), key="DMY".index)
        return titles_of(day, unit)

    def heading_of(self, tile: int) -> int:
        return int(np.searchsorted(self.starts, tile, "right")) - 1


def unit_of_folder_date(day: date) -> str:
    """A folder named for a year or a month dates its photos to the first day of that."""
    return "D" if day.day > 1 else "M" if day.month > 1 else "Y"


def titles_of(day: date, unit: str) -> list[str]:
    month, year = MONTHS[day.month - 1], str(day.year)
    if unit == "Y":
        return [year]
    if unit == "M":
        return [f"{month} {year}", f"{month[:3]} {year}", month[:3]]
    short = f"{day.day} {month[:3]}"
    return [f"{day:%A} {day.day} {month} {year}", f"{short} {year}", short, str(day.day)]


def _headings(seconds: Floats) -> tuple[Ints, list[date], str]:
    numbers = np.floor(seconds.clip(_FIRST, _LAST) / 86400).astype(np.int32)
    firsts = np.flatnonzero(np.diff(numbers, prepend=numbers[:1] - 1))
    days = numbers[firsts].astype("M8[D]")
    by_unit = {
        unit: np.sort(np.unique(days.astype(f"M8[{unit}]"), return_index=True)[1]) for unit in "DMY"
    }
    fitting = (
        unit
        for unit, least in _TILES_A_HEADING.items()
        if len(by_unit[unit]) <= max(len(seconds) / least, 1.5 * len(by_unit["Y"]))
    )
    chosen = by_unit[unit := next(fitting, "Y")]
    return firsts[chosen], days[chosen].tolist(), unit
