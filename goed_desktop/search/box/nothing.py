"""Why filters leave no photo."""

import os
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.base.text import counted, shortened
from goed_desktop.library.faces import names
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.scope import Scope

_FIELDS = {
    Kind.TAG: ("keyword or name", [Field.KEYWORD, Field.PERSON]),
    Kind.PERSON: ("named person", [Field.PERSON]),
    Kind.CAMERA: ("camera", [Field.CAMERA]),
}


def why_nothing(scope: Scope, photos: Photos) -> str:
    """Two lines: the filter that is to blame, and how many photos could not have passed it."""
    known = [each.name for each in names.everyone()]
    for name in (each for each in scope.people if not names.showing(photos, each).any()):
        if not names.called(name) and (alike := get_close_matches(name.title(), known, 1)):
            return f"Nobody is called “{shortened(name, 40)}”\nDid you mean “{alike[0]}”?"
    bare, there = Scope(offline=scope.offline), Scope(offline=scope.offline).allows(photos)
    filters: list[tuple[str, Mask, Kind | None]] = [
        (chip.words, chip.allows(photos), None if chip.kind is Kind.NOT else chip.subject)
        for chip in scope.chips
    ]
    for name, part in (
        (f"in {os.path.basename(scope.folder or '')}", replace(bare, folder=scope.folder)),
        (", ".join(scope.formats), replace(bare, formats=scope.formats)),
        ("near a photo", replace(bare, near=scope.near)),
        ("within a search", replace(bare, within=scope.within)),
    ):
        if part != bare:
            filters.insert(0, (name, part.allows(photos), part.near and Kind.PLACE))
    # One that nothing passes is to blame. Otherwise it is the one that takes the last photos.
    left = there
    for name, passes, kind in sorted(filters, key=lambda each: (each[1] & there).any()):
        if not (left & passes).any():
            count = counted(int(left.sum()), "photo")
            among = f"all {count}" if left is there else f"the {count} that the other filters leave"
            fact, has = _fact(kind, photos)
            lacking = int((left & ~has).sum())
            detail = f"{lacking:,} of them {'has' if lacking == 1 else 'have'} no {fact}."
            if lacking == left.sum():
                detail = f"None of them has a {fact}." if lacking > 1 else f"It has no {fact}."
            return (
                f"No photo passes the filter “{shortened(name, 40)}”\n"
                f"It rules out {among}. {detail * bool(lacking)}"
            ).strip()
        left = left & passes
    return "No photo passes these filters\nMore may come as photos are indexed."


def _fact(kind: Kind | None, photos: Photos) -> tuple[str, Mask]:
    """What a filter of this kind looks at, and which photos have that at all."""
    if kind in _FIELDS:
        fact, fields = _FIELDS[kind]
        has = photos.finder.having(np.flatnonzero(np.isin(photos.finder.index.field, fields)))
        for each in names.everyone() if kind is Kind.PERSON else ():
            has[photos.by_hash.find(np.append(each.confirmed, each.guessed))[0]] = True
        return fact, has
    if kind is Kind.PLACE:
        return "place", Chip(Kind.HAS, "place").allows(photos)
    if kind in (Kind.DATES, Kind.YEARLY):
        return "date taken", Chip(Kind.HAS, "date").allows(photos)
    return "rating", (photos.rating != 0) | (kind is not Kind.STARS)
