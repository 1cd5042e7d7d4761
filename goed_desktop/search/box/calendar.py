"""Spans of days, as people type them."""

import re
from dataclasses import dataclass
from datetime import date

from goed_desktop.arrays.text_search import fold
from goed_desktop.search.box.relative import UNIT, relative, step
from goed_desktop.search.box.spelling import comparison, plain_date
from goed_desktop.search.query.period import MONTHS, Period
from goed_desktop.search.query.year import FEASTS, MONTH_NUMBERS, SHARES, in_year

_YEAR, _NUMBER = r"(1[89]\d\d|2[01]\d\d)", r"(\d\d?)"
_TO = r" (?:to|until|till|through|thru|-) |[–—]|\.\.|(?<=\d{4})-(?=\d{4}$|\d\d?[./])|(?<=[a-z])-"
_ANY_YEAR = 2020
"""A leap year."""


@dataclass(frozen=True)
class Calendar:
    """Reads dates as of one day, in one hemisphere."""

    today: date
    southern: bool = False

    def periods(self, typed: str) -> list[Period]:
        """Each thing that the text can mean: two for 3/4/2020, and none if it is no date."""
        text = plain_date(typed, self.today.year)
        if compared := comparison(text):
            word, rest = compared
            if age := re.fullmatch(rf"(\d{{1,3}}) {UNIT}(?: old)?", rest):
                day = self.today - step(age[2], int(age[1]))
                return [Period(day, day).opened(word)]
            is_recent = word == "since" or rest in MONTH_NUMBERS
            found = self._single(rest) or self._single(f"this {rest}" * is_recent)
            if found:
                return [period.opened(word) for period in found]
        elif found := self._single(text):
            return found
        if match := re.fullmatch(rf"(?:from )?{_YEAR} ?[-–/] ?(\d\d)", text):  # 2015-19.
            last = int(match[1]) + (int(match[2]) - int(match[1])) % 100
            text = f"{match[1]} to {last}"
        ends = _ends(text)
        return self._between(*ends) or self._between(*ends[::-1]) if len(ends) == 2 else []

    def yearly(self, typed: str) -> Period | None:
        """Days that come round each year, such as "June", "14 July" or "November to February"."""
        ends = [fold(end) for end in _ends(plain_date(typed, self.today.year))]
        found = [self._in_year(end, _ANY_YEAR) for end in ends if end and end not in SHARES]
        if len(found) != len(ends) or len(ends) > 2 or FEASTS.keys() & ends:
            return None
        first, last = found[0], found[-1]
        return Period(first.since, last.until) if first and last else None

    def _between(self, first: str, last: str) -> list[Period]:
        """The first may borrow the last's month and year. Both put day and month in one order."""
        found = []
        for one, other in zip(_readings(first), _readings(last), strict=True):
            if not (end := next((period.until for period in self._single(other)), None)):
                continue
            month = MONTHS[end.month - 1] * one.strip().isdecimal()
            for shared in ("", f"{month} {end.year}", f"{month} {end.year - 1}"):
                firsts = self._single(f"{one} {shared}")
                if firsts and firsts[0].since and firsts[0].since <= end:
                    found.append(Period(firsts[0].since, end))
                    break
        return list(dict.fromkeys(found))

    def _single(self, text: str) -> list[Period]:
        found = []
        for reading in dict.fromkeys(_readings(text)):
            words = fold(re.sub("[年月日년월일]", " ", reading))
            try:
                period = self._absolute(words) or relative(words, self.today, self._in_year)
            except ValueError:  # 30 February.
                continue
            if period and period.since and period.since.year <= self.today.year + 1:
                found.append(period)
        return list(dict.fromkeys(found))

    def _absolute(self, text: str) -> Period | None:
        if match := re.fullmatch(r"(?:(early|mid|late) )?(1[89]|20)?(\d0)s", text):
            year = int(match[2] or (19 if int(match[3]) > self.today.year % 100 else 20)) * 100
            skipped, years = (3 * (SHARES[match[1]][0] // 4), 4) if match[1] else (0, 10)
            return Period.lasting(date(year + int(match[3]) + skipped, 1, 1), years=years)
        if match := re.fullmatch(rf"winter {_YEAR} (?:\d\d)?(\d\d)", text):
            year = int(match[1]) + 1
            return self._in_year("winter", year) if year % 100 == int(match[2]) else None
        if match := re.fullmatch(rf"{_YEAR} {_NUMBER}(?: {_NUMBER})?", text):
            first = date(int(match[1]), int(match[2]), int(match[3] or 1))
            return Period(first, first) if match[3] else Period.lasting(first, months=1)
        if match := re.fullmatch(rf"{_NUMBER} {_YEAR}", text):
            return Period.lasting(date(int(match[2]), int(match[1]), 1), months=1)
        if match := re.fullmatch(rf"(?:year |(.+?) (?:in )?)?{_YEAR}", text):
            return self._in_year(match[1] or "", int(match[2]))
        if match := re.fullmatch(rf"{_YEAR} (.+)", text):
            return self._in_year(match[2], int(match[1]))
        return None

    def _in_year(self, part: str, year: int) -> Period | None:
        return in_year(part, year, southern=self.southern)


def _readings(text: str) -> tuple[str, str]:
    """With the day before the month, and after it. Dots are only ever used in the first way."""
    if match := re.fullmatch(rf"{_NUMBER}([-/.]){_NUMBER}\2{_YEAR}", text.strip()):
        first, mark, second, year = match.groups()
        usual = f"{year} {second} {first}"
        return usual, usual if mark == "." else f"{year} {first} {second}"
    return text, text


def _ends(text: str) -> list[str]:
    word, _, rest = text.partition(" ")
    if word == "between":
        return re.split(f" and | & |{_TO}", rest)
    return re.split(_TO, rest if word in ("from", "since") and re.search(_TO, rest) else text)
