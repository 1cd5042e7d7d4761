"""A date as some source writes it: how exact it is, and in which time zone."""

import re
from calendar import isleap, monthrange
from datetime import UTC, datetime

from goed_desktop.media.metadata.fields import Date, DateSource

MINUTE, HOUR, DAY = 60, 3600, 86400

_TIME = re.compile(
    r"(\d{4})(?:[-:/.] ?(\d\d?)(?:[-:/.] ?(\d\d?)"
    r"(?:[T :]+(\d\d?)[:.] ?(\d\d?)(?:[:.] ?(\d\d?)(\.\d+)?)?)?)?)?(?!\d)"
)
_ZONE = re.compile(r" ?(?:(Z|UTC)|([-+])(0\d|1[0-4]):?([0-5]\d)?)")
_EPOCHS = (0, -2082844800)  # Of Unix and of QuickTime.
FIRST_YEAR = 1826


def dates(source: DateSource, *written: str, is_utc: bool = False) -> tuple[Date, ...]:
    """Those that can be true, among times as EXIF, IPTC and XMP write them."""
    found = (parse_date(source, text, is_utc) for text in written)
    return tuple(date for date in found if date and not is_unset(date))


def parse_date(source: DateSource, written: str, is_utc: bool = False) -> Date | None:
    if not (match := _TIME.match(written := written.strip())):
        return None
    year, month, day, hour, minute, second = map(int, match.groups("0")[:6])
    if year < FIRST_YEAR or hour > 24:
        return None
    try:  # An unknown month or day is left out, or written as zero.
        midnight = datetime(year, month or 1, day or 1, tzinfo=UTC).timestamp()
    except ValueError:
        return None
    seconds = midnight + hour * HOUR + minute * MINUTE + second + float(match[7] or 0)
    if not (month and day and match[4]):
        days = 365 + isleap(year) if not month else 1 if day else monthrange(year, month)[1]
        return Date(source, midnight, span=days * DAY)
    zone = None
    if stated := _ZONE.fullmatch(written, match.end()):
        letters, sign, hours, minutes = stated.groups("")
        zone = (int(hours or 0) * HOUR + int(minutes or 0) * MINUTE) * (-1 if sign == "-" else 1)
        is_utc |= bool(letters) and seconds != midnight  # Midnight stands for the whole day.
    return Date(source, seconds, is_utc, zone, 1 if match[6] else MINUTE)


def is_unset(date: Date) -> bool:
    """Whether it is from the first day of a clock that began at zero, in any time zone."""
    # Someone may well write that a print is of 1970, or of the evening before it.
    is_by_hand = date.source is DateSource.DESCRIPTION and not date.zone
    earliest = 0 if is_by_hand else -12 * HOUR
    return date.span <= DAY and any(earliest <= date.seconds - epoch < DAY for epoch in _EPOCHS)


def are_zones_apart(seconds: float, slack: float = 2) -> bool:
    """Whether two clocks that differ by so much may show one moment."""
    return abs(seconds) <= 14 * HOUR + slack and (seconds + slack) % (HOUR / 4) < 2 * slack
