"""The viewer's outlines: what matched, what the pointer is on, and what a yes points at."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsObject,
    QGraphicsView,
    QStyleOptionGraphicsItem,
    QWidget,
)

from goed_desktop.arrays import Mask
from goed_desktop.arrays.parts import GRID
from goed_desktop.search.query.sample import Box
from goed_desktop.views.outlines import HOVERED, POINTED, paint_outline, paint_pointer
from goed_desktop.views.widgets import STRETCH, button, column, label, row


class RegionLayer(QGraphicsObject):
    """Over a picture that is one unit wide, with its own two buttons in the view's corner."""

    clicked = Signal(float, float)
    """Shares of the photo's width and height."""
    search_wanted = Signal()

    def __init__(self, view: QGraphicsView) -> None:
        super().__init__()
        self._view, self._frame = view, QRectF()
        self.matched: Mask | None = None
        self.pointed: Box | None = None
        self._regions: Mask = np.empty((0, GRID * GRID), bool)
        self._pointer: tuple[float, float] | None = None
        self._press: QPointF | None = None
        self._spot = 0.0, 0.0
        self._is_still, self._is_away = True, False
        # A click waits to see whether it is half of a double click, which zooms.
        self._click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._click.timeout.connect(lambda: self.clicked.emit(*self._spot))
        self._tip = label("Click anything in the photo to find more like it", "overlay")
        self._tip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._search = button("New search for this part", self.search_wanted.emit, "primary")
        self.toggle = button("Outlines", self._show_state, "overlay", name="Show outlines (W)")
        self.toggle.setCheckable(True)
        self.toggle.setChecked(True)
        tools = row(STRETCH, self._tip, self._search, self.toggle)
        view.setLayout(column(tools, STRETCH, margins=(10, 10, 10, 10)))
        view.scene().addItem(self)
        view.viewport().setMouseTracking(True)
        view.viewport().installEventFilter(self)

    def show_photo(self, tall: float, matched: Mask | None, *, is_still: bool) -> None:
        self._click.stop()
        self._is_still, self._pointer = is_still, None  # What matched shows until it moves.
        self.prepareGeometryChange()
        self._frame, self.matched, self._regions = QRectF(0, 0, 1, tall), matched, self._regions[:0]

    def set_away(self, is_away: bool) -> None:
        """While the photo is only to be looked at."""
        self._is_away = is_away
        self._show_state()

    def show_regions(self, regions: Mask) -> None:
        self._regions = regions
        self.update()

    def show_pointed(self, box: Box | None) -> None:
        self.pointed = box
        self._show_state()

    def boundingRect(self) -> QRectF:
        return self._frame.adjusted(-0.02, -0.02, 0.02, 0.02)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._pointer:
            paint_outline(painter, self._frame, self._region_at(*self._pointer), HOVERED)
        if self.pointed:
            paint_outline(painter, self._frame, self._region_at(*self.pointed[:2]), POINTED)
            paint_pointer(painter, self._frame, self.pointed, 0.012)
        elif self.matched is not None and not self._pointer:  # Two shapes would cross.
            paint_outline(painter, self._frame, self.matched, "white")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave:
            self._pointer = None
            self._show_state()
        elif isinstance(event, QMouseEvent) and self.isVisible():
            point = self._view.mapToScene(event.position().toPoint())
            is_free = self._frame.contains(point) and not self.scene().mouseGrabberItem()
            self._pointer = (point.x(), point.y() / self._frame.height()) if is_free else None
            if kind == QEvent.Type.MouseButtonDblClick:
                self._click.stop()
            elif (
                kind == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton
            ):
                self._press = event.position()
            elif kind == QEvent.Type.MouseButtonRelease:
                press, self._press = self._press, None
                is_click = press is not None and (event.position() - press).manhattanLength() < 5
                if is_click and self._pointer:
                    self._spot = self._pointer
                    self._click.start()
            self._show_state()
        return False

    def _show_state(self) -> None:
        self.toggle.setVisible(self._is_still and not self._is_away)
        self.setVisible(is_on := self.toggle.isChecked() and not self.toggle.isHidden())
        self._search.setVisible(is_on and bool(self.pointed))
        self._tip.setVisible(is_on and bool(self._pointer) and not self.pointed)
        self.update()

    def _region_at(self, across: float, down: float) -> Mask:
        column, row = (min(int(share * GRID), GRID - 1) for share in (across, down))
        return np.asarray(self._regions[self._regions[:, row * GRID + column]].any(axis=0))
