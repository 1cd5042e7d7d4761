"""Which tiles a grid holds and where they are in view: layout and scrolling."""

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.grid import steadiness
from goed_desktop.views.grid.geometry import GAP, Geometry
from goed_desktop.views.grid.selection import Selection


class TileArea(QAbstractScrollArea):
    """With `asks`, the tiles are questions: they all fit in view, and have no selection."""

    selection_changed = Signal()
    tiles_shown = Signal()
    is_square = False
    """Whether all tiles are, whatever their photos' shapes."""
    is_gallery = False
    """Whether the tiles are for looking at even where they have no dates above them."""

    def __init__(self, *, asks: bool) -> None:
        super().__init__()
        self.asks, self._wanted_width = asks, 170
        self.tiles, self.selection, self.page = Tiles(), Selection(), Geometry()
        self._held: Tiles | None = None
        """What indexing has brought while the pointer was on the photos."""
        self._pointer: QPoint | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if not asks:  # A bar that comes and goes would reflow the tiles.
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_tiles(self, tiles: Tiles, *, from_top: bool = False) -> None:
        if self._pointer and not from_top and steadiness.is_indexing_news(self.tiles, tiles):
            self._held, self.tiles = tiles, steadiness.in_old_order(self.tiles, tiles)
            self.redraw()
        else:
            self._adopt(tiles, from_top=from_top)

    def catch_up(self) -> None:
        """Show what was held back. The user has left the photos, or is scrolling anyway."""
        if self._held is not None:
            self._adopt(self._held, from_top=False)

    def set_tile_width(self, width: int) -> None:
        self._wanted_width = width
        self._reflow()

    def redraw(self) -> None:
        self.viewport().update()

    def tile_rect(self, tile: int) -> QRect:
        """In the viewport's coordinates."""
        return self.page.rect(tile).translated(0, -self.verticalScrollBar().value())

    def reveal(self, rect: QRect) -> None:
        bar = self.verticalScrollBar()
        lowest = rect.bottom() + GAP - self.viewport().height()
        bar.setValue(min(max(bar.value(), lowest), rect.top() - GAP))
        self.redraw()

    def minimumSizeHint(self) -> QSize:
        return QSize(140, 96)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reflow()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.catch_up()
        super().wheelEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.redraw()

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        return self.page.between(top, top + self.viewport().height())

    def _on_page(self, point: QPoint) -> QPoint:
        return point + QPoint(0, self.verticalScrollBar().value())

    def _adopt(self, tiles: Tiles, *, from_top: bool) -> None:
        old, before, shown, bar = self.tiles, self.page, self._in_view(), self.verticalScrollBar()
        self.tiles, self._held, top = tiles, None, 0 if from_top else bar.value()
        self.selection = Selection(len(tiles)) if from_top else self.selection.carried(old, tiles)
        self._lay_out()
        if top and len(tiles) and not tiles.outcome:  # In a ranking, it is the place that counts.
            top += steadiness.shift(old, before, tiles, self.page, shown)
        bar.setValue(top)
        self.tiles_shown.emit()
        self.selection_changed.emit()

    def _reflow(self) -> None:
        """Lay out again, keeping the first photo in view where it is."""
        bar, before = self.verticalScrollBar(), self.page
        top, first = bar.value(), before.nearest(QPoint(0, bar.value()))
        self._lay_out()
        if top and first >= 0:
            cut = min(top - before.rect(first).top(), self.page.rect(first).height() - 1)
            bar.setValue(self.page.rect(first).top() + cut)

    def _page_for(self, tiles: Tiles) -> Geometry:
        size, width = self.viewport().size(), self._wanted_width
        edges = np.arange(len(tiles) + 1.0) if self.is_square else tiles.edges
        if self.asks:
            return Geometry.fitted(edges, size)
        # A ranking is for judging many photos at a glance, so its rows are lower.
        height = round(width * (0.8 if self.is_square else 0.75 if tiles.line is None else 0.6))
        if (tiles.timeline.end or self.is_gallery) and not self.is_square:
            return Geometry.filling(edges, size, height, tiles.line, tiles.timeline.starts)
        return Geometry.flowing(edges, size.width(), height, tiles.line, tiles.timeline.starts)

    def _lay_out(self) -> None:
        self.page, size = self._page_for(self.tiles), self.viewport().size()
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, self.page.page_height - size.height()))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(size.height())
        bar.setSingleStep(max(20, self.page.pitch // 4))
        self.redraw()
