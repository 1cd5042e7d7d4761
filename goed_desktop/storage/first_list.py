"""An album that has no list yet, being of an older store or imported, takes its matches, once."""

import os
import time
from collections.abc import Sequence

from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_within
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.follow import signatures_for
from goed_desktop.search.query.query import Moves, Query
from goed_desktop.storage.store import Entry, Store


def keep_first_list(
    store: Store, entry: Entry, outcome: Outcome, roots: Sequence[str], moves: Moves
) -> Query:
    """The album, with the matches of a fully indexed library as its list if its photos are there.

    A list made of a part of them, or of another library's, would be wrong for good.
    """
    query, photos = store.load(entry.id).followed(moves), outcome.corpus.photos
    in_window = store.preference("folders", [])
    is_in_window = all(is_within(folder, in_window) for folder in entry.folders)
    folders = {*entry.folders, *(in_window if is_in_window else ())}
    if outcome.estimated or not _are_here(folders, roots, photos, query):
        return query
    matches = list(map(outcome.sample, outcome.order[: outcome.matches].tolist()))
    signatures = signatures_for(matches, time.time())

    def keep(now: Query) -> Query:
        return now if now.is_exact else now.followed(moves).keeping(matches).followed(signatures)

    return store.change(entry.id, keep, quietly=True)


def _are_here(folders: set[str], roots: Sequence[str], photos: Photos, query: Query) -> bool:
    """A folder that is gone or empty may be unplugged, unless the marks show where it went."""
    for folder in folders:
        if _is_there(folder):
            if not is_within(folder, roots) or photos.offline[photos.within(folder)].any():
                return False
        elif not _has_moved(folders, photos, query):
            return False
    return True


def _is_there(folder: str) -> bool:
    try:
        return bool(os.listdir(folder))
    except OSError:
        return False


def _has_moved(folders: set[str], photos: Photos, query: Query) -> bool:
    rows = photos.by_hash.first([each.hash for each in query.samples if each.path.name])
    found = [photos.path(row) for row in rows[rows >= 0] if not photos.offline[row]]
    is_elsewhere = any(not is_within(str(path), list(folders)) for path in found)
    return is_elsewhere and 2 * len(found) > len(rows)
