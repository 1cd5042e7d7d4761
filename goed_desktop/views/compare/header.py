"""The top of a column: its method, how that picks questions, and how it is doing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFrame, QMenu, QProgressBar, QSizePolicy, QWidget

from goed_desktop.base.text import megabytes
from goed_desktop.evaluation.report import COLOURS
from goed_desktop.models.compare.columns import FEATURE_SETS, FEWEST, Column, features_in
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.method_settings import MethodSettingsDialog
from goed_desktop.views.dialogs.simple import confirm, present
from goed_desktop.views.widgets import (
    STRETCH,
    button,
    column,
    label,
    method_choice,
    row,
    select,
    tooltip,
)

MARGIN = 14
_STEPS = 1000


class ColumnHeader(QWidget):
    """The method in a given place. All but its choice is in one menu."""

    def __init__(self, comparison: Comparison, commands: Commands, place: int) -> None:
        super().__init__()
        self._comparison, self._commands, self._place = comparison, commands, place
        self._columns_model, self._corpora = comparison.columns_model, comparison.corpora
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._name = name = f"column {place + 1}"
        self.method = method_choice(f"Method of {name}", lambda each: self._change(method=each))
        self.method.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.menu = QMenu(self)
        self.menu.addAction("Use in Search", self._use_in_search)
        self.menu.addAction("Settings…", self._tune)
        self.features, choices = self.menu.addMenu("Tell Photos Apart By"), QActionGroup(self)
        self.features.setToolTipsVisible(True)
        for names, title in FEATURE_SETS.items():
            action = self.features.addAction(title, partial(self._choose_features, names))
            action.setCheckable(True)
            action.setToolTip(tooltip("\n".join(f.summary for f in features_in(names)) or title))
            choices.addAction(action)
        self._remove = self.menu.addAction("Remove", partial(self._columns_model.remove, place))
        options = button("", self.menu, "quiet", "settings", f"Options of {name}")
        self.action = button("", lambda: (step := self._next_step()) and step[2]())
        self.summary, self.score = label(role="hint", wrap=True), label(wrap=True)
        # The column's colour in the plots, and its progress while it is being indexed.
        self._stripe = QProgressBar(textVisible=False, maximum=_STEPS)
        self._stripe.setAccessibleName(f"Indexing for {name}")
        self._stripe.setStyleSheet(
            "QProgressBar { max-height: 4px; border-radius: 2px; }"
            f"QProgressBar::chunk {{ background: {COLOURS[place]}; border-radius: 2px; }}"
        )
        top = row(self.method, options, gap=2, grow=self.method)
        bottom = row(self.score, self.action, gap=6, grow=self.score)
        parts = self._stripe, top, self.summary, STRETCH, bottom
        self.setLayout(column(*parts, margins=(MARGIN, 0, MARGIN, 0), gap=4))

    @property
    def _column(self) -> Column:
        return self._columns_model.columns[self._place]

    def show_state(self, score: str) -> None:
        """`score` is shown unless the column has yet to get its features."""
        shown, corpora = self._column, self._corpora
        select(self.method, shown.method)
        self.summary.setText(METHODS[shown.method].summary)
        self.features.actions()[list(FEATURE_SETS).index(shown.features)].setChecked(True)
        self._remove.setEnabled(len(self._columns_model.columns) > FEWEST)
        verb, purpose, _ = self._next_step() or ("", "", None)
        self.action.setVisible(bool(verb))
        self.action.setText(verb)
        self.action.setAccessibleName(purpose)
        self.action.setToolTip(tooltip(purpose))
        done = _STEPS if shown.features in corpora.ready else 0
        if corpora.is_indexing(shown.features):
            score = corpora.status.describe(paused=False) or "Getting ready…"
            done = _STEPS * corpora.status.done // max(1, corpora.status.total)
        elif size := corpora.download_for(shown.features):
            score = f"Needs a download of {megabytes(size)}"
        elif shown.features in corpora.stopped:
            score = "Indexing has stopped"
        else:  # Two columns of one method differ only in this.
            score = "  ·  ".join(filter(None, [shown.variation, score]))
        self._stripe.setValue(done)
        self.score.setText(score)
        self.score.setVisible(bool(score))

    def _next_step(self) -> tuple[str, str, Callable[[], object]] | None:
        """What its features still need: a button's text, its purpose and its work."""
        features, corpora, name = self._column.features, self._corpora, self._name
        if corpora.is_indexing(features):
            return "Cancel", f"Cancel indexing for {name}", corpora.cancel
        if corpora.download_for(features):
            return "Download…", f"Download the model for {name}", self._offer_download
        if features in corpora.stopped:
            return "Resume", f"Resume indexing for {name}", partial(corpora.proceed, features)
        return None

    def _use_in_search(self) -> None:
        self._commands["show_search"].trigger()
        self._comparison.use_in_search(self._column)

    def _change(self, **parts: Any) -> None:
        self._columns_model.put(self._place, replace(self._column, **parts))

    def _choose_features(self, features: str) -> None:
        self._change(features=features)
        if self._corpora.download_for(features):
            self._offer_download()

    def _offer_download(self) -> None:
        features = self._column.features
        detail = (
            f"These features need {megabytes(self._corpora.download_for(features))}, fetched once "
            "from huggingface.co. Your photos never leave this computer."
        )
        question = f"Download the model for “{FEATURE_SETS[features]}”?"
        confirm(
            self.window(), question, detail, "Download", partial(self._corpora.proceed, features)
        )

    def _tune(self) -> None:
        shown, apply = self._column, lambda settings: self._change(settings=settings)
        present(MethodSettingsDialog(self.window(), METHODS[shown.method], shown.settings, apply))


def side_by_side(cells: Sequence[QWidget]) -> QFrame:
    """Equally wide, whatever they hold."""
    for cell in cells:
        cell.setSizePolicy(QSizePolicy.Policy.Ignored, cell.sizePolicy().verticalPolicy())
    frame = QFrame()
    frame.setLayout(row(*cells, gap=0))
    return frame


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(1, round(1000 * seconds))} ms"
