"""The facts of a file, and the tidying that every source's values go through."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, NamedTuple

MAX_TEXT = 5000
MAX_NAMES = 500
WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(256)}
"""As the Metadata Working Group advises, bytes that are not UTF-8 are taken for Windows-1252."""

Position = tuple[float, float]
"""Latitude and longitude."""

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BOILERPLATE = re.compile(
    r"[A-Z ]*(DIGITAL CAMERA|Digital (Still )?Camera)|SONY DSC|SAMSUNG( CSC)?|<(Samsung|KENOX).*"
    r"|default|E[Xx][Ii][Ff]_.*|DCIM[\\/].*|Created with GIMP|User comments|[-_.? ]*"
    r"|(cof|dav|sdr|mde|rpt|btf|ptr|oznor)(_\w+)?"  # Huawei's shooting modes.
)


class DateSource(IntEnum):
    """Where a date came from, the most trusted first."""

    SIDECAR = 0
    TAKEOUT = 1
    CAMERA = 2
    DESCRIPTION = 3
    DIGITISED = 4
    GPS = 5
    NAME = 6
    UPLOADED = 7
    SAVED = 8
    FILE = 9
    """No source has one, so the time at which the file last changed stands in."""
    FOLDER = 10
    """The folder's name, which stands in for the time at which a file was scanned or saved."""


class Date(NamedTuple):
    """One source's word on when a file was taken."""

    source: DateSource
    seconds: float
    """The time on a clock at the scene, read as if it were UTC."""
    is_utc: bool = False
    """It really is UTC, and has yet to be moved to the time zone of the scene."""
    zone: float | None = None
    """How many seconds the clock is ahead of UTC, if the source tells."""
    span: int = 1
    """How many seconds it stands for: all of a year, if only that is written."""

    def holds(self, seconds: float) -> bool:
        return -1 < seconds - self.seconds < self.span


class Location(NamedTuple):
    """A place as the user's tools name it."""

    spot: str = ""
    town: str = ""
    region: str = ""
    country: str = ""


@dataclass(frozen=True)
class Facts:
    """What one source, or all of them together, says about a file."""

    dates: tuple[Date, ...] = ()
    position: Position | None = None
    location: Location | None = None
    title: str = ""
    caption: str = ""
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    rating: int | None = None
    """Up to five stars, or -1 for a rejected photo."""
    camera: str = ""


def merged(sources: Iterable[Facts]) -> Facts:
    """Dates, keywords and people add up. Anything else is the first that a source gives."""
    said = [facts for facts in sources if facts != _NOTHING]
    if len(said) == 1:
        return said[0]
    first: dict[str, Any] = {
        name: value
        for facts in reversed(said)
        for name in _FIELDS
        if (value := getattr(facts, name)) not in (None, "")
    }
    first["dates"] = tuple(date for facts in said for date in facts.dates)
    first["keywords"] = names(name for facts in said for name in facts.keywords)
    first["people"] = names(name for facts in said for name in facts.people)
    return Facts(**first)


def position(latitude: float, longitude: float) -> Position | None:
    # A phone with no fix writes 0, 0.
    valid = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if valid else None


def location(*parts: str) -> Location | None:
    return Location(*map(line, parts)) if any(map(line, parts)) else None


def rating(written: str) -> int | None:
    return int(written.partition(".")[0]) if re.fullmatch(r"(-1|[0-5])(\.\d+)?", written) else None


def camera(make: str, model: str) -> str:
    brand, model = line(make).partition(" ")[0], line(model)
    return model if brand.lower() in model.lower() else f"{brand} {model}".strip()


def line(written: str) -> str:
    return " ".join(_CONTROLS.sub(" ", written[:MAX_TEXT]).split())


def names(written: Iterable[str]) -> tuple[str, ...]:
    """Each once, whatever its case."""
    distinct: dict[str, str] = {}
    for name in filter(None, map(line, written)):
        distinct.setdefault(name.casefold(), name)
        if len(distinct) == MAX_NAMES:
            break
    return tuple(distinct.values())


def prose(*written: str) -> str:
    """A line each, without what cameras put into every caption."""
    lines = names(part for text in written for part in text[:MAX_TEXT].splitlines())
    return "\n".join(part for part in lines if not _BOILERPLATE.fullmatch(part))[:MAX_TEXT]


def comment(written: str) -> str:
    """EXIF's UserComment, unless a phone has filled it with its settings or with binary."""
    is_data = len(re.findall(r"[;=:{_]", written[:MAX_TEXT])) > 2 or _CONTROLS.search(written)
    return "" if is_data else written


_NOTHING = Facts()
_FIELDS = [field.name for field in fields(Facts)]
