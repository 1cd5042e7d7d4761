"""The viewer's canvas, able to follow another's zoom and position."""

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QImage, QResizeEvent

from goed_desktop.views.viewer.canvas import Canvas


class LinkedCanvas(Canvas):
    """Its centre is a share of the picture's width and height, whatever the picture's size."""

    moved = Signal()
    """By the user."""

    def __init__(self) -> None:
        self.centre, self._is_following = QPointF(0.5, 0.5), False
        super().__init__()

    def follow(self, other: "LinkedCanvas") -> None:
        self._look_at(other.zoom, other.centre)

    def show_image(self, image: QImage) -> None:
        zoom, self._is_following = self.zoom, True
        super().show_image(image)
        self.zoom = zoom
        self._look_at(zoom, self.centre)

    def zoom_by(self, factor: float) -> None:
        super().zoom_by(factor)
        self._report()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._report()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._look_at(self.zoom, self.centre)

    def _look_at(self, zoom: float, centre: QPointF) -> None:
        self.centre, self._is_following = centre, True
        super().zoom_by(zoom / self.zoom)
        self.centerOn(centre.x(), centre.y() * self.sceneRect().height())
        self._is_following = False

    def _report(self) -> None:
        if not self._is_following and (tall := self.sceneRect().height()):
            middle = self.mapToScene(self.viewport().rect().center())
            self.centre = QPointF(middle.x(), middle.y() / tall)
            self.moved.emit()
