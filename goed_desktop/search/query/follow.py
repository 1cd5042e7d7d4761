"""Keeps a query's marks and members on their photos while files are moved and edited."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from goed_desktop.base.errors import UserError
from goed_desktop.library.cache.previews import PreviewCache, make_preview
from goed_desktop.library.catalogue import catalogue, repairing
from goed_desktop.library.identity import Location, edit_history, whereabouts
from goed_desktop.library.signature import Signature
from goed_desktop.media.hashing import hash_of
from goed_desktop.search.query.query import Moves, Query
from goed_desktop.search.query.sample import Sample


def signed(sample: Sample, seen: float) -> Sample:
    """With a signature from the cache or the file, unless it has one or neither has the photo."""
    if sample.signature:
        return sample
    if preview := PreviewCache().get(sample.hash):
        return replace(sample, signature=Signature.of(preview, seen))
    with suppress(UserError, OSError):
        if sample.path.is_file() and hash_of(sample.path) == sample.hash:
            return replace(
                sample, signature=Signature.of(make_preview(sample.path, sample.hash), seen)
            )
    return sample


def signatures_for(samples: Iterable[Sample], seen: float) -> Moves:
    """Gives these samples the signatures that they lack."""
    unsigned = {sample.hash: sample for sample in samples if not sample.signature}
    fresh = (signed(sample, seen) for sample in unsigned.values())
    return Moves({sample.hash: [sample] for sample in fresh if sample.signature})


def moves_of(query: Query) -> Moves:
    """What has become of the query's photos, going by the last scan."""
    return repairing(lambda: _moves_of(query))


def _moves_of(query: Query) -> Moves:
    moved = {}
    with catalogue() as db:
        for sample in query.tracked:
            known = signed(sample, 0)
            places = whereabouts(db, Location(sample.hash, sample.path), known.signature)
            if places != [(sample.hash, sample.path)] or known != sample:
                moved[sample.hash] = [_now(known, place) for place in places]
    return Moves(moved, edit_history() if query.landmarks else {})


def _now(sample: Sample, place: Location) -> Sample:
    now, signature = time.time(), sample.signature
    if place.hash != sample.hash:
        return signed(Sample(*place), now)
    return Sample(*place, signature=signature and replace(signature, seen=now))
