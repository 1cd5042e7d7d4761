"""A date as metadata or a file's name writes it: how exact it is, and in which time zone."""

import re
import time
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
_YEAR, _MONTH, _DAY = r"(?P<y>(?:19|20)\d\d)", r"(?P<m>0[1-9]|1[0-2])", r"(?P<d>[0-3]\d)"
_CLOCK = (
    r"(?:(?P<h>[01]?\d|2[0-3])[-_.:h ](?P<n>[0-5]\d)[-_.:m ](?P<s>[0-5]\d)"
    r"|(?P<H>[01]\d|2[0-3])(?P<N>[0-5]\d)(?P<S>[0-5]\d))(?:\d{3})?(?!\d)(?:\s?(?P<half>[ap])m\b)?"
)
_THEN_CLOCK = rf"(?:\D{{0,8}}?{_CLOCK}|(?!\d))"  # " at ", " um ", " à " and so on.
_PATTERNS = [
    re.compile(pattern + _THEN_CLOCK)
    for pattern in (
        rf"(?<!\d){_YEAR}(?P<gap>[-_. ]){_MONTH}(?P=gap){_DAY}",
        rf"(?<!\d){_YEAR}年(?P<m>\d\d?)月(?P<d>\d\d?)日",
        rf"(?:^|[\W_])[^\W\d]*{_YEAR}{_MONTH}{_DAY}(?![a-f]+\d)",  # Not inside a hash.
        # With dashes the day may as well be the month, except in Telegram's exports.
        rf"(?<![\d.]){_DAY}\.{_MONTH}\.{_YEAR}",
        rf"@{_DAY}-{_MONTH}-{_YEAR}",
    )
]
_SERIAL_NUMBER = re.compile(r"(?<![a-z])(order|invoice|item|id|no|nr|ref|sku|isbn)[\W_]*\d{8}")
_UNIX_TIME = re.compile(r"(?:fb_img_|img_|mmexport|wx_camera_|line_)?(1[2-9]\d{8})\d{3}(?![\da-z])")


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


def name_dates(name: str) -> tuple[Date, ...]:
    name = _SERIAL_NUMBER.sub("", name.lower())
    if counted := _UNIX_TIME.match(name):
        found: tuple[Date, ...] = (Date(DateSource.NAME, int(counted[1]), is_utc=True),)
    else:
        matches = filter(None, (pattern.search(name) for pattern in _PATTERNS))
        # Pixel phones name their files in UTC.
        found = dates(DateSource.NAME, *map(_time, matches), is_utc=name.startswith("pxl_"))
    return tuple(date for date in found if date.seconds < time.time() + 2 * 86400)[:1]


def _time(match: re.Match[str]) -> str:
    day = f"{match['y']}-{match['m']}-{match['d']}"
    if not (match["h"] or match["H"]):
        return day
    hour, minute, second = (int(match[key] or match[key.upper()] or 0) for key in "hns")
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "p")
    return f"{day} {hour}:{minute}:{second}"
