"""The map of the pool, with this round's questions of every column."""

from PySide6.QtWidgets import QWidget

from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.models.compare.pool import pool_drawing, viewpoint
from goed_desktop.views.compare.chart import Chart
from goed_desktop.views.compare.layout import MARGIN
from goed_desktop.views.widgets import column, label


class MapPanel(QWidget):
    def __init__(self, comparison: Comparison) -> None:
        super().__init__()
        self._model, self._lineup = comparison.by_hand, comparison.lineup
        self.chart, self.caption = (
            Chart("Map of the pool", comparison),
            label("", "hint", wrap=True),
        )
        self.setLayout(column(self.chart, self.caption, margins=(MARGIN, 10, MARGIN, 10)))
        self._model.changed.connect(self._show_board)
        self._lineup.changed.connect(self.chart.clear)
        self._show_board()

    def _show_board(self) -> None:
        board = self._model.board
        if not board.standings:
            self.chart.clear("Nothing to map yet\nThe map shows the questions under By hand.")
            self.caption.clear()
            return
        self.chart.clear("Drawing the map…")
        self.chart.draw(pool_drawing(board, self._model.ledger, self._lineup.columns))
        advice = "" if self._model.ledger.round else " Answer a round to see the boundary."
        self.caption.setText(
            f"Each dot is one of the most likely photos, as {viewpoint(board).title} sees them; "
            f"alike ones lie close. Outlines are each column's questions in round "
            f"{self._model.ledger.round + 1}.{advice}"
        )
