"""One search: the window, the command line and the simulated user all drive this class."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.base.errors import UserError
from goed_desktop.library.folders import PathLike
from goed_desktop.retrieval import prior
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.methods import method_named
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.tiles import Sort, sorted_rows
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.comparison import Comparison
from goed_desktop.search.query.follow import signed
from goed_desktop.search.query.query import Answer, Mark, Query
from goed_desktop.search.query.ready_made import ready_made
from goed_desktop.search.query.sample import Sample


class _Pair(NamedTuple):
    path: Path
    score: float


class Match(_Pair):
    """A result, which unpacks as a path and a score. Scores mean nothing in another search."""

    time: float | None = None
    """In a video, the second that matched."""
    estimated = False
    """Whether it was ranked by an estimate of its `words` vectors, as after a `quick` start."""


class Search:
    """Get one from `Library.search`. All of its state is `query`, so it can be saved or undone."""

    def __init__(
        self,
        corpus: Corpus,
        query: Query | None = None,
        last: Outcome | None = None,
        *,
        reads_captions: bool = False,
    ) -> None:
        self.corpus = corpus
        self.query = query or Query()
        method_named(self.query.method)
        self._last, self._reads_captions = last, reads_captions

    @property
    def method(self) -> str:
        """The method's name. Changing it keeps the marks."""
        return self.query.method

    @method.setter
    def method(self, name: str) -> None:
        self.query = replace(self.query, method=method_named(name).name)

    @property
    def estimated(self) -> int:
        """How many of the results still rest on estimates of their `words` vectors."""
        return 0 if self.query.is_empty else self.outcome().estimated

    def ask(self, count: int | None = None) -> list[Path]:
        """The photos most worth an answer now. None is ever asked about twice."""
        return [self.corpus.photos.path(row) for row in self.ask_rows(count)]

    def mark(self, photo: PathLike | Sample, relevant: bool | None = True) -> None:
        """Say yes (True), no (False) or not sure (None), of any photo, asked about or not.

        A `Sample` may point at a part of the photo.
        """
        if relevant not in (True, False, None):
            raise UserError(f"relevant is True, False or None, not {relevant!r}")
        answer = Answer.UNSURE if relevant is None else Answer.YES if relevant else Answer.NO
        self.query = self.query.marked([self._sample(photo)], answer)

    def unmark(self, photo: PathLike) -> None:
        self.query = self.query.marked([self._sample(photo)], None)

    def aim(self, paths: Iterable[PathLike]) -> None:
        """Point the marks on any videos among these at the moments that the rest would offer."""
        photos, query = self.corpus.photos, self.query
        rows = (row for row in map(photos.row_of, paths) if row is not None and photos.video[row])
        videos = [Sample.at(photos, row) for row in rows]
        self.query = query.marked(videos, None)
        for video in list(map(self._sample, (each.path for each in videos))):
            self.query = self.query.marked([video], query.answer_to(video.hash))

    def results(self, count: int | None = None) -> list[Match]:
        """The best `count` photos, or all, with every "yes" first and every "no" last."""
        count = None if count is None else _checked(count)
        if self._is_exact:
            return self._newest_first(count)
        return self._listed(self.outcome().ranked[:count])

    def matches(self) -> list[Match]:
        """The results above the cut-off, less those marked "not sure"."""
        if self._is_exact:
            return self._newest_first(None)
        return self._listed(self.outcome().order[: self.outcome().matches])

    @property
    def _is_exact(self) -> bool:
        """Filters alone leave nothing to guess."""
        return self.query.is_empty and self.query.scope.has_filters

    def _newest_first(self, count: int | None) -> list[Match]:
        photos = self.corpus.photos
        rows = sorted_rows(photos, np.flatnonzero(self.query.scope.allows(photos)), Sort.NEWEST)
        scores = 1 - np.arange(len(rows)) / max(1, len(rows))
        return self._matches(rows[:count], scores[:count], lambda row: None)

    def _listed(self, rows: Ints) -> list[Match]:
        return self._matches(rows, self.outcome().pinned_scores[rows], self.outcome().time_of)

    def _matches(
        self, rows: Ints, scores: Floats, time_of: Callable[[int], float | None]
    ) -> list[Match]:
        photos = self.corpus.photos
        matches = list(map(Match, map(photos.path, rows.tolist()), scores.tolist()))
        for place in np.flatnonzero(photos.video[rows]):
            matches[place].time = time_of(rows[place]) or 0.0
        for place in np.flatnonzero(self.corpus.estimated[rows]) if self.estimated else ():
            matches[place].estimated = True
        return matches

    def ask_rows(self, count: int | None = None) -> Ints:
        query, corpus, outcome = self.query, self.corpus, self.outcome()
        count = query.settings.round_size if count is None else _checked(count)
        asked, _ = corpus.photos.by_hash.find([each for past in query.rounds for each in past])
        spent = np.union1d(asked, np.flatnonzero(outcome.answers))
        candidates = self._candidates(outcome, corpus.with_stack_mates(spent))
        if not candidates.any():  # Only other frames of bursts are left.
            candidates = self._candidates(outcome, spent)
        count = min(count, int(np.count_nonzero(candidates)))
        if not count:
            return np.empty(0, int)
        method = method_named(query.method).under(query.settings)
        select = prior.select if isinstance(outcome.ranking, prior.LogOdds) else method.selector
        offered = np.zeros(len(corpus.space), bool)
        offered[outcome.best] = candidates
        with one_thread(*method.modules):
            rows = select(outcome.evidence, outcome.ranking, offered, count, query.settings)
        rows = corpus.moments.file_of[rows]
        hashes = tuple(corpus.photos.hash[rows].tolist())
        self.query = replace(query, rounds=(*filter(None, query.rounds), hashes))
        return rows

    def mark_rows(self, rows: Iterable[int], answer: Answer | None) -> None:
        self.query = self.query.marked((Sample.at(self.corpus.photos, row) for row in rows), answer)

    def outcome(self) -> Outcome:
        # Neither the questions asked nor the user's line changes a ranking.
        basis, last = replace(self.query, rounds=(), cut=None, comparison=Comparison()), self._last
        if not (last and last.corpus is self.corpus and last.basis == basis):
            method, evidence = method_named(basis.method).under(basis.settings), self.evidence()
            measured = ready_made(basis.text)
            rank = (
                partial(
                    prior.rank, self.corpus.moments.spread(measured.log_odds(self.corpus.photos))
                )
                if measured
                else method.ranker
            )
            with one_thread(*method.modules):
                began, ranking = time.perf_counter(), rank(evidence, basis.settings)
            if self.corpus.moments.storyboards:
                scores = self.corpus.moments.penalised(ranking.scores, unmarked(evidence))
                ranking = replace(ranking, scores=scores)
            seconds, described = time.perf_counter() - began, self._described(evidence)
            last = Outcome(
                self.corpus, evidence, ranking, self._answers(), basis, seconds, described
            )
        self._last = last.with_cut(self.query.cut)
        return self._last

    def evidence(self) -> Evidence:
        training = self._training_set()
        samples, space = [mark.sample for mark in training], self.corpus.space
        points, rows, known = self.corpus.locate(samples)
        if training and not (known.any() or self.query.text or self.query.has_words):
            features = ", ".join(self.corpus.space.blocks)
            raise UserError(f"None of this search's photos has been indexed with {features}")
        phrase, has_regions = (
            self.corpus.phrase_of(self.query.words),
            self.query.settings.regions != "off",
        )
        parts = self.corpus.regions_of(samples) if has_regions else {}
        return Evidence(
            space if has_regions else space.without_parts,
            points[known],
            relevant=np.array([mark.answer == Answer.YES for mark in training], bool)[known],
            rows=rows[known],
            rounds=np.array([mark.round for mark in training], int)[known],
            allowed=self.corpus.moments.spread(self._allowed()),
            wanted=self.corpus.direction_of(phrase),
            avoided=self.corpus.direction_of(self.corpus.phrase_of(self.query.avoid)),
            seed=self.query.seed,
            parts={name: each.take(known) for name, each in parts.items()},
            pointed=np.array([bool(sample.box and parts) for sample in samples], bool)[known],
            phrase=phrase,
        )

    def _training_set(self) -> list[Mark]:
        """The examples and the marks that teach: a mark overrules an example of the same photo."""
        marks = dict(self.query.marks)
        examples = []
        for example in self.query.examples:
            if example.hash not in marks or marks[example.hash].answer == Answer.YES:
                marks.pop(example.hash, None)
                examples.append(Mark(example, Answer.YES, round=0))
        taught = (mark for mark in marks.values() if mark.answer != Answer.UNSURE)
        return examples + [mark if mark.round else replace(mark, round=1) for mark in taught]

    def _allowed(self) -> Mask:
        photos, scope = self.corpus.photos, self.query.scope
        allowed = scope.allows(photos)
        rows, _ = photos.by_hash.find([hash for hash, m in self.query.marks.items() if not m.round])
        allowed[rows] |= scope.offline | ~photos.offline[rows]
        return allowed

    def _described(self, evidence: Evidence) -> Mask | None:
        if not (self._reads_captions and self.query.text):
            return None
        described = self.corpus.photos.finder.described_as(self.query.text)
        described = described & evidence.allowed[: len(described)]
        return described if described.any() else None

    def _answers(self) -> Ints:
        given = {example.hash: Answer.YES for example in self.query.examples}
        given |= {hash: mark.answer for hash, mark in self.query.marks.items()}
        rows, places = self.corpus.photos.by_hash.find(list(given))
        answers = np.zeros(len(self.corpus), np.int8)
        answers[rows] = np.array(list(given.values()), np.int8)[places]
        return answers

    def _candidates(self, outcome: Outcome, spent: Ints) -> Mask:
        """The rows that may be asked about: one from each stack."""
        candidates = outcome.allowed.copy()
        candidates[spent] = False
        return self.corpus.one_a_stack(candidates)

    def _sample(self, photo: PathLike | Sample) -> Sample:
        if isinstance(photo, Sample):
            return photo
        row = self.corpus.photos.row_of(photo)
        if row is None:
            return Sample.of(photo)
        last = self._last if self._last and self._last.corpus is self.corpus else None
        if not last and self.corpus.photos.video[row] and not self.query.is_empty:
            last = self.outcome()  # A mark on a video means the moment that the search offers.
        return signed(last.sample(row) if last else Sample.at(self.corpus.photos, row), time.time())


def _checked(count: object) -> int:
    if not isinstance(count, Integral) or int(count) < 0:
        raise UserError(f"A number of photos is a whole number from 0, not {count!r}")
    return int(count)
