"""The box's chips as a view of the scope."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.scope import Scope

_ADD_UP = (Kind.TAG, Kind.PERSON, Kind.HAS)
_SINGLE = {Kind.ONLY: "only", Kind.MENTIONS: "mentions", Kind.PLACE: "place", Kind.CAMERA: "camera"}
_LISTS = {Kind.TAG: "tags", Kind.PERSON: "people"}


def chips_of(scope: Scope) -> list[Chip]:
    """Those that the box holds. The folder is where the user stands, and is shown apart."""
    return scope.chips


def with_chips(scope: Scope, chips: Collection[Chip]) -> Scope:
    """These take the place of their opposites, and of the scope's own chips of their kinds."""
    kinds = {chip.subject for chip in chips if chip.kind is not Kind.NOT}
    gone = [*rivals(scope, *kinds), *(chip.negated for chip in chips)]
    return holding(scope, [*(chip for chip in scope.chips if chip not in gone), *chips])


def without_chips(scope: Scope, chips: Collection[Chip]) -> Scope:
    return holding(scope, [chip for chip in scope.chips if chip not in chips])


def rivals(scope: Scope, *kinds: Kind) -> list[Chip]:
    """Another place or date replaces the last, but people, keywords and exclusions add up."""
    single = set(kinds).difference(_ADD_UP)
    return [chip for chip in scope.chips if chip.kind is not Kind.NOT and chip.subject in single]


def holding(scope: Scope, chips: Iterable[Chip]) -> Scope:
    """With just these chips, each in the scope's own field for it if that is free."""
    scope = Scope(scope.folder, None, None, scope.formats, scope.near, scope.offline, scope.within)
    for chip in dict.fromkeys(chips):
        kind, value = chip
        if kind in _LISTS:
            field = {_LISTS[kind]: (*getattr(scope, _LISTS[kind]), value)}
            scope = replace(scope, **field)  # type: ignore[arg-type]
        elif kind in _SINGLE and getattr(scope, _SINGLE[kind]) is None:
            scope = replace(scope, **{_SINGLE[kind]: value})
        elif kind is Kind.DATES and not (scope.since or scope.until):
            scope = replace(scope, since=value.since, until=value.until)
        elif kind is Kind.STARS and value[1] == 5 and scope.rating is None:
            scope = replace(scope, rating=value[0])
        else:
            scope = replace(scope, conditions=(*scope.conditions, chip))
    return scope
