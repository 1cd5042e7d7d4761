"""The years beside a grid in date order. Dragging along them scrolls through time."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from goed_desktop.search.display.timeline import NO_DATE
from goed_desktop.views.grid.tile_view import TileView
from goed_desktop.views.theme import colours

_FEWEST_TILES = 40
_LABEL_HEIGHT = 18


class Scrubber(QWidget):
    """Each year has as much of its height as of the page. It can replace the scroll bar."""

    def __init__(self, grid: TileView) -> None:
        super().__init__(mouseTracking=True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._grid, self._bar = grid, grid.verticalScrollBar()
        self._years: dict[int, int] = {}
        """Each one's first heading, the fullest year first."""
        self._pointer: int | None = None
        self.setAccessibleName("Years")
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("2020") + 14)
        self._bar.valueChanged.connect(lambda: self.update())
        self._bar.rangeChanged.connect(lambda: self.update())
        grid.tiles_shown.connect(self.show_years)
        self.hide()

    def show_years(self) -> None:
        timeline, policy = self._grid.tiles.timeline, Qt.ScrollBarPolicy
        years = [day.year for day in timeline.days]
        sizes = np.diff(timeline.starts, append=timeline.end)[: len(years)]
        tiles = np.bincount(np.array(years, int), sizes)
        self._years = {y: years.index(y) for y in sorted(set(years), key=lambda y: -tiles[y])}
        self.setVisible(len(self._years) > 1 and timeline.end >= _FEWEST_TILES)
        is_whole = not self.isHidden() and timeline.end == len(self._grid.tiles)
        bar = policy.ScrollBarAlwaysOff if is_whole else policy.ScrollBarAlwaysOn
        self._grid.setVerticalScrollBarPolicy(bar)
        self.update()

    def height_of(self, year: int) -> int:
        return self._on_strip(self._top_of(year))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, centred, is_pointed = colours(), Qt.AlignmentFlag.AlignCenter, self._pointer
        place = self._on_page(self._pointer) if self._pointer else self._bar.value()
        handle = self._label(self._on_strip(place)).adjusted(0, -8, 0, 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.faint))
            for year, label in self._labels().items():
                if not label.intersects(handle):
                    painter.drawText(label, centred, str(year))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent if is_pointed else theme.selection))
            painter.drawRoundedRect(handle, 8, 8)
            painter.setPen(QColor("white" if is_pointed else theme.text))
            painter.drawText(handle, centred, self._name_at(place).replace(" ", "\n"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a year goes to where that year begins."""
        y = event.position().toPoint().y()
        year = min(self._labels(), key=lambda each: abs(self.height_of(each) - y))
        is_on_label = abs(self.height_of(year) - y) <= _LABEL_HEIGHT // 2
        self._bar.setValue(self._top_of(year) if is_on_label else self._on_page(y))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = max(1, event.position().toPoint().y())
        if event.buttons():
            self._bar.setValue(self._on_page(self._pointer))
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._grid.wheelEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def _labels(self) -> dict[int, QRect]:
        """Where two years would overlap, the one with more photos is named."""
        labels: dict[int, QRect] = {}
        for year in self._years:
            label = self._label(self.height_of(year))
            if not any(map(label.intersects, labels.values())):
                labels[year] = label
        return labels

    def _label(self, middle: int) -> QRect:
        return QRect(0, middle - _LABEL_HEIGHT // 2, self.width() - 4, _LABEL_HEIGHT)

    def _name_at(self, place: int) -> str:
        timeline, tile = self._grid.tiles.timeline, self._grid.page.nearest(QPoint(0, place + 24))
        if (heading := timeline.heading_of(tile)) == len(timeline.days):
            return NO_DATE
        day = timeline.days[heading]
        return f"{day:%b} " * (timeline.unit != "Y") + str(day.year)

    def _top_of(self, year: int) -> int:
        return self._grid.page.heading_rect(self._years[year]).top()

    def _on_strip(self, place: int) -> int:
        return _LABEL_HEIGHT + round(min(1, place / self._length()) * self._room())

    def _on_page(self, y: int) -> int:
        return round(min(max(0, (y - _LABEL_HEIGHT) / self._room()), 1) * self._length())

    def _length(self) -> int:
        return max(1, self._grid.page.rect(self._grid.tiles.timeline.end - 1).top())

    def _room(self) -> int:
        return max(1, self.height() - 2 * _LABEL_HEIGHT)
