"""What an album holds in one library, and what it suggests. Only suggestions need a ranking."""

from dataclasses import replace

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.library.photos import Photos
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample

_COVER_CHOICES = 60


def members(photos: Photos, query: Query) -> Tiles:
    """One tile a file, on any drive: a stored list in its order, or all that passes the filters."""
    if query.members is None:
        return Tiles(photos, _passing(photos, query))
    held = query.held
    rows, places = photos.by_hash.find([each.hash for each in held])
    # A member is known by its bytes. Of several such files, those beyond the filters stay out.
    copies = np.bincount(places)[places] > 1
    if copies.any() and query.scope.has_filters:
        passes = query.on_any_drive().scope.allows(photos)[rows]
        wanted = passes | ~np.isin(places, places[passes])
        rows, places = rows[wanted], places[wanted]
    in_order = np.lexsort((rows, places))
    rows, places = rows[in_order], places[in_order]
    videos = np.flatnonzero(photos.video[rows])
    times = {int(rows[each]): held[places[each]].time for each in videos}
    return Tiles(photos, rows, times={row: at for row, at in times.items() if at is not None})


def astray(photos: Photos, query: Query) -> Query:
    """With only those members that are not where they were: a long list is slow to follow."""

    def is_in_place(member: Sample) -> bool:
        row = photos.row_of(member.path)
        return row is not None and photos.hash[row] == member.hash and not photos.offline[row]

    listed = (query.members or {}).items()
    return replace(query, members={hash: each for hash, each in listed if not is_in_place(each)})


def suggested(outcome: Outcome | None, query: Query) -> Ints:
    """The rows of the matches that an album neither holds nor has an answer for, best first."""
    if not outcome or query.members is None:
        return np.empty(0, int)
    rows = outcome.order[: outcome.matches]
    decided = [*query.members, *(each.hash for each in query.samples)]
    return rows[~np.isin(outcome.corpus.photos.hash[rows], decided)]


def suggested_hashes(outcome: Outcome | None, query: Query) -> frozenset[int]:
    if not (outcome and query.suggests):
        return frozenset()
    return frozenset(outcome.corpus.photos.hash[suggested(outcome, query)].tolist())


def typical_first(outcome: Outcome, rows: Ints) -> Tiles:
    """By score, but led by the most typical of the best, which makes a good cover."""
    rows = rows[np.argsort(-outcome.scores[rows], kind="stable")]
    if len(best := rows[:_COVER_CHOICES]):  # The yeses score highest, but were borderline.
        vectors = outcome.corpus.space.vectors[outcome.best[best]]
        best[:] = best[np.argsort(-vectors @ vectors.mean(axis=0), kind="stable")]
    return Tiles.at_best(outcome, rows)


def _passing(photos: Photos, query: Query) -> Ints:
    passes, marks = query.on_any_drive().scope.allows(photos), query.marks
    added = [hash for hash, mark in marks.items() if not mark.round]
    taken_out = [hash for hash, mark in marks.items() if mark.answer is not Answer.YES]
    passes[photos.by_hash.find(added)[0]] = True
    passes[photos.by_hash.find(taken_out)[0]] = False
    return np.flatnonzero(passes)
