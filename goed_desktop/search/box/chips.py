"""A chip is one of a scope's exact filters, as the box shows it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple

from goed_desktop.search.box.period import Period
from goed_desktop.search.query.scope import Scope


class Kind(Enum):
    """What a chip filters on. The value is the scope's field, but for dates, which have two."""

    TAG = "tags"
    MENTIONS = "mentions"
    PLACE = "place"
    DATES = "dates"
    CAMERA = "camera"
    RATING = "rating"
    ONLY = "only"
    FOLDER = "folder"


class Chip(NamedTuple):
    """A filter's kind and value."""

    kind: Kind
    value: Any

    @property
    def label(self) -> str:
        if self.kind is Kind.DATES:
            return str(self.value.label)
        if self.kind is Kind.ONLY:
            return f"Only {self.value}"
        if self.kind is Kind.RATING:
            return f"{self.value}{'+' * (self.value < 5)} stars"
        return os.path.basename(self.value) if self.kind is Kind.FOLDER else str(self.value)

    @property
    def words(self) -> str:
        """Its label without a place's region and country."""
        if self.kind is Kind.ONLY:
            return str(self.value)
        return self.label.partition(",")[0] if self.kind is Kind.PLACE else self.label


def chips_of(scope: Scope) -> list[Chip]:
    """Those that the box holds. The folder is where the user stands, and is shown apart."""
    dates = Period(scope.since, scope.until)
    others = {
        Kind.ONLY: scope.only,
        Kind.MENTIONS: scope.mentions,
        Kind.PLACE: scope.place,
        Kind.DATES: dates if any(dates) else None,
        Kind.CAMERA: scope.camera,
        Kind.RATING: scope.rating,
    }
    tags = [Chip(Kind.TAG, tag) for tag in scope.tags]
    return tags + [Chip(kind, value) for kind, value in others.items() if value is not None]


def with_chips(scope: Scope, chips: Iterable[Chip]) -> Scope:
    """Tags add up. Any other chip takes the place of the one of its kind."""
    for kind, value in chips:
        if kind is Kind.DATES:
            scope = replace(scope, since=value and value.since, until=value and value.until)
        elif kind is Kind.TAG:
            scope = replace(scope, tags=tuple(dict.fromkeys([*scope.tags, value])))
        else:
            scope = replace(scope, **{kind.value: value})
    return scope


def without_chips(scope: Scope, chips: Iterable[Chip]) -> Scope:
    for kind, value in chips:
        if kind is Kind.TAG:
            scope = replace(scope, tags=tuple(tag for tag in scope.tags if tag != value))
        else:
            scope = with_chips(scope, [Chip(kind, None)])
    return scope
