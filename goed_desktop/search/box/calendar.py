"""Spans of days, as people type them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from goed_desktop.arrays.text_search import fold
from goed_desktop.search.box.spelling import comparison, plain_date
from goed_desktop.search.query.period import MONTHS, Period

SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 0}
"""Their first months in the north. The winter of 2019 begins in December 2018."""
HOLIDAYS = {  # The month, the day, and how many days more.
    "christmas": (12, 24, 2),
    "christmas eve": (12, 24, 0),
    "christmas day": (12, 25, 0),
    "boxing day": (12, 26, 0),
    "new year's eve": (12, 31, 1),
    "new year's day": (1, 1, 0),
    "new year": (1, 0, 1),
    "halloween": (10, 31, 0),
    "valentine's day": (2, 14, 0),
    "st patrick's day": (3, 17, 0),
}
# Those that move: the first day in a year, and how many days more.
FEASTS: dict[str, tuple[Callable[[int], date], int]] = {
    "easter": (lambda year: easter(year) - timedelta(2), 3),
    "easter sunday": (easter, 0),
    "good friday": (lambda year: easter(year) - timedelta(2), 0),
    "thanksgiving": (lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)), 3),
}
MONTH_NUMBERS = {name[:end].lower(): n for n, name in enumerate(MONTHS, 1) for end in (3, None)}
MONTH_NUMBERS["sept"] = 9

_HOLIDAYS = {fold(name.replace("'", "")): days for name, days in HOLIDAYS.items()}
_SHARES = {  # Of a year: the first month, and how many.
    "early": (1, 4),
    "mid": (5, 4),
    "late": (9, 4),
    "first half": (1, 6),
    "second half": (7, 6),
    **{f"q{quarter + 1}": (3 * quarter + 1, 3) for quarter in range(4)},
}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_YEAR, _NUMBER, _UNIT = r"(1[89]\d\d|2[01]\d\d)", r"(\d\d?)", r"(day|week|month|year)s?"
_TO = r" (?:to|until|till|through|thru|-) |[–—]|\.\.|(?<=\d{4})-(?=\d{4}$)|(?<=[a-z])-"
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
            if age := re.fullmatch(rf"(\d{{1,3}}) {_UNIT}(?: old)?", rest):
                day = self.today - _step(age[2], int(age[1]))
                return [Period(day, day).opened(word)]
            is_recent = word == "since" or rest in MONTH_NUMBERS
            found = self._single(rest) or self._single(f"this {rest}" * is_recent)
            return [period.opened(word) for period in found]
        if found := self._single(text):
            return found
        if match := re.fullmatch(rf"(?:from )?{_YEAR} ?[-–/] ?(\d\d)", text):  # 2015-19.
            last = int(match[1]) + (int(match[2]) - int(match[1])) % 100
            text = f"{match[1]} to {last}"
        ends = _ends(text)
        if len(ends) == 2 and len(lasts := self._single(ends[1])) == 1 and (end := lasts[0].until):
            month = MONTHS[end.month - 1] * ends[0].strip().isdecimal()
            for shared in ("", f"{month} {end.year}", f"{month} {end.year - 1}"):
                firsts = self._single(f"{ends[0]} {shared}")
                if len(firsts) == 1 and firsts[0].since and firsts[0].since <= end:
                    return [Period(firsts[0].since, end)]
        return []

    def yearly(self, typed: str) -> Period | None:
        """Days that come round each year, such as "June", "14 July" or "November to February"."""
        ends = [fold(end) for end in _ends(plain_date(typed, self.today.year))]
        found = [self._in_year(end, _ANY_YEAR) for end in ends if end and end not in _SHARES]
        if len(found) != len(ends) or len(ends) > 2 or FEASTS.keys() & ends:
            return None
        first, last = found[0], found[-1]
        return Period(first.since, last.until) if first and last else None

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
        if match := re.fullmatch(r"(?:(early|mid|late) )?(1[89]|20)?(\d0)s", text):
            year = int(match[2] or (19 if int(match[3]) > self.today.year % 100 else 20)) * 100
            skipped, years = (3 * (_SHARES[match[1]][0] // 4), 4) if match[1] else (0, 10)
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
        if not part:
            return Period.lasting(date(year, 1, 1), years=1)
        if part in MONTH_NUMBERS or part in _SHARES:
            month, months = _SHARES.get(part) or (MONTH_NUMBERS[part], 1)
            return Period.lasting(date(year, month, 1), months=months)
        if part in SEASONS:
            month = (SEASONS[part] + 6 * self.southern) % 12
            return Period.lasting(date(year, 1, 1) + relativedelta(months=month - 1), months=3)
        if part in _HOLIDAYS:
            month, day, more = _HOLIDAYS[part]
            return Period.lasting(date(year, month, 1) + timedelta(day - 1), days=more + 1)
        if part in FEASTS:
            first, more = FEASTS[part]
            return Period.lasting(first(year), days=more + 1)
        match sorted(part.split()):
            case [number, name] if name in MONTH_NUMBERS:
                whole = Period.lasting(date(year, MONTH_NUMBERS[name], 1), months=1)
                if (
                    re.fullmatch(_NUMBER, number)
                    and whole.until
                    and 0 < int(number) <= whole.until.day
                ):
                    return Period.lasting(whole.until.replace(day=int(number)), days=1)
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
        if match := re.fullmatch(rf"(this|last) (weekend|{'|'.join(_WEEKDAYS)})", text):
            more = int(match[2] == "weekend")
            latest = self.today - timedelta((1 + more) * (match[1] == "last"))
            back = (latest.weekday() - (5 if more else _WEEKDAYS.index(match[2]))) % 7
            return Period.lasting(latest - timedelta(back), days=1 + more)
        if match := re.fullmatch(r"(.+?) (\d\d?) years? ago|(\d\d?) (\w+)s ago", text):
            if match[1]:
                return self._in_year(match[1], self.today.year - int(match[2]))
            if (last := self._relative(f"last {match[4]}")) and last.until:
                return self._in_year(match[4], last.until.year + 1 - int(match[3]))
        if match := re.fullmatch(r"(.+?) ((?:this|last) year)", text):
            return self._in_year(match[1], self.today.year - match[2].startswith("last"))
        if match := re.fullmatch(r"(this|last) (.+)", text):
            for year in range(self.today.year + 1, self.today.year - 3, -1):
                period = self._in_year(match[2], year)
                edge = period and (period.since if match[1] == "this" else period.until)
                if edge and edge + timedelta(match[1] == "last") <= self.today:
                    return period
        return None


def _ends(text: str) -> list[str]:
    word, _, rest = text.partition(" ")
    if word == "between":
        return re.split(f" and |{_TO}", rest)
    return re.split(_TO, rest if word == "from" and re.search(_TO, rest) else text)


def _step(unit: str, count: int) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})
