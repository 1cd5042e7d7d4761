"""Filters that narrow questions and results alike."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.base.errors import UserError
from goed_desktop.base.paths import absolute
from goed_desktop.library.faces.names import called
from goed_desktop.library.photos import Photos
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.period import Period

FORMATS = ("JPEG", "HEIC", "RAW", "PNG", "WebP", "AVIF", "JXL", "TIFF", "GIF", "BMP", "PSD", "JP2")
MEDIA = ("photos", "videos")
_EARTH_RADIUS_KM = 6371


class Within(NamedTuple):
    """Another search's matches, as they were when the user chose to search within them."""

    title: str
    hashes: tuple[int, ...]


@dataclass(frozen=True)
class Scope:
    """Which photos a search is about."""

    folder: str | None = None
    since: date | None = None
    until: date | None = None
    """Inclusive."""
    formats: tuple[str, ...] = ()
    near: tuple[float, float, float] | None = None
    """Latitude, longitude and a distance in kilometres."""
    offline: bool = False
    """Whether photos on unplugged drives count."""
    within: Within | None = None
    place: str | None = None
    """A town, region or country, by any of its names."""
    mentions: str | None = None
    """Words that must all stand in the file's name, folders, tags, title, caption or picture."""
    rating: int | None = None
    """At least so many stars."""
    tags: tuple[str, ...] = ()
    """Whole keywords or people's names, all of them."""
    camera: str | None = None
    only: str | None = None
    """Either "photos" or "videos"."""
    people: tuple[str, ...] = ()
    """All of them, by their faces or by the files' metadata."""
    conditions: tuple[Chip, ...] = ()
    """Whatever else the box can say, such as "or" and "not". A photo must pass them all."""

    def __post_init__(self) -> None:
        given = [self.formats] if isinstance(self.formats, str) else self.formats
        tidied: dict[str, Any] = {
            "folder": self.folder and absolute(self.folder),
            "formats": tuple(map(_format_named, given)),
            "since": _day(self.since),
            "until": _day(self.until),
            "tags": (self.tags,) if isinstance(self.tags, str) else tuple(self.tags),
            "people": (self.people,) if isinstance(self.people, str) else tuple(self.people),
        }
        for name in ("place", "mentions", "camera"):
            text = getattr(self, name)
            if text is not None and not (isinstance(text, str) and text.strip()):
                raise UserError(f"{name} needs some text, not {text!r}")
        if not all(isinstance(each, str) and each.strip() for each in tidied["people"]):
            raise UserError(f"people needs names, not {self.people!r}")
        if self.rating not in (None, *range(6)):
            raise UserError(f"A rating is a number of stars from 0 to 5, not {self.rating!r}")
        if self.only not in (None, *MEDIA):
            raise UserError(f'only is "photos" or "videos", not {self.only!r}')
        for name, value in tidied.items():
            object.__setattr__(self, name, value)

    @property
    def has_filters(self) -> bool:
        return self != Scope(offline=self.offline)

    @property
    def chips(self) -> list[Chip]:
        """The filters that the box shows."""
        single = {
            Kind.ONLY: self.only,
            Kind.MENTIONS: self.mentions,
            Kind.PLACE: self.place,
            Kind.DATES: Period(self.since, self.until) if self.since or self.until else None,
            Kind.CAMERA: self.camera,
            Kind.STARS: None if self.rating is None else (self.rating, 5),
        }
        return [
            *(Chip(Kind.PERSON, name) for name in self.people),
            *(Chip(Kind.TAG, name) for name in self.tags),
            *(Chip(kind, value) for kind, value in single.items() if value),
            *self.conditions,
        ]

    @property
    def written(self) -> list[str]:
        """The words and phrases that it looks for in what is written in photos."""
        wanted = [leaf for chip in self.chips if chip.kind is not Kind.NOT for leaf in chip.leaves]
        words = " ".join(chip.value for chip in wanted if chip.kind is Kind.MENTIONS).split()
        return words + [chip.value for chip in wanted if chip.kind is Kind.WRITTEN]

    @property
    def goes_by_faces(self) -> bool:
        """A typed name is a tag, which faces carry too."""
        leaves = (leaf for chip in self.chips for leaf in chip.leaves)
        return any(
            kind is Kind.PERSON or (kind is Kind.TAG and called(value)) for kind, value in leaves
        )

    def allows(self, photos: Photos) -> Mask:
        allowed = np.ones(len(photos), bool) if self.offline else ~photos.offline
        for chip in self.chips:
            allowed &= chip.allows(photos)
        if self.folder:
            allowed &= photos.within(self.folder)
        if self.formats:
            allowed &= np.isin(photos.format.view("u4"), np.array(self.formats, "S4").view("u4"))
        if self.near:
            allowed &= _is_near(photos, *self.near)
        if self.within:
            chosen = np.zeros(len(photos), bool)
            chosen[photos.by_hash.find(list(self.within.hashes))[0]] = True
            allowed &= chosen
        return allowed


def _format_named(name: str) -> str:
    known = {each.upper(): each for each in FORMATS} | {
        "JPG": "JPEG",
        "TIF": "TIFF",
        "HEIF": "HEIC",
    }
    if (spelling := name.upper().lstrip(".")) not in known:
        raise UserError(f"Unknown file type {name!r}. Choose from {', '.join(FORMATS)}")
    return known[spelling]


def _day(value: object) -> date | None:
    if value is None or isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    raise UserError(f"since and until are dates, not {value!r}")


def _is_near(photos: Photos, latitude: float, longitude: float, kilometres: float) -> Mask:
    north, east = np.radians(photos.latitude - latitude), np.radians(photos.longitude - longitude)
    narrowing = np.cos(np.radians(photos.latitude)) * np.cos(np.radians(latitude))
    haversine = np.sin(north / 2) ** 2 + narrowing * np.sin(east / 2) ** 2
    near: Mask = haversine <= np.sin(kilometres / _EARTH_RADIUS_KM / 2) ** 2
    return near
