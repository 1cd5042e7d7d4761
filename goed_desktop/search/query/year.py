"""The parts of a year that have names: months, seasons and holidays."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from goed_desktop.arrays.text_search import fold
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
SHARES = {  # Of a year: the first month, and how many.
    "early": (1, 4),
    "mid": (5, 4),
    "late": (9, 4),
    "first half": (1, 6),
    "second half": (7, 6),
    **{f"q{quarter + 1}": (3 * quarter + 1, 3) for quarter in range(4)},
}
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
OF_THE_WEEK = {name: [day] for day, name in enumerate(WEEKDAYS)} | {
    "weekday": [0, 1, 2, 3, 4],
    "weekend": [5, 6],
}


def in_year(part: str, year: int, *, southern: bool = False) -> Period | None:
    if not part:
        return Period.lasting(date(year, 1, 1), years=1)
    if part in MONTH_NUMBERS or part in SHARES:
        month, months = SHARES.get(part) or (MONTH_NUMBERS[part], 1)
        return Period.lasting(date(year, month, 1), months=months)
    if part in SEASONS:
        month = (SEASONS[part] + 6 * southern) % 12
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
                re.fullmatch(r"\d\d?", number)
                and whole.until
                and 0 < int(number) <= whole.until.day
            ):
                return Period.lasting(whole.until.replace(day=int(number)), days=1)
    return None
