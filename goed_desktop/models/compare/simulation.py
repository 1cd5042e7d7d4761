"""The automatic comparison: a simulated user runs the columns in the background."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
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
from goed_desktop.library.photos import Photos
from goed_desktop.models.compare.charts import plotting
from goed_desktop.models.compare.columns import ColumnsModel, titles_of
from goed_desktop.models.compare.corpora import Corpora
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.index import Index
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.scope import Scope
from goed_desktop.search.ranking import rank

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TruthReader = Callable[[Photos], Truth]
METRICS = ("map", "map-unmarked", "precision@20", "recall@100", "best-f1")
_ALL_CORES_BUT_ONE = -2
_SECONDS_A_REPORT = 1.5  # Each is plotted, which takes time from the simulation.


@dataclass(frozen=True, eq=False)
class _Request:
    read_truth: TruthReader
    protocol: Protocol


@dataclass(frozen=True, eq=False)
class SimulationResults:
    """The searches that have been simulated so far, and each column's last round in brief."""

    report: Report
    photos: int
    truth: Truth
    seconds: Floats
    quality: dict[str, Floats]
    """By metric and column: the mean, and its 95% margin."""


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
        columns_model.changed.connect(self._clear)
        workspace.library.opened.connect(self._clear)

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
        report = self.results.report
        return replace(report, protocol=replace(report.protocol, metric=self.metric))

    def set_active(self, active: bool) -> None:
        self._worker.paused = not active

    def set_metric(self, metric: str) -> None:
        self.metric = metric
        self.changed.emit()

    def start(self, read_truth: TruthReader, protocol: Protocol) -> None:
        """On all the photos indexed by now."""
        self._clear()
        self._request = _Request(read_truth, protocol)
        if self._corpora.stale:
            self._corpora.refresh()
        else:
            self._run()
        self.changed.emit()

    def cancel(self) -> None:
        """Stop, and keep the searches that have been shown."""
        self._request = None
        self._worker.cancel()
        self.changed.emit()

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
        columns, scope = self._columns_model.columns, self._workspace.search.query.scope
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

    def _clear(self) -> None:
        self.results, self.problem = None, ""
        self.cancel()


def from_search(index: Index, query: Query) -> TruthReader:
    def read(photos: Photos) -> Truth:
        corpus = index.corpus(words=query.has_words)
        outcome = rank(prepare(corpus, query))
        rows, _ = photos.by_hash.find(corpus.photos.hash[outcome.is_match])
        return Truth.of({"this search": rows.tolist()})

    return read


def draw(report: Report, figure: Figure) -> None:
    from goed_desktop.evaluation.plots import draw_overview

    draw_overview(figure, report)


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
    truth = request.read_truth(photos).usual(len(photos))
    for report in race(
        contenders, truth, request.protocol, jobs=_ALL_CORES_BUT_ONE, progress=progress
    ):
        if time.monotonic() > due or len(report.trials) == report.planned:
            seconds = np.median(report.values("seconds")[..., -1], axis=0)
            quality = {m: np.c_[report.mean(m)[:, -1], report.margin(m)[:, -1]] for m in METRICS}
            yield SimulationResults(report, len(photos), truth, seconds, quality)
            due = time.monotonic() + _SECONDS_A_REPORT
