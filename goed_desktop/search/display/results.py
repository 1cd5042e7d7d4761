"""All that one column shows: its questions, and its ranking laid out as tiles."""

from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.library.photos import Photos
from goed_desktop.retrieval.auto import doubted
from goed_desktop.search.display.tiles import Sort, Tiles, sorted_rows
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.comparison import Rounds
from goed_desktop.search.query.query import Answer, Cut, Moves, Query
from goed_desktop.search.query.scope import Scope


class Show(Enum):
    """Which of the results are listed."""

    ALL = "All results"
    UNMARKED = "Not yet marked"
    YES = "Marked yes"
    NO = "Marked no"
    UNSURE = "Not sure"
    DOUBTED = "Doubtful marks"
    NEW = "New matches"
    LONE = "Differences"
    ALBUM = "Album"
    """Just the matches, as a gallery."""

    @property
    def has_line(self) -> bool:
        return self in (Show.ALL, Show.UNMARKED)


@dataclass(frozen=True)
class Arrangement:
    """How results are laid out. None of it changes a ranking."""

    show: Show = Show.ALL
    sort: Sort = Sort.USUAL
    opened: frozenset[int] = frozenset()
    """The files of the stacks that are spread out."""


@dataclass(frozen=True, eq=False)
class Results:
    """Without an `outcome`, the tiles are photos to browse, or there are none."""

    tiles: Tiles = field(default_factory=Tiles)
    files: int = 0
    """How many files the tiles stand for."""
    questions: Tiles = field(default_factory=Tiles)
    rounds: Rounds = ()
    outcome: Outcome | None = None
    new: frozenset[int] = frozenset()
    """The hashes that an album suggests."""
    joined: frozenset[int] = frozenset()
    """The hashes that the last round's answers have made matches."""
    at_round_start: Mask | None = None
    """The matches when the open questions were asked."""
    begins_round: bool = False
    lone: Mask | None = None
    """The rows that are matches here and in no other column."""
    seconds: float = 0
    """What it took to rank, and to choose this round's questions."""
    problem: str = ""
    waiting_for_words: bool = False
    moves: Moves | None = None
    """What the query's photos have become, if the corpus was loaded anew."""

    @property
    def scores(self) -> Floats | None:
        return self.outcome.pinned_scores if self.outcome else None

    @cached_property
    def ranks(self) -> Ints:
        """Each row's place, from 1."""
        assert self.outcome
        ranks = np.zeros(len(self.outcome.corpus), np.int32)
        ranks[self.outcome.order] = np.arange(1, len(self.outcome.order) + 1)
        return ranks

    def matches_under(self, query: Query) -> Ints:
        """The matches on show, corrected by marks that the ranking has not heard of yet."""
        if not self.outcome:
            return np.empty(0, int)
        photos, matching = self.tiles.photos, self.outcome.order[: self.outcome.matches]
        rows, places = photos.by_hash.find(list(query.marks))
        is_yes = np.array([mark.answer is Answer.YES for mark in query.marks.values()], bool)[
            places
        ]
        added = rows[is_yes & ~self.outcome.is_match[rows] & self.outcome.allowed[rows]]
        return np.concatenate([added, matching[~np.isin(matching, rows[~is_yes], kind="table")]])

    def cut_after(self, tile_count: int, query: Query) -> Cut:
        """The line that leaves this many tiles above it."""
        above, below = range(tile_count - 1, -1, -1), range(tile_count, len(self.tiles))
        return Cut.between(map(self.tiles.hash, above), map(self.tiles.hash, below), query)


def browse(photos: Photos, scope: Scope, sort: Sort) -> Results:
    rows = np.flatnonzero(scope.allows(photos)).astype(np.int32)
    sort = Sort.NEWEST if sort is Sort.USUAL else sort
    return Results(Tiles(photos, sorted_rows(photos, rows, sort)).headed(sort), len(rows))


def arranged(results: Results, how: Arrangement, alone: Mask | None = None) -> Results:
    """With its tiles. `alone` are the rows that just one of several columns calls a match."""
    if not (outcome := results.outcome):
        return results
    corpus, order, results = outcome.corpus, outcome.order, _with_news(results, outcome)
    results = replace(results, lone=None if alone is None else alone & outcome.is_match)
    rows = order if how.show is Show.ALL else order[_is_shown(results, outcome, how.show)[order]]
    line = (
        int(np.count_nonzero(outcome.is_match[rows]))
        if how.show is Show.UNMARKED
        else outcome.matches
    )
    if how.sort is not Sort.USUAL:  # Below the line, the likeliest should still come first.
        end = line if how.show.has_line else len(rows)
        rows = np.concatenate([sorted_rows(corpus.photos, rows[:end], how.sort), rows[end:]])
    tiles = Tiles(corpus.photos, rows, line if how.show.has_line else None, outcome=outcome)
    # A stack is parted by its files' answers, and by the line.
    tiles = tiles.stacked(corpus, outcome.answers * 2 + outcome.is_match, how.opened)
    _ = outcome.estimate, outcome.cannot_teach  # So that they are computed on the worker.
    return replace(results, tiles=tiles.headed(how.sort), files=len(rows))


def _with_news(results: Results, outcome: Outcome) -> Results:
    """With what the last round has added."""
    matches, before = outcome.is_match, results.at_round_start
    if before is None:
        return replace(results, at_round_start=matches)
    if not results.begins_round:
        return results
    hashes = outcome.corpus.photos.hash[matches & ~before & (outcome.answers == 0)]
    return replace(results, joined=frozenset(hashes.tolist()), at_round_start=matches)


def _is_shown(results: Results, outcome: Outcome, show: Show) -> Mask:
    hash = outcome.corpus.photos.hash
    if show is Show.ALBUM:
        return outcome.is_match
    if show is Show.NEW:
        return np.isin(hash, list(results.new | results.joined))
    if show is Show.LONE:
        return np.zeros(len(hash), bool) if results.lone is None else results.lone
    if show is Show.DOUBTED:
        rows = outcome.evidence.rows[doubted(outcome.evidence)]
        return np.isin(hash, hash[outcome.corpus.moments.file_of[rows[rows >= 0]]])
    shown: Mask = outcome.answers == (0 if show is Show.UNMARKED else Answer[show.name].value)
    return shown
