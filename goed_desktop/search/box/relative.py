"""Dates that count back from today, such as "last summer" and "two weeks ago"."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from goed_desktop.search.query.period import Period
from goed_desktop.search.query.year import WEEKDAYS

UNIT = r"(day|week|month|year)s?"


def relative(text: str, today: date, part_of: Callable[[str, int], Period | None]) -> Period | None:
    """`part_of` gives the days of a month, season or holiday in some year."""
    text = {"today": "this day", "yesterday": "last day"}.get(text, text)
    if match := re.fullmatch(rf"(?:last|past) (\d{{1,3}}) {UNIT}", text):
        start = today - step(match[2], int(match[1]))
        return Period(start + timedelta(1), today)
    if match := re.fullmatch(rf"(this|last|an?|\d{{1,3}}(?= \w+ ago)) {UNIT}( ago)?", text):
        back = {"this": 0, "last": 1, "a": 1, "an": 1}.get(match[1])
        if match[1].startswith("a") == bool(match[3]) or back is None:
            day = today - step(match[2], int(match[1]) if back is None else back)
            return Period.around(day, match[2])
    if match := re.fullmatch(rf"(this|last) (weekend|{'|'.join(WEEKDAYS)})", text):
        more = int(match[2] == "weekend")
        latest = today - timedelta((1 + more) * (match[1] == "last"))
        back = (latest.weekday() - (5 if more else WEEKDAYS.index(match[2]))) % 7
        return Period.lasting(latest - timedelta(back), days=1 + more)
    if match := re.fullmatch(r"(.+?) (\d\d?) years? ago|(\d\d?) (\w+)s ago", text):
        if match[1]:
            return part_of(match[1], today.year - int(match[2]))
        if (last := relative(f"last {match[4]}", today, part_of)) and last.until:
            return part_of(match[4], last.until.year + 1 - int(match[3]))
    if match := re.fullmatch(r"(.+?) ((?:this|last) year)", text):
        return part_of(match[1], today.year - match[2].startswith("last"))
    if match := re.fullmatch(r"(this|last) (.+)", text):
        for year in range(today.year + 1, today.year - 3, -1):
            period = part_of(match[2], year)
            edge = period and (period.since if match[1] == "this" else period.until)
            if edge and edge + timedelta(match[1] == "last") <= today:
                return period
    return None


def step(unit: str, count: int) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})
