"""The top of a column: its method, features and settings, and how it is doing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from goed_desktop.base.text import megabytes
from goed_desktop.evaluation.report import COLOURS
from goed_desktop.models.compare.columns import FEATURE_SETS, FEWEST, Column, features_in
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.method_settings import MethodSettingsDialog
from goed_desktop.views.dialogs.simple import confirm, present
from goed_desktop.views.widgets import (
    ElidedLabel,
    button,
    choice,
    column,
    method_choice,
    row,
    select,
    tooltip,
)

MARGIN = 14
_STEPS = 1000


class ColumnHeader(QWidget):
    """The controls above the column in a given place."""

    def __init__(self, comparison: Comparison, commands: Commands, place: int) -> None:
        super().__init__()
        self._comparison, self._commands, self._place = comparison, commands, place
        self._columns_model, self._corpora = comparison.columns_model, comparison.corpora
        self._name = name = f"column {place + 1}"
        self.method = method_choice(f"Method of {name}", lambda each: self._change(method=each))
        tips = (
            "\n".join(each.summary for each in features_in(names))
            or "Compares photos by the same features as the Search tab."
            for names in FEATURE_SETS
        )
        self.features = choice(f"Features of {name}", FEATURE_SETS, self._choose_features, tips)
        for box in (self.method, self.features):
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.settings = button("", self._tune, "quiet", "settings", f"Settings of {name}")
        self.settings.setCheckable(True)
        self.remove = button(
            "", partial(self._columns_model.remove, place), "quiet", "no", f"Remove {name}"
        )
        self.action = button("", lambda: self._next_step()[2]())
        self.score = ElidedLabel()
        # The column's colour in the plots, and its progress while it is being indexed.
        self._stripe = QProgressBar(textVisible=False, maximum=_STEPS)
        self._stripe.setAccessibleName(f"Indexing for {name}")
        self._stripe.setStyleSheet(
            "QProgressBar { max-height: 4px; border-radius: 2px; }"
            f"QProgressBar::chunk {{ background: {COLOURS[place]}; border-radius: 2px; }}"
        )
        top = row(self.method, self.settings, self.remove, gap=2, grow=self.method)
        bottom = row(self.features, self.action, gap=6, grow=self.features)
        self.setLayout(
            column(self._stripe, top, bottom, self.score, margins=(MARGIN, 0, MARGIN, 0), gap=5)
        )

    @property
    def _column(self) -> Column:
        return self._columns_model.columns[self._place]

    def show_state(self, score: str) -> None:
        """`score` is shown unless the column has yet to get its features."""
        shown, corpora = self._column, self._corpora
        select(self.method, shown.method)
        select(self.features, shown.features)
        self.settings.setChecked(bool(shown.tuning))
        self.settings.setToolTip(tooltip(f"Settings of {self._name}\n{shown.tuning}".strip()))
        self.remove.setEnabled(len(self._columns_model.columns) > FEWEST)
        verb, purpose, _ = self._next_step()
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
            score = "  ·  ".join(filter(None, [shown.tuning, score]))
        self._stripe.setValue(done)
        self.score.setText(score or " ")
        self.score.setToolTip(tooltip(score) if score else "")

    def _next_step(self) -> tuple[str, str, Callable[[], object]]:
        features, corpora, name = self._column.features, self._corpora, self._name
        if corpora.is_indexing(features):
            return "Cancel", f"Cancel indexing for {name}", corpora.cancel
        if corpora.download_for(features):
            return "Download…", f"Download the model for {name}", self._offer_download
        if features in corpora.stopped:
            return "Resume", f"Resume indexing for {name}", partial(corpora.proceed, features)
        return "Use in Search", f"Go on in the Search tab with {name}", self._use_in_search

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
        self.settings.setChecked(bool(shown.tuning))  # Lit by changed settings, not by clicks.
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
