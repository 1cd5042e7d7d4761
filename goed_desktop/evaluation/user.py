"""The simulated user, who drives the same `Search` as the window does."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Ints, Mask
from goed_desktop.evaluation.metrics import f1, ranking_metrics, share
from goed_desktop.evaluation.protocols import Protocol
from goed_desktop.search.query import Answer
from goed_desktop.search.search import Search


@dataclass(frozen=True, eq=False)
class User:
    protocol: Protocol
    wanted: Mask
    believed: Mask
    """What they answer. They err about the same photos whichever method asks."""
    support: Mask | None = None
    """The support vectors of an SVM that knows every label, if the protocol needs them."""
    cut_off: bool = False
    """Also judge the app's cut-off, which costs time."""

    def play(self, search: Search) -> Iterator[dict[str, float]]:
        """Answer the open questions, if any, then each round's; yield every round's figures."""
        opening = search.corpus.photos.by_content.first(list(search.query.questions))
        self._mark(search, opening[self.wanted[opening]], opening[~self.wanted[opening]])
        asked, questions, found = np.empty(0, int), 0, 0
        for number in range(self.protocol.rounds + 1):
            began = time.perf_counter()
            if number:
                asked = search.ask_rows()
                yes, no = asked[self.believed[asked]], asked[~self.believed[asked]]
                self._mark(search, yes[: self.protocol.most_yes], no[: self.protocol.most_no])
            search.outcome()
            seconds = time.perf_counter() - began
            questions, found = questions + len(asked), found + int(self.wanted[asked].sum())
            spent = {"questions": questions, "marks": len(search.query.marks), "found": found}
            yield {**spent, "seconds": seconds, **self._judge(search, asked)}

    @staticmethod
    def _mark(search: Search, yes: Ints, no: Ints) -> None:
        search.mark_rows(yes.tolist(), Answer.YES)
        search.mark_rows(no.tolist(), Answer.NO)

    def _judge(self, search: Search, asked: Ints) -> dict[str, float]:
        outcome = search.outcome()
        order = (
            outcome.order if self.protocol.pinned else np.argsort(-outcome.scores, kind="stable")
        )
        figures = ranking_metrics(order, self.wanted, outcome.answers != 0)
        if self.cut_off:
            figures["f1"] = f1(outcome.is_match, self.wanted)
        if self.support is not None:
            figures["accuracy"] = float(np.mean((outcome.scores > 0) == self.wanted))
            figures["efficiency"] = share(self.support[asked].sum(), len(asked))
        return figures
