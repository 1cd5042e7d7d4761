"""What folders' names say: most people label their photos in no other way."""

import os
import re
from bisect import bisect_left
from calendar import timegm
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta
from numpy.typing import NDArray

from goed_desktop.arrays import Ints, Mask
from goed_desktop.arrays.text_search import Texts, fold
from goed_desktop.library.walk import is_within
from goed_desktop.media.metadata.fields import DateSource

_MONTHS = {name.lower(): n for n, names in enumerate(parserinfo.MONTHS, 1) for name in names}
_NAMED, _YEAR = rf"(?P<m>{'|'.join(_MONTHS)})", r"(?P<y>18[4-9]\d|19\d\d|20\d\d)"
_MONTH, _DAY = r"(?P<m>0[1-9]|1[0-2])", r"(?P<d>0[1-9]|[12]\d|3[01])"
_DATES = [  # In folded text, the most exact first.
    re.compile(rf"\b{pattern}\b")
    for pattern in (
        rf"{_YEAR} ?{_MONTH} ?{_DAY}",
        rf"(?P<d>\d\d?)(?:st|nd|rd|th)? {_NAMED} {_YEAR}",
        rf"{_NAMED} (?P<d>\d\d?)(?:st|nd|rd|th)? {_YEAR}",
        rf"(?P<d>1[3-9]|2\d|3[01]) {_MONTH} {_YEAR}",
        rf"{_MONTH} (?P<d>1[3-9]|2\d|3[01]) {_YEAR}",
        rf"\d\d? \d\d? {_YEAR}",  # The day may as well be the month.
        rf"{_YEAR} (?:{_MONTH})",
        rf"{_NAMED} {_YEAR}",
        rf"{_YEAR} {_NAMED}",
        rf"{_MONTH} {_YEAR}",
        rf"{_YEAR}s?",
    )
]
_NOT_ITS_OWN = (DateSource.DIGITISED, DateSource.UPLOADED, DateSource.SAVED, DateSource.FILE)


class FolderNames:
    """Answers with one flag a folder. A name covers the folders below it too."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.names = [os.path.basename(path) for path in paths]
        self._paths, self._texts = paths, Texts(self.names)

    def holding(self, words: str) -> Ints:
        """The folders whose own names hold these words in a row, with any date among them apart."""
        phrase = undated(words)
        parts = [phrase] * bool(phrase) + [
            w for w in fold(words).split() if w not in phrase.split()
        ]
        found = self._texts.holding(words)
        if len(parts) > 1:
            rows, times = np.unique(
                np.concatenate([self._texts.holding(part) for part in parts]), return_counts=True
            )
            found = np.union1d(found, rows[times == len(parts)])
        return found

    def telling(self, words: str) -> Ints:
        """As `holding`, but for a folder that is the whole library and so tells no photos apart."""
        found = self.holding(words)
        return (
            found[self.below[1][found] - self.below[0][found] < len(self.names) - 1]
            if len(found)
            else found
        )

    def starting(self, typed: str) -> Ints:
        return self._texts.holding(typed, unfinished=True)

    def is_whole_name(self, words: str) -> bool:
        """With or without its date."""
        return any(undated(self.names[at]) == undated(words) for at in self.holding(words))

    def under(self, folders: Ints) -> Mask:
        steps = np.zeros(len(self.names) + 1, int)
        np.add.at(steps, self.below[0][folders], 1)
        np.add.at(steps, self.below[1][folders], -1)
        found = np.cumsum(steps[:-1]) > 0
        found[folders] = True
        return found

    @cached_property
    def below(self) -> tuple[Ints, Ints]:
        """Where each folder's subfolders start and stop."""
        starts, stops = (
            np.array([bisect_left(self._paths, path + end) for path in self._paths], int)
            for end in (os.sep, chr(ord(os.sep) + 1))
        )
        return starts, stops


def undated(name: str) -> str:
    text = fold(name)
    for pattern in _DATES:
        text = pattern.sub("", text)
    return " ".join(text.split())


def date_by_folder(files: NDArray[Any], folder: str, roots: Sequence[str]) -> None:
    """Give the folder's date to its files that only know when they were scanned or saved."""
    lacking = np.isin(files["dated_by"], _NOT_ITS_OWN)
    if lacking.any() and (span := _span_of(folder, roots)):
        is_inside = (files["date"] >= span[0]) & (files["date"] < span[1])
        files["date"][lacking & ~is_inside] = span[0]
        is_guess = ~is_inside | (files["dated_by"] == DateSource.FILE)
        files["dated_by"][lacking & is_guess] = DateSource.FOLDER


def _span_of(folder: str, roots: Sequence[str]) -> tuple[int, int] | None:
    """By the nearest name with a year. The names below it may add to that, as in 1987/06."""
    text = ""
    while is_within(folder, roots) and (name := os.path.basename(folder)):
        text = f"{fold(name)} {text}"
        if match := next(filter(None, (pattern.search(text) for pattern in _DATES)), None):
            said = match.groupdict()
            month = _MONTHS.get(said.get("m", "")) or int(said.get("m", 1))
            unit = "days" if "d" in said else "months" if "m" in said else "years"
            first = date(int(said["y"]), month, 1) + relativedelta(day=int(said.get("d", 1)))
            stop = first + relativedelta(**{unit: 10 if match[0].endswith("0s") else 1})
            if first <= date.today():
                return timegm(first.timetuple()), timegm(stop.timetuple())
        folder = os.path.dirname(folder)
    return None
