"""The automatic comparison: what to take as the truth, progress, and the plots."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QProgressBar, QSpinBox, QWidget

from goed_desktop.base.errors import UserError
from goed_desktop.base.text import counted, printable
from goed_desktop.evaluation.labels import read_labels
from goed_desktop.evaluation.metrics import TITLES
from goed_desktop.evaluation.protocols import MOST_ROUNDS, PROTOCOLS
from goed_desktop.evaluation.truth import Truth
from goed_desktop.models.compare import simulation
from goed_desktop.models.compare.columns import Column
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.views.compare.chart import Chart
from goed_desktop.views.compare.header import MARGIN, duration
from goed_desktop.views.dialogs.simple import choose_files, choose_target
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    choice,
    column,
    label,
    row,
    select,
    tooltip,
)

_TRUTHS = {"folders": "Subfolder names", "labels": "A labels file", "search": "This search"}
_ADVICE = {
    "folders": "Each subfolder is a topic. Press Run, and a simulated user searches for them all.",
    "labels": "Press Run, and choose a CSV file with the columns file and label.",
    "search": "Finish a search in the Search tab, then press Run: its matches count as right.\n"
    "Matches that you have not checked favour the method that found them.",
}
_FORMATS = {"png": "Plots as PNG…", "svg": "Plots as SVG…", "csv": "Numbers as CSV…"}
_PROTOCOL = PROTOCOLS["everyday"]
_UNKNOWN_SHOWN = 20


class AutoPanel(QWidget):
    """The plots and their footer. Its `tools` go in the bar above the columns."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__()
        self._model, self._workspace = comparison.simulation, comparison.workspace
        self._is_chosen = False
        self.truth = choice("Take the right answers from", _TRUTHS, self._choose)
        self.searches = _number("Searches to simulate", " searches", 2, 10_000, _PROTOCOL.queries)
        self.rounds = _number("Rounds in each search", " rounds", 1, MOST_ROUNDS, _PROTOCOL.rounds)
        self.run = button("Run", self._run_or_cancel, "primary")
        self.run.setMinimumWidth(84)
        self.tools = QWidget()
        self.tools.setLayout(
            row(
                STRETCH,
                label("Right answers from", "hint"),
                self.truth,
                self.searches,
                self.rounds,
                self.run,
            )
        )
        self.chart = Chart("Quality against marks spent, and precision against N", comparison)
        self.status, self._bar = ElidedLabel("hint"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(130)
        self._bar.setAccessibleName("Searches simulated")
        titles = {metric: TITLES[metric] for metric in simulation.METRICS}
        self.measure = choice("Measure of quality", titles, self._model.set_metric)
        menu = QMenu(self)
        for suffix, title in _FORMATS.items():
            menu.addAction(title, partial(self._export, suffix))
        self.export = button("Export", menu)
        footer = row(self._bar, self.status, STRETCH, self.measure, self.export)
        self.setLayout(column(self.chart, footer, margins=(MARGIN, 10, MARGIN, 10)))
        self._model.changed.connect(self._show_state)
        comparison.corpora.changed.connect(self._show_state)
        self._workspace.search.stored.connect(self._show_state)
        self._show_state()

    def take_focus(self) -> None:
        (self.run if self.run.isEnabled() else self.truth).setFocus()

    def score_of(self, place: int, column: Column) -> str:
        if not (results := self._model.results):
            return ""
        mean, margin = results.quality[self._model.metric][place]
        quality = " ± ".join(f"{each:.2f}" for each in (mean, margin) if not math.isnan(each))
        return f"{quality or '–'}  ·  {duration(results.seconds[place])} a round"

    def _choose(self, _: str) -> None:
        self._is_chosen = True
        self._show_state()

    def _likeliest_truth(self) -> str:
        folder = self._workspace.library.inventory.photos.folder
        if len(folder) and folder[0] != folder[-1]:
            return "folders"
        return "labels" if self._workspace.search.query.is_empty else "search"

    def _run_or_cancel(self) -> None:
        source, query = self.truth.currentData(), self._workspace.search.query
        if self._model.busy:
            self._model.cancel()
        elif source == "folders":
            self._start(Truth.from_folders)
        elif source == "labels":
            kinds = "Tables (*.csv *.CSV *.tsv *.txt);;All files (*)"
            choose_files(self.window(), "Choose a Labels File", kinds, self._start_from_labels)
        elif query.is_empty:
            raise UserError(
                "There is no search to take the answers from. Do one in the Search tab."
            )
        elif library := self._workspace.library.index:
            self._start(simulation.from_search(library, query))

    def _start_from_labels(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            raise UserError("Choose one labels file")
        self._start(partial(read_labels, paths[0], folder=Path(self._workspace.library.folders[0])))

    def _start(self, read_truth: simulation.TruthReader) -> None:
        protocol = replace(_PROTOCOL, queries=self.searches.value(), rounds=self.rounds.value())
        self._model.start(read_truth, protocol)

    def _export(self, suffix: str) -> None:
        name, save = f"comparison.{suffix}", partial(self._model.export, self._model.report)
        choose_target(self.window(), "Export Comparison", name, save, replaces=True)

    def _show_state(self) -> None:
        model, results = self._model, self._model.results
        if not (self._is_chosen or model.busy or results):
            select(self.truth, self._likeliest_truth())
        self.run.setText("Cancel" if model.busy else "Run")
        self.run.setEnabled(model.busy or model.ready)
        for each in (self.truth, self.searches, self.rounds):
            each.setEnabled(not model.busy)
        for shown in (self.measure, self.export):
            shown.setEnabled(bool(results))
        self._bar.setVisible(model.busy)
        self._bar.setMaximum(results.report.planned if results else 1)
        self._bar.setValue(len(results.report.trials) if results else 0)
        self.status.setText(_described(results) if results else "")
        unknown = "\n".join(results.truth.unknown[:_UNKNOWN_SHOWN]) if results else ""
        self.status.setToolTip(unknown and tooltip(unknown))
        if results:
            self.chart.draw(partial(simulation.draw, model.report))
        else:
            self.chart.clear(self._why_empty())

    def _why_empty(self) -> str:
        if self._model.busy:
            return "Simulating the first search…"
        if self._model.problem:
            return f"Cannot run\n{printable(self._model.problem)}"
        if not self._model.ready:
            return "Waiting for photos\nEvery column needs its features indexed first."
        return f"Let a simulated user compare them\n{_ADVICE[self.truth.currentData()]}"


def _described(results: simulation.SimulationResults) -> str:
    report, truth = results.report, results.truth
    parts = [
        f"{len(report.trials):,} of {counted(report.planned, 'search', 'searches')}",
        f"{counted(len(truth.topics), 'topic')} in {counted(results.photos, 'photo')}",
        f"Left out {counted(len(truth.unknown), 'row')} of unknown files" if truth.unknown else "",
        "Bands are 95% confidence",
    ]
    return "  ·  ".join(filter(None, parts))


def _number(name: str, suffix: str, least: int, most: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, suffix=suffix)
    box.setValue(value)
    box.setAccessibleName(name)
    return box
