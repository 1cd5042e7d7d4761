"""The comparison by hand: each column's questions above its results."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSplitter, QWidget

from goed_desktop.models.compare.columns import MOST, Column
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.search.display.results import Show
from goed_desktop.search.query.query import Answer
from goed_desktop.views.commands import Commands
from goed_desktop.views.compare.column_grids import ColumnGrids
from goed_desktop.views.compare.header import duration, side_by_side
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.search.questions_panel import show_round_buttons
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, choice, row, tooltip

_FOUR_SMALL_ROWS = 260
_SHOWN = {Show.UNMARKED: "Unmarked results", Show.ALL: "All results", Show.LONE: "Differences"}
_FAIR = "Each column learns only from the answers to its own questions"


class HandPanel(QSplitter):
    """The columns' grids. Its `tools` go in the bar above them."""

    def __init__(self, comparison: Comparison, commands: Commands) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._model, self._search = comparison.by_hand, comparison.workspace.search
        model, self._library = self._model, comparison.workspace.library
        self.column_grids = [ColumnGrids(comparison, place) for place in range(MOST)]
        self.addWidget(questions := side_by_side([grids.questions for grids in self.column_grids]))
        self.addWidget(side_by_side([grids.below for grids in self.column_grids]))
        questions.setMinimumHeight(_FOUR_SMALL_ROWS)  # So that no question is out of sight.
        self.setSizes([6200, 3800])
        self.hint = ElidedLabel("hint")
        self.fair = QCheckBox("Own answers only")
        self.fair.setChecked(model.fair)
        self.fair.setToolTip(tooltip(_FAIR))
        self.fair.setAccessibleDescription(_FAIR)
        self.fair.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.fair.clicked.connect(model.set_fair)
        self.listing = choice("Show", _SHOWN, lambda show: model.arrange(show=show))
        rest, go_on = (partial(self._next_round, rest_are_no=each) for each in (True, False))
        commands.handle({"rest_are_no": rest, "next_round": go_on, "update": self._update})
        self.catch_up = button("Update", self._update, "chip", "refresh", "Update results (F5)")
        self.rest = button("Rest are no", rest, "primary", name="Rest are no (R)")
        self.next = button("Next ⏎", go_on, name="Next round (Return)")
        self.tools = QWidget()
        self.tools.setLayout(
            row(self.hint, STRETCH, self.catch_up, self.fair, self.listing, self.rest, self.next)
        )
        for grids in self.column_grids:
            for grid in (grids.questions, grids.results):
                grid.hovered.connect(partial(self._show_ranks, grid))
                if not grid.asks:
                    grid.pointed_at.connect(self._model.hold)
                grid.selection_changed.connect(partial(self._follow_keys, grid))
        model.changed.connect(self._show_results)
        model.state_changed.connect(self._show_state)
        comparison.columns_model.changed.connect(partial(self._show_results, False))
        self._show_results(True)

    def take_focus(self) -> None:
        self.column_grids[0].questions.setFocus()

    def score_of(self, place: int, column: Column) -> str:
        if not (shown := self._model.ranked.get(column)):
            return ""
        asked, marks = self._model.comparison.asked_by(column.key), self._search.query.marks
        found = sum(marks[hash].answer is Answer.YES for hash in asked & marks.keys())
        return f"{found} yes of {len(asked)} asked  ·  {duration(shown.seconds)} a round"

    def _next_round(self, *, rest_are_no: bool) -> None:
        if self.isVisible():
            self._model.next_round(rest_are_no=rest_are_no)

    def _update(self) -> None:
        if self.isVisible():
            self._model.update()

    def _follow_keys(self, grid: PhotoGrid) -> None:
        if grid.hasFocus() and len(grid.selection) == 1:
            self._show_ranks(grid, grid.selection.current)

    def _show_ranks(self, grid: PhotoGrid, tile: int | None) -> None:
        is_there = tile is not None and tile < len(grid.tiles)
        for grids in self.column_grids:
            grids.point_at(int(grid.tiles.rows[tile]) if is_there else None)

    def _show_results(self, from_top: bool) -> None:
        for grids in self.column_grids:
            grids.show_results(from_top=from_top)
        self._show_state()

    def _show_state(self) -> None:
        model = self._model
        ranked = model.ranked.values()
        advice = "" if model.comparison.round else "  ·  Click all the matches"
        searched = min((len(each.tiles.photos) for each in ranked), default=0)
        if searched < (known := len(self._library.inventory.photos)):
            advice = f"  ·  Among {searched:,} of {known:,} photos"
        self.hint.setText(f"Round {model.comparison.round + 1}{advice}" if ranked else "")
        self.catch_up.setVisible(model.outdated and not model.busy)
        asked = [grids.questions for grids in self.column_grids]
        show_round_buttons(self.rest, self.next, asked, self._search.query)
        for grids in self.column_grids:
            grids.show_state()
