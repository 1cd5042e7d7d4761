"""A picture that can be zoomed and dragged."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPixmap,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsPixmapItem, QGraphicsScene, QGraphicsView

_MOST_ZOOM = 16


class Canvas(QGraphicsView):
    """The picture is always one unit wide, so a sharper one can replace it without moving."""

    zoomed_in = Signal()
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.picture = QGraphicsPixmapItem()
        self.picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.picture.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.picture)
        self.setBackgroundBrush(QColor("#101114"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("The photo")

    def show_image(self, image: QImage) -> None:
        self.picture.setPixmap(QPixmap.fromImage(image))
        if image.isNull():
            self.zoom = 1
            return
        self.picture.setScale(1 / image.width())
        self.setSceneRect(QRectF(0, 0, 1, image.height() / image.width()))
        self._fit()

    def zoom_by(self, factor: float) -> None:
        before, self.zoom = self.zoom, min(max(1, self.zoom * factor), _MOST_ZOOM)
        self._fit()
        if before == 1 < self.zoom:
            self.zoomed_in.emit()

    def toggle_zoom(self) -> None:
        self.zoom_by(3 if self.zoom == 1 else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.002 ** event.angleDelta().y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.zoom == 1 and event.button() == Qt.MouseButton.LeftButton:  # Else it was a drag.
            self.clicked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_zoom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if tall := self.sceneRect().height():
            scale = self.zoom * min(self.viewport().width(), self.viewport().height() / tall)
            self.setTransform(QTransform.fromScale(scale, scale))
