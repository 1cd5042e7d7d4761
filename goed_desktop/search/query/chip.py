"""A chip is one exact filter. Chips nest, to say "or", "and" and "not"."""

from datetime import date
from enum import Enum
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.base.text import counted
from goed_desktop.library.faces.names import showing
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.search.query.ready_made import ready_made

_DAY = 86400
_MEASURED: WeakKeyDictionary[Photos, dict[str, Mask]] = WeakKeyDictionary()
"""Each mark asks again."""


class Kind(Enum):
    """What a chip filters on, and so what its value is. The names are stored."""

    TAG = "tag"
    PERSON = "person"
    MENTIONS = "mentions"
    WRITTEN = "written"
    FOLDER = "folder"
    """Words in the name of a folder, at any depth."""
    PLACE = "place"
    DATES = "dates"
    """A `Period`."""
    YEARLY = "yearly"
    """A `Period` whose days count in any year."""
    CAMERA = "camera"
    STARS = "stars"
    """The least and the most."""
    SECONDS = "seconds"
    """A video's least and most. The most may be None."""
    ONLY = "only"
    FORMAT = "format"
    LOOKS = "looks"
    """The title of a ready-made search, such as "Screenshots"."""
    HAS = "has"
    """A "place" or a "date"."""
    ANY = "any"
    ALL = "all"
    NOT = "not"
    """These three hold a tuple of chips."""


NAMING = set(Kind) - {
    Kind.DATES,
    Kind.YEARLY,
    Kind.STARS,
    Kind.SECONDS,
    Kind.ANY,
    Kind.ALL,
    Kind.NOT,
}
"""The kinds whose value is text."""


class Chip(NamedTuple):
    """A filter's kind and value."""

    kind: Kind
    value: Any

    @property
    def parts(self) -> tuple["Chip", ...]:
        return self.value if self.kind in (Kind.ANY, Kind.ALL, Kind.NOT) else ()

    @property
    def leaves(self) -> list["Chip"]:
        return [leaf for part in self.parts for leaf in part.leaves] or [self]

    @property
    def subject(self) -> Kind:
        """The kind of its first plain chip."""
        return self.leaves[0].kind

    @property
    def negated(self) -> "Chip":
        return self.parts[0] if self.kind is Kind.NOT else Chip(Kind.NOT, (self,))

    @property
    def label(self) -> str:
        if self.kind is Kind.ONLY:
            return f"Only {self.value}"
        return str(self.value) if self.kind is Kind.PLACE else self.words

    @property
    def words(self) -> str:
        """Its label without a place's region and country."""
        return _words(self)

    def allows(self, photos: Photos) -> Mask:
        allowed: Mask
        match self.kind, self.value:
            case Kind.ANY, parts:
                allowed = np.logical_or.reduce([part.allows(photos) for part in parts])
            case Kind.ALL, parts:
                allowed = np.logical_and.reduce([part.allows(photos) for part in parts])
            case Kind.NOT, (part,):
                allowed = ~part.allows(photos)
            case Kind.TAG, name:
                allowed = photos.finder.tagged(name) | showing(photos, name)
            case Kind.PERSON, name:
                allowed = showing(photos, name)
            case Kind.MENTIONS, words:
                allowed = photos.finder.mentioning(words)
            case Kind.WRITTEN, phrase:
                allowed = photos.finder.showing(phrase)
            case Kind.FOLDER, words:
                allowed = photos.finder.filed_under(words)
            case Kind.PLACE, name:
                allowed = photos.finder.in_place(name)
            case Kind.CAMERA, name:
                allowed = photos.finder.taken_with(name)
            case Kind.DATES, (since, until):
                allowed = photos.date >= (_start_of(since) if since else -np.inf)
                allowed &= photos.date < (_start_of(until) + _DAY if until else np.inf)
            case Kind.YEARLY, (since, until):
                allowed = _in_any_year(photos, since, until)
            case Kind.STARS, (least, most):  # A rejected photo has -1.
                allowed = (photos.rating <= most) & (
                    photos.rating >= least - (not least and most < 5)
                )
            case Kind.SECONDS, (least, most):
                allowed = (photos.duration >= least) & (photos.duration <= (most or np.inf))
                allowed &= photos.video
            case Kind.ONLY, media:
                allowed = photos.video == (media == "videos")
            case Kind.FORMAT, name:
                allowed = photos.format == name.encode()
            case Kind.LOOKS, title:
                known = _MEASURED.setdefault(photos, {})
                if title not in known:
                    search = ready_made(title)
                    known[title] = (
                        search.log_odds(photos) > 0 if search else np.zeros(len(photos), bool)
                    )
                allowed = known[title]
            case Kind.HAS, "place":
                allowed = photos.finder.places.known
            case _:
                allowed = photos.dated_by != DateSource.FILE
        return allowed


