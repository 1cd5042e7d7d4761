"""Plots that a worker has drawn, at the widget's size and in the window's colours."""

from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from goed_desktop.models.compare.charts import Canvas, Drawing, pool_drawing, render
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.models.worker import Worker
from goed_desktop.views.compare.header import MARGIN
from goed_desktop.views.grid.painting import paint_message
from goed_desktop.views.theme import colours
from goed_desktop.views.widgets import column, label


class Chart(QWidget):
    """It orders a picture when it has to paint, so it costs nothing while out of sight."""

    def __init__(self, name: str, owner: QObject) -> None:
        super().__init__()
        self.image, self.message = QImage(), ""
        self._drawing: Drawing | None = None
        self._ordered: tuple[Drawing, Canvas] | None = None
        self._worker = Worker(owner)
        self._worker.failed.connect(lambda problem: self.clear(f"Cannot draw this\n{problem}"))
        self.setAccessibleName(name)
        self.setMinimumSize(480, 220)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def clear(self, message: str = "") -> None:
        self._worker.cancel()
        self.image, self.message, self._drawing, self._ordered = QImage(), message, None, None
        self.setAccessibleDescription(message)
        self.update()

    def draw(self, drawing: Drawing) -> None:
        """The old picture stays until the new one is ready; `clear` first if it would mislead."""
        self._drawing = drawing
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, ratio = colours(), self.devicePixelRatioF()
        canvas = Canvas(self.width(), self.height(), ratio, theme.page, theme.text, theme.faint)
        # One at a time: were each to cancel the last, a live plot would never be seen.
        if self._drawing and self._ordered != (self._drawing, canvas) and not self._worker.busy:
            self._ordered = self._drawing, canvas
            job = partial(render, *self._ordered)
            self._worker.submit(lambda _: job(), self._show)
        with QPainter(self) as painter:
            if self.image.isNull():
                paint_message(painter, self.rect(), self.message, theme)
            else:
                painter.drawImage(QPoint(), self.image)

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()


class MapPanel(QWidget):
    """The map of the pool, with this round's questions of every column."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__()
        self._comparison, self._model = comparison, comparison.by_hand
        self.chart, self.caption = (
            Chart("Map of the pool", comparison),
            label("", "hint", wrap=True),
        )
        heading = label("Where each method asks", "heading")
        self.setLayout(column(heading, self.caption, self.chart, margins=(MARGIN, 0, MARGIN, 10)))
        self._model.changed.connect(self._show_board)
        comparison.columns_model.changed.connect(self.chart.clear)
        self._show_board()

    def _show_board(self) -> None:
        if not self._model.ranked:
            self.chart.clear("Nothing to map yet\nThe map shows the questions under By hand.")
            self.caption.clear()
            return
        self.chart.clear("Drawing the map…")
        viewpoint, pool = self._comparison.pool()
        self.chart.draw(pool_drawing(pool))
        advice = (
            "" if self._model.comparison.round else " Answer a round under By hand to see more."
        )
        self.caption.setText(
            f"Each dot is one of the most likely photos, as {viewpoint.title} sees them; "
            f"alike ones lie close. Outlines are each method's questions in round "
            f"{self._model.comparison.round + 1}.{advice}"
        )
