"""The automatic comparison: a simulated user runs the columns in the background."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from goed_desktop.evaluation.protocols import Protocol
from goed_desktop.evaluation.report import Report
from goed_desktop.models.compare.corpora import Corpora
from goed_desktop.models.compare.lineup import Lineup
from goed_desktop.models.compare.simulation import (
    METRICS,
    Plan,
    Tally,
    TruthReader,
    export,
    simulate,
)
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.progress import Progress


class Automatic(QObject):
    changed = Signal()
    _tallied = Signal(object, object)

    def __init__(self, workspace: Workspace, lineup: Lineup, corpora: Corpora) -> None:
        super().__init__(workspace)
        self._workspace, self._lineup, self._corpora = workspace, lineup, corpora
        self.tally: Tally | None = None
        self.metric, self.problem = METRICS[0], ""
        self._order: tuple[TruthReader, Protocol] | None = None
        self._plan: Plan | None = None
        self._worker, self._exporter = Worker(self), Worker(self)
        self._tallied.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self._worker.failed.connect(self._failed)
        self._exporter.failed.connect(workspace.noticed)
        corpora.changed.connect(self._run)
        lineup.changed.connect(self._clear)
        workspace.library.opened.connect(self._clear)

    @property
    def busy(self) -> bool:
        return bool(self._order or self._plan)

    @property
    def ready(self) -> bool:
        """Whether every column has its photos."""
        ready = self._corpora.ready
        return all(ready.get(column.features) for column in self._lineup.columns)

    @property
    def report(self) -> Report:
        """With the chosen metric as its headline."""
        assert self.tally
        report = self.tally.report
        return replace(report, protocol=replace(report.protocol, metric=self.metric))

    def set_active(self, active: bool) -> None:
        self._worker.paused = not active

    def set_metric(self, metric: str) -> None:
        self.metric = metric
        self.changed.emit()

    def start(self, read_truth: TruthReader, protocol: Protocol) -> None:
        """On all the photos indexed by now."""
        self._clear()
        self._order = read_truth, protocol
        if self._corpora.stale:
            self._corpora.refresh()
        else:
            self._run()
        self.changed.emit()

    def cancel(self) -> None:
        """Stop, and keep the searches that have been shown."""
        self._plan = self._order = None
        self._worker.cancel()
        self.changed.emit()

    def export(self, report: Report, target: Path) -> None:
        done = partial(self._workspace.noticed.emit, f"Saved {target.name}.")
        self._exporter.submit(lambda _: export(report, target), lambda _: done())

    def _run(self) -> None:
        if not (self._order and self.ready):
            return
        columns, scope = self._lineup.columns, self._workspace.search.query.scope
        corpora = tuple(self._corpora.ready[column.features] for column in columns)
        plan = Plan(columns, corpora, scope, *self._order)
        self._plan, self._order = plan, None

        def job(progress: Progress) -> None:
            for tally in simulate(plan, progress):
                self._tallied.emit(plan, tally)

        self._worker.submit(job, lambda _: self.cancel())

    def _take(self, plan: Plan, tally: Tally) -> None:
        if plan is self._plan:
            self.tally = tally
            self.changed.emit()

    def _failed(self, problem: str) -> None:
        self.problem = problem
        self.cancel()

    def _clear(self) -> None:
        self.tally, self.problem = None, ""
        self.cancel()
