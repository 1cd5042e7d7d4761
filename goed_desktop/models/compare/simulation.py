"""The race: a simulated user runs the columns in the background."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from goed_desktop.arrays import Floats
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import Protocol
from goed_desktop.evaluation.race import race
from goed_desktop.evaluation.report import Report
from goed_desktop.evaluation.truth import Truth
from goed_desktop.evaluation.verdict import Verdict, verdict_of
from goed_desktop.models.compare.charts import plotting
from goed_desktop.models.compare.columns import ColumnsModel, titles_of
from goed_desktop.models.compare.corpora import Corpora
from goed_desktop.models.compare.right_answers import RightAnswers
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.query.scope import Scope

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METRICS = ("map", "map-unmarked", "precision@20", "recall@100", "best-f1")
_ALL_CORES_BUT_ONE = -2
_SECONDS_A_REPORT = 1.5  # Each is plotted, which takes time from the simulation.


@dataclass(frozen=True, eq=False)
class _Request:
    answers: RightAnswers
    protocol: Protocol


@dataclass(frozen=True, eq=False)
class SimulationResults:
    """The searches that have been simulated so far."""

    report: Report
    photos: int
    request: _Request
    truth: Truth
    seconds: Floats
    """By column, the time that its last round typically took."""
    quality: dict[str, Floats]
    """By metric and column, the mean after the last round."""
    verdicts: dict[str, Verdict | None]
    """By metric."""


class Simulation(QObject):
    """Runs the `everyday` protocol on the columns, and holds its results so far."""

    changed = Signal()
    _advanced = Signal(object, object)

    def __init__(self, workspace: Workspace, columns_model: ColumnsModel, corpora: Corpora) -> None:
        super().__init__(workspace)
        self._workspace, self._columns_model, self._corpora = workspace, columns_model, corpora
        self.results: SimulationResults | None = None
        self.metric, self.problem = METRICS[0], ""
        self._request: _Request | None = None
        self._worker, self._exporter = Worker(self), Worker(self)
        self._advanced.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self._worker.failed.connect(self._failed)
        self._exporter.failed.connect(workspace.noticed)
        corpora.changed.connect(self._run)
        columns_model.changed.connect(self.clear)
        workspace.library.opened.connect(self.clear)

    @property
    def busy(self) -> bool:
        return self._request is not None

    @property
    def ready(self) -> bool:
        """Whether every column has its photos."""
        ready = self._corpora.ready
        return all(ready.get(column.features) for column in self._columns_model.columns)

    @property
    def report(self) -> Report:
        """With the chosen metric as its headline."""
        assert self.results
        return _judged_by(self.results.report, self.metric)

    @property
    def verdict(self) -> Verdict | None:
        """None while it runs: an early lead often melts."""
        return self.results.verdicts[self.metric] if self.results and not self.busy else None

    @property
    def could_go_further(self) -> bool:
        """Whether it ran to a tie, and photos are left to start more searches from."""
        if not (self.results and self.verdict) or self.verdict.winner:
            return False
        return len(self.results.report.trials) == self.results.request.protocol.queries

    def set_active(self, active: bool) -> None:
        self._worker.paused = not active

    def set_metric(self, metric: str) -> None:
        self.metric = metric
        self.changed.emit()

    def start(self, answers: RightAnswers, protocol: Protocol) -> None:
        """On all the photos indexed by now."""
        self.clear()
        self._request = _Request(answers, protocol)
        if self._corpora.stale:
            self._corpora.refresh()
        else:
            self._run()
        self.changed.emit()

    def go_further(self) -> None:
        assert self.results
        answers, protocol = self.results.request.answers, self.results.request.protocol
        self.start(answers, replace(protocol, queries=2 * protocol.queries))

    def cancel(self) -> None:
        """Stop, and keep the searches that have been shown."""
        self._request = None
        self._worker.cancel()
        self.changed.emit()

    def clear(self) -> None:
        self.results, self.problem = None, ""
        self.cancel()

    def export(self, report: Report, target: Path) -> None:
        def job(_: Progress) -> str:
            with plotting():
                from goed_desktop.evaluation.export import save

                save(report, target)
            return f"Saved {target.name}."

        self._exporter.submit(job, self._workspace.noticed.emit)

    def _run(self) -> None:
        if not (request := self._request) or self._worker.busy or not self.ready:
            return
        columns = self._columns_model.columns
        scope = self._workspace.search.query.scope if request.answers.is_filtered else Scope()
        contenders = [
            Contender(title, self._corpora.ready[each.features], each.method, each.settings)
            for title, each in zip(titles_of(columns), columns, strict=True)
        ]

        def job(progress: Progress) -> None:
            for results in _simulate(_narrowed(contenders, scope), request, progress):
                self._advanced.emit(results, request)

        self._worker.submit(job, lambda _: self.cancel())

    def _take(self, results: SimulationResults, request: _Request) -> None:
        if request is self._request:
            self.results = results
            self.changed.emit()

    def _failed(self, problem: str) -> None:
        self.problem = problem
        self.cancel()


def _judged_by(report: Report, metric: str) -> Report:
    return replace(report, protocol=replace(report.protocol, metric=metric))


def draw(report: Report, figure: Figure) -> None:
    from goed_desktop.evaluation.plots import draw_race

    draw_race(figure, report)


def _narrowed(contenders: list[Contender], scope: Scope) -> list[Contender]:
    allowed = replace(scope, offline=True).allows(contenders[0].corpus.photos)
    if not allowed.any():
        raise UserError("No photo passes the filters. Remove one in the Search tab.")
    corpora = {each.corpus for each in contenders}
    narrowed = {each: each if allowed.all() else each.subset(allowed) for each in corpora}
    return [replace(each, corpus=narrowed[each.corpus]) for each in contenders]


def _simulate(
    contenders: list[Contender], request: _Request, progress: Progress
) -> Iterator[SimulationResults]:
    photos, due = contenders[0].corpus.photos, 0.0
    truth = request.answers.read(photos).usual(len(photos))
    for report in race(
        contenders, truth, request.protocol, jobs=_ALL_CORES_BUT_ONE, progress=progress
    ):
        if time.monotonic() > due or len(report.trials) == report.planned:
            seconds = np.median(report.values("seconds")[..., -1], axis=0)
            quality = {metric: report.mean(metric)[:, -1] for metric in METRICS}
            verdicts = {metric: verdict_of(_judged_by(report, metric)) for metric in METRICS}
            yield SimulationResults(report, len(photos), request, truth, seconds, quality, verdicts)
            due = time.monotonic() + _SECONDS_A_REPORT