def joined(kind: Kind, chips: list[Chip]) -> Chip:
    """`ANY` or `ALL` of them, as flat as can be."""
    parts = dict.fromkeys(
        p for chip in chips for p in (chip.parts if chip.kind is kind else [chip])
    )
    return Chip(kind, tuple(parts)) if len(parts) > 1 else next(iter(parts))


def _words(chip: Chip) -> str:
    match chip:
        case Kind.NOT, (Chip(Kind.HAS | Kind.ONLY, what),):
            return f"no {what}"
        case Kind.NOT, (Chip(Kind.LOOKS, title),):
            return f"{'no' if title.endswith('s') else 'not'} {title.lower()}"
        case Kind.NOT, (Chip(Kind.YEARLY, period),):
            return f"not in {period.yearly_label}"
        case Kind.NOT, (Chip(Kind.DATES, (None, _) | (_, None) as period),):
            return str(period.opened("before" if period.since else "after").label)
        case Kind.NOT, (Chip(Kind.ANY, _) as part,) if " or " in part.words:
            return f"neither {part.words.replace(' or ', ' nor ')}"
        case Kind.NOT, (part,):
            return f"not ({part.words})" if part.kind is Kind.ALL else f"not {part.words}"
        case Kind.ANY | Kind.ALL, parts:
            if parts[0].kind is Kind.ALL and parts[-1].kind is Kind.FOLDER:
                return _words(parts[-1])  # The folder "Lisbon 2019", and all else from then.
            # A name that is a place and a folder too is one thing to the user.
            names: dict[str, str] = {}
            for part in parts:
                name = f"({part.words})" if part.kind is Kind.ALL else part.words
                names.setdefault(name.casefold(), name)
            return (" or " if chip.kind is Kind.ANY else " and ").join(names.values())
        case Kind.DATES, period:
            return str(period.label)
        case Kind.YEARLY, period:
            return f"every {period.yearly_label}"
        case Kind.STARS, (least, most):
            return _stars(least, most)
        case Kind.SECONDS, (least, most):
            return f"videos under {_length(most)}" if most else f"videos over {_length(least)}"
        case Kind.WRITTEN, phrase:
            return f"says {phrase}"
        case Kind.HAS, what:
            return f"has a {what}"
    return str(chip.value).partition(",")[0] if chip.kind is Kind.PLACE else str(chip.value)


def _stars(least: int, most: int) -> str:
    if most <= 0:
        return "unrated" if most == 0 else "rejected"
    if most == 5:
        return f"{least}{'+' * (least < 5)} stars"
    if least == most:
        return f"exactly {counted(most, 'star')}"
    return f"{least}–{most} stars" if least > 0 else f"up to {counted(most, 'star')}"


def _length(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")


def _start_of(day: date) -> int:
    return (day - date(1970, 1, 1)).days * _DAY


def _in_any_year(photos: Photos, since: date, until: date) -> Mask:
    """By a table of days, since a million dates are slow to take apart."""
    days = np.arange("1800", "2200", dtype="M8[D]")
    months = days.astype("M8[M]")
    numbers = (months.astype(int) % 12 + 1) * 100 + (days - months).astype(int) + 1
    first, last = (day.month * 100 + day.day for day in (since, until))
    join = np.logical_and if first <= last else np.logical_or
    table = join(numbers >= first, numbers <= last)
    return np.asarray(
        table.take((photos.date / _DAY - days[0].astype(int)).astype(int), mode="clip")
    )
