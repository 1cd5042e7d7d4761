"""Spans of days, as people type them."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from goed_desktop.arrays.text_search import fold
from goed_desktop.search.box.period import MONTHS, Period

SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 0}
"""Their first months in the north. The winter of 2019 begins in December 2018."""
HOLIDAYS = {  # The month, the day, and how many days more.
    "christmas": (12, 24, 2),
    "christmas eve": (12, 24, 0),
    "christmas day": (12, 25, 0),
    "xmas": (12, 24, 2),
    "new year's eve": (12, 31, 1),
    "new year": (1, 0, 1),
    "halloween": (10, 31, 0),
    "valentine's day": (2, 14, 0),
}

_HOLIDAYS = {fold(name.replace("'", "")): days for name, days in HOLIDAYS.items()}
_MONTHS = {name[:end].lower(): n for n, name in enumerate(MONTHS, 1) for end in (3, None)}
_MONTHS["sept"] = 9
_YEAR, _NUMBER, _UNIT = r"(1[89]\d\d|2[01]\d\d)", r"(\d\d?)", r"(day|week|month|year)s?"
_RANGE = re.compile(r" (?:to|until|till|through|and|-) |[–—]|(?<=\d{4})-(?=\d{4}$)|(?<=[a-z])-")
_TIDY = re.compile(r"(?<=\d)(st|nd|rd|th)\b|['’]|\b(the|of) ")


@dataclass(frozen=True)
class Calendar:
    """Reads dates as of one day, in one hemisphere."""

    today: date
    southern: bool = False

    def periods(self, typed: str) -> list[Period]:
        """Each thing that the text can mean: two for 3/4/2020, and none if it is no date."""
        text = " ".join(_TIDY.sub("", typed.lower()).split()).strip(",.")
        word, _, rest = text.partition(" ")
        if found := self._single(text):
            return found
        if word in ("before", "after", "since", "until"):
            return [period.opened(word) for period in self._single(rest)]
        ends = _RANGE.split(rest if word in ("from", "between") else text)
        if len(ends) == 2 and len(lasts := self._single(ends[1])) == 1 and lasts[0].until:
            year, month = lasts[0].until.year, MONTHS[lasts[0].until.month - 1]
            shared = f"{month} {year}" if ends[0].strip().isdecimal() else year
            firsts = self._single(ends[0]) or self._single(f"{ends[0]} {shared}")
            if len(firsts) == 1 and firsts[0].since and firsts[0].since <= lasts[0].until:
                return [Period(firsts[0].since, lasts[0].until)]
        return []

    def _single(self, text: str) -> list[Period]:
        readings = [text]
        if match := re.fullmatch(rf"{_NUMBER}([-/.]){_NUMBER}\2{_YEAR}", text):
            first, mark, second, year = match.groups()
            readings = [f"{year} {second} {first}", *[f"{year} {first} {second}"] * (mark != ".")]
        found = []
        for reading in readings:
            words = fold(re.sub("[年月日년월일]", " ", reading))
            try:
                period = self._absolute(words) or self._relative(words)
            except ValueError:  # 30 February.
                continue
            if period and period.since and period.since.year <= self.today.year + 1:
                found.append(period)
        return list(dict.fromkeys(found))

    def _absolute(self, text: str) -> Period | None:
        if match := re.fullmatch(r"(1[89]|20)?(\d0)s", text):
            year = int(match[1] or (19 if int(match[2]) > self.today.year % 100 else 20)) * 100
            return Period.lasting(date(year + int(match[2]), 1, 1), years=10)
        if match := re.fullmatch(rf"winter {_YEAR} (?:\d\d)?(\d\d)", text):
            year = int(match[1]) + 1
            return self._in_year("winter", year) if year % 100 == int(match[2]) else None
        if match := re.fullmatch(rf"{_YEAR} {_NUMBER}(?: {_NUMBER})?", text):
            first = date(int(match[1]), int(match[2]), int(match[3] or 1))
            return Period(first, first) if match[3] else Period.lasting(first, months=1)
        if match := re.fullmatch(rf"{_NUMBER} {_YEAR}", text):
            return Period.lasting(date(int(match[2]), int(match[1]), 1), months=1)
        if match := re.fullmatch(rf"(?:(.+?) (?:in )?)?{_YEAR}", text):
            return self._in_year(match[1] or "", int(match[2]))
        if match := re.fullmatch(rf"{_YEAR} (.+)", text):
            return self._in_year(match[2], int(match[1]))
        return None

    def _in_year(self, part: str, year: int) -> Period | None:
        if not part:
            return Period.lasting(date(year, 1, 1), years=1)
        if part in _MONTHS:
            return Period.lasting(date(year, _MONTHS[part], 1), months=1)
        if part in SEASONS:
            month = (SEASONS[part] + 6 * self.southern) % 12
            return Period.lasting(date(year, 1, 1) + relativedelta(months=month - 1), months=3)
        if part in _HOLIDAYS:
            month, day, more = _HOLIDAYS[part]
            return Period.lasting(date(year, month, 1) + timedelta(day - 1), days=more + 1)
        if part == "easter":
            return Period.lasting(easter(year) - timedelta(2), days=4)
        match sorted(part.split()):
            case [number, name] if number.isdecimal() and len(number) < 3 and name in _MONTHS:
                return Period.lasting(date(year, _MONTHS[name], int(number)), days=1)
        return None

    def _relative(self, text: str) -> Period | None:
        text = {"today": "this day", "yesterday": "last day"}.get(text, text)
        if match := re.fullmatch(rf"(?:last|past) (\d{{1,3}}) {_UNIT}", text):
            start = self.today - _step(match[2], int(match[1]))
            return Period(start + timedelta(1), self.today)
        if match := re.fullmatch(rf"(this|last|an?|\d{{1,3}}(?= \w+ ago)) {_UNIT}( ago)?", text):
            back = {"this": 0, "last": 1, "a": 1, "an": 1}.get(match[1])
            if match[1].startswith("a") == bool(match[3]) or back is None:
                day = self.today - _step(match[2], int(match[1]) if back is None else back)
                return Period.around(day, match[2])
        if match := re.fullmatch(r"(.+?) ((?:this|last) year)", text):
            return self._in_year(match[1], self.today.year - match[2].startswith("last"))
        if match := re.fullmatch(r"(this|last) (.+)", text):
            for year in range(self.today.year + 1, self.today.year - 3, -1):
                period = self._in_year(match[2], year)
                edge = period and (period.since if match[1] == "this" else period.until)
                if edge and edge + timedelta(match[1] == "last") <= self.today:
                    return period
        return None


def _step(unit: str, count: int) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})
