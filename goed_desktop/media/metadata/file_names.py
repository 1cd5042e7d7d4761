"""The dates in the names that phones, messengers and screenshot tools give their files."""

import re
import time

from goed_desktop.media.metadata.dates import dates
from goed_desktop.media.metadata.fields import Date, DateSource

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
