"""The simulated user, whose questions and results come from the window's own `compute`."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from goed_desktop.arrays import Ints, Mask
from goed_desktop.base.errors import UserError
from goed_desktop.evaluation.metrics import f1, ranking_metrics, share
from goed_desktop.evaluation.protocols import Protocol
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Results
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.session import compute


@dataclass(frozen=True, eq=False)
class User:
    """Answers each question by the photo on its tile, and so for the whole stack under it."""

    protocol: Protocol
    wanted: Mask
    believed: Mask
    """What they answer. They err about the same photos whichever method asks."""
    support: Mask | None = None
    """The support vectors of an SVM that knows every label, if the protocol needs them."""
    cut_off: bool = False
    """Also judge the app's cut-off, which costs time."""

    def play(self, corpus: Corpus, query: Query) -> Iterator[dict[str, float]]:
        """Answer the open questions, if any, then each round's; yield every round's figures."""

        def shown(query: Query, last: Results) -> Results:
            results = compute(corpus, query, last)
            if results.waiting_for_words or not results.outcome:
                raise UserError(results.problem or "Searching by words needs the words features")
            return results

        results = Results()
        tiles = Tiles(corpus.photos, corpus.photos.by_hash.first(list(query.questions)))
        asked, spent = np.empty(0, int), {"questions": 0, "marks": 0, "found": 0}
        for number in range(self.protocol.rounds + 1):
            began, most = time.perf_counter(), (self.protocol.most_yes, self.protocol.most_no)
            if number:
                results = shown(query.next_round(), results)
                query, tiles = replace(query, rounds=results.rounds), results.questions
                asked = tiles.rows
            is_yes = (self.believed if number else self.wanted)[tiles.rows]
            for answer, given, limit in zip(Answer, (is_yes, ~is_yes), most, strict=False):
                chosen = np.flatnonzero(given)[: limit if number else None]
                query = query.marked(tiles.samples(tiles.rows_in(chosen)), answer)
                spent["marks"] += len(chosen)
            outcome = (results := shown(query, results)).outcome
            assert outcome
            seconds = time.perf_counter() - began
            spent["questions"] += len(asked)
            spent["found"] += int(self.wanted[asked].sum())
            yield {**spent, "seconds": seconds, **self._judge(outcome, asked)}

    def _judge(self, outcome: Outcome, asked: Ints) -> dict[str, float]:
        order = (
            outcome.order if self.protocol.pinned else np.argsort(-outcome.scores, kind="stable")
        )
        figures = ranking_metrics(order, self.wanted, outcome.answers != 0)
        if self.cut_off:
            figures["f1"] = f1(outcome.is_match, self.wanted)
            figures["missed"] = int(np.count_nonzero(self.wanted & ~outcome.is_match))
            figures["hidden"] = np.nan if outcome.hidden is None else outcome.hidden
            figures["settled"] = float(outcome.settled)
        if self.support is not None:
            figures["accuracy"] = float(np.mean((outcome.scores > 0) == self.wanted))
            figures["efficiency"] = share(self.support[asked].sum(), len(asked))
        return figures
