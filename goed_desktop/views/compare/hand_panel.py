"""The comparison by hand: each column's questions above its results."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from goed_desktop.models.compare.columns import MOST, Column
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.search.display.results import Show
from goed_desktop.search.query.query import Answer
from goed_desktop.views.commands import Commands
from goed_desktop.views.compare.column_grids import ColumnGrids
from goed_desktop.views.compare.header import duration, side_by_side
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.search.captions import round_titles
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, choice, row

_FOUR_SMALL_ROWS = 250
_SHOWN = {Show.LONE: "Show differences", Show.ALL: "Show all results"}
_ADVICE = (
    "Click the matches among each method's questions.",
    "Each method learns only from its own questions.",
    "To see which one is better, open Race.",
)


class HandPanel(QSplitter):
    """The columns' grids. Its `tools` go in the bar above them."""

    def __init__(self, comparison: Comparison, commands: Commands) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._model, self._search = comparison.by_hand, comparison.workspace.search
        model, self._library = self._model, comparison.workspace.library
        self.column_grids = [ColumnGrids(comparison, place) for place in range(MOST)]
        self.addWidget(questions := side_by_side([grids.above for grids in self.column_grids]))
        self.addWidget(side_by_side([grids.below for grids in self.column_grids]))
        questions.setMinimumHeight(_FOUR_SMALL_ROWS)  # So that no question is out of sight.
        self.setSizes([5200, 4800])
        self.hint = ElidedLabel()
        self.listing = choice("Show", _SHOWN, lambda show: model.arrange(show=show))
        rest, go_on = (partial(self._next_round, rest_are_no=each) for each in (True, False))
        commands.handle({"rest_are_no": rest, "next_round": go_on, "update": self._update})
        self.catch_up = button("Update", self._update, "chip", "refresh", "Update results (F5)")
        self.rest = button("", rest, "primary")
        self.tools = QWidget()
        self.tools.setLayout(row(self.hint, STRETCH, self.catch_up, self.listing, self.rest))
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
        answers = [marks[hash].answer for hash in asked & marks.keys()]
        if not answers:
            return "No answers yet"
        said = f"{answers.count(Answer.YES)} yes, {answers.count(Answer.NO)} no so far"
        return f"{said}  ·  {duration(shown.seconds)} a round"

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
            grids.explain(tile if is_there and grid is grids.questions else None)

    def _show_results(self, from_top: bool) -> None:
        for grids in self.column_grids:
            grids.show_results(from_top=from_top)
        self._show_state()

    def _show_state(self) -> None:
        model = self._model
        ranked = model.ranked.values()
        advice = _ADVICE[min(model.comparison.round, len(_ADVICE) - 1)]
        searched = min((len(each.tiles.photos) for each in ranked), default=0)
        if searched < (known := len(self._library.inventory.photos)):
            advice = f"Among {searched:,} of {known:,} photos"
        self.hint.setText(f"Round {model.comparison.round + 1}  ·  {advice}" if ranked else "")
        self.catch_up.setVisible(model.outdated and not model.busy)
        asked = [each.questions for each in ranked if len(each.questions)]
        hashes = {tiles.hash(tile) for tiles in asked for tile in range(len(tiles))}
        self.rest.setText(round_titles(list(map(self._search.answer_to, hashes)))[0])
        self.rest.setEnabled(bool(asked))
        for grids in self.column_grids:
            grids.show_state()
