"""The workers' part of keeping albums up to date: finding members, and then suggestions."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.library.photos import Photos
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.index import Index
from goed_desktop.search.members import members, suggested_hashes, typical_first
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.follow import moves_of, signatures_for
from goed_desktop.search.query.query import Moves, Query
from goed_desktop.search.ranking import rank
from goed_desktop.storage.first_list import keep_first_list
from goed_desktop.storage.store import Store


class Indexed(NamedTuple):
    """What every file has been indexed for."""

    features: bool
    extras: bool


class Ranking(NamedTuple):
    """What is kept of an album's ranking."""

    library: object
    query: Query
    """With `library`, all that it depends on."""
    suggestions: frozenset[int] = frozenset()
    matches: Tiles = Tiles()
    """They stand in for the members of an album that has no list yet."""


Ranked = Mapping[int, Ranking]


def listed(
    photos: Photos, albums: Sequence[int], loaded: Mapping[int, Query], _: Progress
) -> dict[int, tuple[Query, Tiles | None]]:
    with closing(Store()) as store:
        queries = {album: loaded.get(album) or store.load(album) for album in albums}
    return {id: (q, members(photos, q) if q.is_exact else None) for id, q in queries.items()}


def ranked(
    index: Index, albums: Sequence[int], earlier: Ranked, indexed: Indexed, progress: Progress
) -> Ranked:
    done: dict[int, Ranking] = {}
    version = index.version()
    with closing(Store()) as store:
        for album in albums:
            progress("Counting", len(done), len(albums))
            query = store.load(album)
            library = version, query.is_exact or indexed
            if album in earlier and earlier[album][:2] == (library, query):
                done[album] = earlier[album]
                continue
            if (moves := signatures_for(query.tracked, time.time())).samples:
                query = store.change(album, partial(Query.followed, moves=moves), quietly=True)
            done[album] = Ranking(library, query)
            if query.suggests and not query.is_list:
                with suppress(UserError):  # It needs features that this library lacks.
                    done[album] = _ranking(store, album, index, done[album], indexed, progress)
    return done


def _ranking(
    store: Store, album: int, index: Index, blank: Ranking, indexed: Indexed, progress: Progress
) -> Ranking:
    query, entry = blank.query, store.entry(album)
    needs_extras = query.text or query.scope.has_filters
    takes_list = not query.is_exact and (indexed.extras if needs_extras else indexed.features)
    if takes_list and query.is_empty:
        return blank._replace(query=store.change(album, lambda now: now.keeping(()), quietly=True))
    moves = moves_of(query) if takes_list else Moves()
    prepared = prepare(index.corpus(words=query.has_words), query.followed(moves))
    if prepared.is_empty or not entry:
        return blank
    outcome = rank(prepared, progress=progress)
    if query.is_exact:
        return blank._replace(suggestions=suggested_hashes(outcome, query))
    photos = index.folders.inventory().photos
    is_whole = np.count_nonzero(~outcome.corpus.photos.offline) == np.count_nonzero(~photos.offline)
    if takes_list and is_whole and not prepared.lacks_words:
        query = keep_first_list(store, entry, outcome, index.folders.roots, moves)
    matches = typical_first(outcome, np.flatnonzero(outcome.is_match))
    return blank._replace(query=query, matches=matches)
