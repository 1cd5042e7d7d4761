"""A ranking as the user sees it: "yes" first, "no" last, and a line where the matches end."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval import auto, prior
from goed_desktop.retrieval.evidence import Estimate, Evidence, Ranking
from goed_desktop.retrieval.linear import needs_shortlist
from goed_desktop.retrieval.prior import LogOdds
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer, Cut, Query
from goed_desktop.search.query.sample import Sample

CANDIDATES = 200
"""How far down a ranking the estimated photos are worth indexing ahead of the rest."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """One query's ranking of one corpus."""

    corpus: Corpus
    evidence: Evidence
    ranking: Ranking
    answers: Ints
    """Each row's `Answer`, or 0. Examples count as "yes"."""
    basis: Query
    """As much of the query as a ranking depends on."""
    seconds: float
    described: Mask | None = None
    """The rows whose own keywords or captions hold the query's words. They lead."""
    cut: Cut | None = None

    def with_cut(self, cut: Cut | None) -> "Outcome":
        return self if cut == self.cut else replace(self, cut=cut)

    @property
    def allowed(self) -> Mask:
        """The files that pass the filters."""
        return self.evidence.allowed[: len(self.corpus)]

    @cached_property
    def best(self) -> Ints:
        """For each file, the row of the space that stands for it: a video's best moment."""
        return self.corpus.moments.best(self.ranking.scores)

    def time_of(self, row: int) -> float | None:
        """In a video, the time that the user pointed at, or else that of its best moment."""
        if not self.corpus.photos.video[row]:
            return None
        pointed = self._pointed.get(int(self.corpus.photos.hash[row]))
        return self.corpus.moments.time_of(self.best[row]) if pointed is None else pointed

    @cached_property
    def _pointed(self) -> dict[int, float | None]:
        return {sample.hash: sample.time for sample in self.basis.samples}

    def sample(self, row: int) -> Sample:
        return replace(Sample.at(self.corpus.photos, row), time=self.time_of(row))

    def matching_times(self, row: int) -> list[tuple[float, float]]:
        """The starts and ends of a matching video's stretches that are above the line."""
        moments, time = self.corpus.moments, self.time_of(row)
        if time is None or row not in moments.storyboards or not self.is_match[row]:
            return []
        storyboard, is_above = (
            moments.storyboards[row],
            self.ranking.scores[moments.rows_of(row)] >= self._threshold(),
        )
        is_above[storyboard.moment_at(time)] = True
        ends = [start for start, _ in storyboard.spans[1:]] + [
            float(self.corpus.photos.duration[row])
        ]
        spans = zip(storyboard.spans, ends, strict=True)
        return [(start, end) for (start, moment), end in spans if is_above[moment]]

    @cached_property
    def scores(self) -> Floats:
        """The ranker's own, by row, with the `described` lifted above all others."""
        scores = self.ranking.scores
        scores = scores[self.best] if self.corpus.moments.storyboards else scores
        if self.described is None:
            return scores
        lifted: Floats = scores + self.described * (np.ptp(scores) + 1).astype(scores.dtype)
        return lifted

    @cached_property
    def pinned_scores(self) -> Floats:
        """The scores, with the examples lifted highest, then each "yes", and each "no" sunk."""
        scores = self.scores.astype(np.float32)
        step = 2 * np.abs(scores).max() + 1
        scores[self.answers == Answer.YES.value] += step
        scores[self.answers == Answer.NO.value] -= step
        examples = {each.hash for each in self.basis.examples}
        rows, _ = self.corpus.photos.by_hash.find(list(examples))
        scores[rows[self.answers[rows] == Answer.YES.value]] += step
        return scores

    @cached_property
    def ranked(self) -> Ints:
        """The rows that pass the filters, best first; ties go by path."""
        # Sorting plain integers, the score's bits above the row's, beats argsort several times.
        bits = (-self.pinned_scores).view(np.int32)
        keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64)
        keys <<= 32
        keys |= np.arange(len(keys))
        if not self.allowed.all():
            keys = keys[self.allowed]
        keys.sort()
        return keys.astype(np.int32)

    @cached_property
    def order(self) -> Ints:
        """The same with the matches first: a "not sure" among them goes just below the line."""
        if not (unsure := np.count_nonzero(self.answers == Answer.UNSURE.value)):
            return self.ranked  # Without finding the line, which costs more than most rankers do.
        top = self.ranked[: self.matches + unsure]
        top = top[np.argsort(~self.is_match[top], kind="stable")]
        return np.concatenate([top, self.ranked[len(top) :]])

    @cached_property
    def is_match(self) -> Mask:
        likely = (self.scores >= self._threshold()) & self._undecided
        matching: Mask = (likely | (self.answers == Answer.YES.value)) & self.allowed
        return matching

    @property
    def matches(self) -> int:
        """How many of `order` are above the line."""
        return int(np.count_nonzero(self.is_match))

    @property
    def absent(self) -> bool:
        is_guess = self.cut is None and self.described is None and not self.basis.is_list
        return is_guess and self.estimate.absent and not self.provisional

    @property
    def settled(self) -> bool:
        return self.estimate.settled and not (self.estimated or self.provisional)

    @cached_property
    def provisional(self) -> bool:
        """Whether only a shortlist's regions were scored, so that a small thing may be missing."""
        is_quick = self.evidence.effort.quick and not self._is_measured
        return is_quick and needs_shortlist(self.evidence.space, self.evidence.allowed)

    @property
    def _is_measured(self) -> bool:
        """Whether facts or measurements decide, and not vectors."""
        return isinstance(self.ranking, LogOdds) or self.basis.is_list

    @cached_property
    def estimated(self) -> int:
        """How many files were ranked by estimates of their `words` vectors."""
        return (
            0 if self._is_measured else int(np.count_nonzero(self.corpus.estimated & self.allowed))
        )

    def candidates(self) -> Ints:
        """The hashes of the estimated photos that matter most: the marked, then the best."""
        photos = self.corpus.photos
        rows = np.concatenate([np.flatnonzero(self.answers), self.ranked[:CANDIDATES]])
        rows = rows[self.corpus.estimated[rows] & ~photos.video[rows] & ~photos.offline[rows]]
        return np.array(list(dict.fromkeys(photos.hash[rows].tolist())), np.int64)

    def held_cut(self, query: Query) -> Cut | None:
        """The user's line where it is now, held by photos that `query` has not marked since."""
        if not (self.cut and query.cut and any(map(query.answer_to, query.cut.neighbours))):
            return query.cut
        hashes, line = self.corpus.photos.hash[self.order], self.matches
        return Cut.between(map(int, hashes[:line][::-1]), map(int, hashes[line:]), query)

    @cached_property
    def _undecided(self) -> Mask:
        undecided: Mask = self.answers == 0
        return undecided

    @cached_property
    def estimate(self) -> Estimate:
        if isinstance(self.ranking, LogOdds):
            return prior.estimate(self.evidence, self.ranking)
        posterior, counts = self._posterior, None
        if posterior and self.corpus.moments.storyboards:  # A video counts once, or not if marked.
            files = self.corpus.moments.file_of[rows := posterior.pool.rows]
            counts = posterior.pool.stands_for * (self.best[files] == rows) * self._undecided[files]
        with one_thread():
            return auto.estimate(self.evidence, self.ranking, posterior, counts)

    @cached_property
    def _posterior(self) -> auto.Posterior | None:
        """What `auto` makes of the evidence, whichever method ranked. It needs something wanted."""
        is_aimless = not self.evidence.relevant.any() and self.evidence.wanted is None
        if is_aimless or isinstance(self.ranking, LogOdds):
            return None
        with one_thread():
            return auto.posterior_of(self.evidence, self.ranking)

    def outline(self, row: int) -> Mask | None:
        """The cells of a grid over the upright photo that matched; None if all of it did."""
        uses_regions = self.ranking is self._posterior or self.basis.settings.regions == "on"
        if self.time_of(row) != self.corpus.moments.time_of(row := int(self.best[row])):
            return None  # Another frame is on show.
        return auto.outline(self._posterior, row) if uses_regions and self._posterior else None

    @cached_property
    def count_range(self) -> tuple[int, int] | None:
        """The least and most matches that are likely, above the line and below it.

        None before any answer.
        """
        if (likely := self.estimate.count_range) is None:
            return None
        if self.basis.is_list:
            return self.matches, self.matches
        if self.described is None:
            return likely
        led = self.described & self._undecided
        scores = self.ranking.scores[self.best[led]]
        known = int(np.count_nonzero(led | (self.allowed & (self.answers == Answer.YES.value))))
        added = int(np.count_nonzero(scores < self.estimate.threshold))
        return max(likely[0], known), max(likely[1] + added, known)

    @property
    def hidden(self) -> float | None:
        """About how many matches lie below the line; None before any answer, or if it was moved."""
        return None if self.cut or self.estimated else self.estimate.hidden

    @cached_property
    def cannot_teach(self) -> list[Sample]:
        """The examples and marks that have neither a photo nor vectors in these features."""
        samples = [s for s in self.basis.samples if self.basis.answer_to(s.hash) != Answer.UNSURE]
        return list(compress(samples, ~self.corpus.locate(samples)[2]))

    def _threshold(self) -> float:
        if self.basis.is_list:
            return -np.inf
        if self.cut:
            above = self._undecided_rows(self.cut.above)
            below = self._undecided_rows(self.cut.below)
            neighbours = np.sort(self.scores[np.concatenate([above, below])])[::-1]
            if len(above):
                return float(neighbours[len(above) - 1])
            if len(below):
                return float(np.nextafter(neighbours[0], np.inf))
        if self.described is None:
            return self.estimate.threshold
        return min(self.estimate.threshold, float(self.scores[self.described].min()))

    def _undecided_rows(self, hashes: tuple[int, ...]) -> Ints:
        rows = self.corpus.photos.by_hash.first(list(set(hashes)))
        return rows[(rows >= 0) & self._undecided[rows]]
