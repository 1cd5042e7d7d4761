"""A span of days, and what to call it."""

import re
from datetime import date, timedelta
from typing import NamedTuple, Self

from dateutil.relativedelta import relativedelta

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DAY = timedelta(1)


class Period(NamedTuple):
    """Both ends count, and either may be open."""

    since: date | None
    until: date | None

    @classmethod
    def lasting(cls, first: date, *, years: int = 0, months: int = 0, days: int = 0) -> Self:
        return cls(first, first + relativedelta(years=years, months=months, days=days - 1))

    @classmethod
    def around(cls, day: date, unit: str) -> Self:
        """The year, month, week or day that holds this day."""
        if unit == "year":
            return cls.lasting(day.replace(month=1, day=1), years=1)
        if unit == "month":
            return cls.lasting(day.replace(day=1), months=1)
        return cls.lasting(day - day.weekday() * _DAY, days=7) if unit == "week" else cls(day, day)

    def opened(self, word: str) -> "Period":
        """The time "before", "until", "since" or "after" this period."""
        if word in ("before", "until"):
            return Period(None, self.until if word == "until" else self.since and self.since - _DAY)
        return Period(self.since if word == "since" else self.until and self.until + _DAY, None)

    def overlap(self, other: "Period") -> "Period | None":
        since = max(filter(None, (self.since, other.since)), default=None)
        until = min(filter(None, (self.until, other.until)), default=None)
        return None if since and until and since > until else Period(since, until)

    @property
    def yearly_label(self) -> str:
        return re.sub(r" \d{4}", "", self.label)

    @property
    def label(self) -> str:
        """As short as is exact, and in a form that can be typed."""
        since, until = self
        firsts = [(since.month, since.day)] if since else []
        if until and until < date.max:
            firsts.append(((until + _DAY).month, (until + _DAY).day))
        years, months = set(firsts) <= {(1, 1)}, all(day == 1 for _, day in firsts)

        def named(day: date, letters: int | None = None) -> str:
            parts = [str(day.day), MONTHS[day.month - 1][:letters], str(day.year)]
            return " ".join(parts[2 if years else 1 if months else 0 :])

        if not (since and until):
            return f"since {named(since)}" if since else f"until {named(until)}" if until else ""
        if (first := named(since, 3)) == (last := named(until, 3)):
            return named(since)
        shared = f" {MONTHS[until.month - 1][:3]} {until.year}"
        return f"{first.removesuffix(shared).removesuffix(f' {until.year}')} – {last}"
