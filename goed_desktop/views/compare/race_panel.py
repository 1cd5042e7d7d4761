"""The race: what to take as the right answers, its progress, its verdict and its plots."""

from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QProgressBar, QSpinBox, QWidget, QWidgetAction

from goed_desktop.base.errors import UserError
from goed_desktop.evaluation.metrics import TITLES
from goed_desktop.evaluation.protocols import MOST_ROUNDS, PROTOCOLS
from goed_desktop.evaluation.verdict import FEWEST_SEARCHES
from goed_desktop.models.compare import simulation
from goed_desktop.models.compare.columns import Column, titles_of
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.models.compare.right_answers import RightAnswers, from_labels, on_offer
from goed_desktop.views.commands import Commands
from goed_desktop.views.compare import race_words
from goed_desktop.views.compare.chart import Chart
from goed_desktop.views.compare.header import MARGIN
from goed_desktop.views.dialogs.simple import choose_files, choose_target
from goed_desktop.views.widgets import (
    STRETCH,
    announce,
    button,
    choice,
    column,
    form,
    label,
    row,
    set_role,
    tooltip,
)

_LABELS = "A labels file…"
_FORMATS = {"png": "Plots as PNG…", "svg": "Plots as SVG…", "csv": "Numbers as CSV…"}
_PROTOCOL = PROTOCOLS["everyday"]
_UNKNOWN_SHOWN = 20


class RacePanel(QWidget):
    """One heading says what is going on, and one button under it what to do next."""

    def __init__(self, comparison: Comparison, commands: Commands) -> None:
        super().__init__()
        self._comparison, self._commands = comparison, commands
        self._model, self._workspace = comparison.simulation, comparison.workspace
        self._offered: dict[str, RightAnswers] = {}
        self._chosen = ""
        self.heading, self.detail = label(role="title", wrap=True), label(wrap=True)
        self.truth = choice("Take the right answers from", {}, self._choose)
        self.truth.setMaximumWidth(260)
        self.run = button("", self._run_or_cancel)
        self.adopt = button("Use the winner in Search", self._use_winner, "primary")
        self.searches = _number("Searches", FEWEST_SEARCHES, 10_000, _PROTOCOL.queries)
        self.rounds = _number("Rounds in each", 1, MOST_ROUNDS, _PROTOCOL.rounds)
        titles = {metric: TITLES[metric] for metric in simulation.METRICS}
        self.measure = choice("Quality is", titles, self._model.set_metric)
        self.options = button("Options", self._options(), "quiet")
        menu = QMenu(self)
        for suffix, title in _FORMATS.items():
            menu.addAction(title, partial(self._export, suffix))
        self.export = button("Export", menu, "quiet")
        self.chart = Chart(
            "Quality against answers given, and the share of right results", comparison
        )
        self.status, self._bar = label(role="hint", wrap=True), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Searches done")
        source = row(label("Right answers:", "hint"), self.truth)
        steps = row(self.adopt, self.run, source, STRETCH, self.options, self.export, gap=10)
        parts = self.heading, self.detail, steps, self._bar, self.chart, self.status
        self.setLayout(column(*parts, margins=(MARGIN, 0, MARGIN, 10), gap=10, grow=self.chart))
        for signal in (self._model.changed, self.searches.valueChanged, self.rounds.valueChanged):
            signal.connect(self._show_state)
        comparison.corpora.changed.connect(self._offer)
        self._workspace.search.stored.connect(self._offer)
        self._workspace.albums.changed.connect(self._offer)

    def take_focus(self) -> None:
        (self.run if self.run.isEnabled() else self.truth).setFocus()

    def score_of(self, place: int, column: Column) -> str:
        return race_words.score_of(self._model, place)

    def showEvent(self, event: QShowEvent) -> None:
        self._offer()

    @property
    def _goes_further(self) -> bool:
        """After a tie, since the same searches would only tie again."""
        model, chosen = self._model, (self.searches.value(), self.rounds.value())
        return model.could_go_further and chosen == attrgetter("queries", "rounds")(
            model.report.protocol
        )

    def _options(self) -> QMenu:
        menu, fields = QMenu(self), QWidget()
        lines = [
            (each.accessibleName(), each) for each in (self.searches, self.rounds, self.measure)
        ]
        fields.setLayout(column(form(*lines), margins=(8, 8, 8, 8)))
        action = QWidgetAction(menu)
        action.setDefaultWidget(fields)
        menu.addAction(action)
        return menu

    def _offer(self) -> None:
        if not self.isVisible():
            return
        self._offered = {each.title: each for each in on_offer(self._workspace)}
        titles = [*self._offered, _LABELS]
        if titles != [self.truth.itemText(index) for index in range(self.truth.count())]:
            self.truth.clear()
            for title in titles:
                self.truth.addItem(title, title)
            self.truth.setCurrentText(self._chosen)
        self._show_state()

    def _choose(self, title: str) -> None:
        self._chosen = title
        self._model.clear()

    def _run_or_cancel(self) -> None:
        self._chosen = self.truth.currentText()
        if self._model.busy:
            self._model.cancel()
        elif self._goes_further:
            self.searches.setValue(2 * self.searches.value())
            self._model.go_further()
        elif answers := self._offered.get(self._chosen):
            self._start(answers)
        else:
            kinds = "Tables (*.csv *.CSV *.tsv *.txt);;All files (*)"
            choose_files(self.window(), "Choose a Labels File", kinds, self._start_from_labels)

    def _start_from_labels(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            raise UserError("Choose one labels file")
        self._start(from_labels(paths[0], Path(self._workspace.library.folders[0])))

    def _start(self, answers: RightAnswers) -> None:
        protocol = replace(_PROTOCOL, queries=self.searches.value(), rounds=self.rounds.value())
        self._model.start(answers, protocol)

    def _use_winner(self) -> None:
        columns, verdict = self._comparison.columns_model.columns, self._model.verdict
        assert verdict
        self._commands["show_search"].trigger()
        self._comparison.use_in_search(columns[titles_of(columns).index(verdict.leader)])

    def _export(self, suffix: str) -> None:
        name, save = f"comparison.{suffix}", partial(self._model.export, self._model.report)
        choose_target(self.window(), "Export Comparison", name, save, replaces=True)

    def _show_state(self) -> None:
        model, results = self._model, self._model.results
        heading, detail = race_words.heading_of(model, self._offered.get(self.truth.currentText()))
        if model.verdict and heading != self.heading.text():
            announce(self, f"{heading}. {detail}")
        self.heading.setText(heading)
        self.detail.setText(detail)
        has_winner = bool(model.verdict and model.verdict.winner)
        self.adopt.setVisible(has_winner)
        again = "Race twice as long" if self._goes_further else "Race again"
        self.run.setText("Stop" if model.busy else again if results else "Start the race")
        self.run.setEnabled(model.busy or model.ready)
        set_role(self.run, "" if has_winner or model.busy else "primary")
        for each in (self.truth, self.searches, self.rounds):
            each.setEnabled(not model.busy)
        self.export.setVisible(bool(results))
        self._bar.setVisible(model.busy)
        self._bar.setMaximum(results.report.planned if results else 1)
        self._bar.setValue(len(results.report.trials) if results else 0)
        self.status.setText(race_words.footnote_of(model))
        unknown = "\n".join(results.truth.unknown[:_UNKNOWN_SHOWN]) if results else ""
        self.status.setToolTip(unknown and tooltip(unknown))
        if results:
            self.chart.draw(partial(simulation.draw, model.report))
        else:
            self.chart.clear()


def _number(name: str, least: int, most: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setValue(value)
    box.setAccessibleName(name)
    return box
