"""The comparison by hand: keeps every column in step with the open search."""

from dataclasses import replace
from functools import partial

from goed_desktop.base.progress import Progress
from goed_desktop.models.compare.columns import Column, ColumnsModel
from goed_desktop.models.compare.corpora import Corpora
from goed_desktop.models.compare.differences import Explained, beside
from goed_desktop.models.search.session_model import Job, SessionModel
from goed_desktop.models.workspace import Workspace
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Arrangement, Results, Show
from goed_desktop.search.query.comparison import Comparison
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.session import Need, Request, Shown, compute


class ByHand(SessionModel):
    """The Compare tab's session. The marks are the open search's, whichever column asked.

    A column learns only from the answers to its own questions, or all would soon show the same.
    """

    def __init__(self, workspace: Workspace, columns_model: ColumnsModel, corpora: Corpora) -> None:
        super().__init__(Arrangement(Show.LONE), workspace)
        self._search = workspace.search
        self._columns_model, self._corpora = columns_model, corpora
        self._reasons: dict[tuple[str, int], str] = {}
        self._active, self._heard = False, self._search.query
        self._search.changed.connect(self._query_changed)
        columns_model.changed.connect(self._say)
        corpora.changed.connect(self._corpora_changed)
        corpora.status_changed.connect(self.state_changed)
        self._ask_anew()

    @property
    def comparison(self) -> Comparison:
        return self._search.query.comparison

    @property
    def outdated(self) -> bool:
        return self.session.outdated or bool(self.session.shown and self._corpora.stale)

    @property
    def ranked(self) -> dict[Column, Results]:
        """The columns that have results."""
        shown = {
            column: self.session.shown.get(column.key) for column in self._columns_model.columns
        }
        return {column: each for column, each in shown.items() if each and each.outcome}

    def set_active(self, active: bool) -> None:
        if active != self._active:
            self._active = active
            self._worker.cancel()
            self.session.hold(False)
            self._say()

    def reason_for(self, column: Column, hash: int) -> str:
        """Of a round that an earlier run began, only the method's rule is known."""
        return self._reasons.get((column.key, hash), METHODS[column.method].summary)

    def answer(self, samples: list[Sample], answer: Answer | None) -> None:
        self._search.edit("Mark", self._marked(samples, answer), Need.NOTHING)
        self._say(may_wait=True)

    def mark(self, samples: list[Sample], answer: Answer | None) -> None:
        """Among the results. No column asked, so all of them learn."""
        query = self._marked(samples, answer)
        comparison = query.comparison.sharing({each.hash for each in samples})
        self._search.edit("Mark", replace(query, comparison=comparison), Need.NOTHING)

    def next_round(self, *, rest_are_no: bool) -> None:
        if self.session.asking or not self.ranked:  # A second press answers nothing unseen.
            return
        query = self._search.query
        rest = [s for each in self.ranked.values() for s in each.questions.unanswered(query)]
        query = self._marked(rest if rest_are_no else [], Answer.NO)
        comparison = query.comparison.advanced([column.key for column in self.ranked], query.marks)
        title = "No to the Rest" if rest_are_no else "Next Questions"
        self._search.edit(title, replace(query, comparison=comparison), Need.NOTHING)

    def update(self) -> None:
        if self._corpora.stale:
            self._corpora.refresh()
        super().update()

    def _marked(self, samples: list[Sample], answer: Answer | None) -> Query:
        """What is answered here is no longer a question in Search."""
        query, hashes = self._search.query, {each.hash for each in samples}
        comparison = self.comparison.noting(hashes - query.marks.keys())
        rounds = (*query.rounds[:-1], ()) if hashes & {*query.questions} else query.rounds
        return replace(query.marked(samples, answer), rounds=rounds, comparison=comparison)

    def _query_changed(self, need: Need) -> None:
        before, query, self._heard = self._heard, self._search.query, self._search.query
        is_news = not self._active and before.answers != query.answers
        if Need.ANOTHER_SEARCH in need or before.aim != query.aim or is_news:
            self._clear()
            self._reasons.clear()
            self._ask_anew(need & Need.ANOTHER_SEARCH)
        elif before.comparison.round != query.comparison.round:
            self._say(Need.RANKING | Need.QUESTIONS)
        else:
            self._say(need & Need.RANKING)

    def _ask_anew(self, need: Need = Need.NOTHING) -> None:
        """In the columns whose questions have had no answer."""
        self._search.amend(comparison=self.comparison.withdrawn(self._search.query.marks))
        self._say(need | Need.RANKING | Need.QUESTIONS)

    def _corpora_changed(self) -> None:
        if not self._corpora.ready:
            self._clear()
        self._say()

    def _say(self, need: Need = Need.RANKING, *, may_wait: bool = False) -> None:
        if Need.QUESTIONS in need and self._corpora.stale:
            self._corpora.refresh()
        self.session.say(need, may_wait=may_wait)
        self._send()

    def _query_of(self, column: Column) -> Query:
        query, comparison = self._search.query, self.comparison
        hidden = comparison.hidden_from(column.key)
        marks = {
            hash: replace(mark, round=mark.round + comparison.marked.get(hash, 0))
            for hash, mark in query.marks.items()
            if hash not in hidden
        }
        rounds = comparison.rounds_of(column.key)
        method, settings = column.method, column.settings
        return replace(
            query, method=method, settings=settings, marks=marks, rounds=rounds, cut=None
        )

    def _can_compute(self) -> bool:
        return self._active and not self._search.query.is_empty

    def _job(self, request: Request) -> Job:
        ready, columns = self._corpora.ready, self._columns_model.columns
        usable = (column for column in columns if ready.get(column.features))
        searches = {each.key: (ready[each.features], self._query_of(each)) for each in usable}
        return partial(_answer, request, searches)

    def _received(self) -> None:
        asked = {column.key: each.rounds[-1] for column, each in self.ranked.items()}
        for column, each in self.ranked.items():
            if isinstance(each, Explained):
                self._reasons |= {(column.key, hash): why for hash, why in each.reasons.items()}
        fresh = asked.keys() - self.comparison.open.keys()
        self._search.amend(
            comparison=replace(self.comparison, open={**self.comparison.open, **asked})
        )
        # A question that another column has had answered teaches at once.
        if any(hash in self._search.query.marks for key in fresh for hash in asked[key]):
            self._say()


def _answer(request: Request, searches: dict[str, tuple[Corpus, Query]], report: Progress) -> Shown:
    shown: dict[str, Results] = {}
    for column, (corpus, query) in searches.items():
        report("Ranking", len(shown), len(searches))
        shown[column] = each = compute(
            corpus, query, request.last.get(column), request.need, report
        )
        if not (each.outcome or each.problem):
            problem = "Add an example photo, or choose features that can read words."
            shown[column] = replace(each, problem=problem)
        elif each.begins_round:
            shown[column] = Explained.of(each)
    ranked = [each for each in shown.values() if each.outcome]
    return {
        column: beside(each, [other for other in ranked if other is not each], request.arrangement)
        for column, each in shown.items()
    }
