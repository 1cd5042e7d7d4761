"""Drawing a box around the part of an example that is meant."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from goed_desktop.models.viewer.picture_model import LoadedPhoto, PictureModel
from goed_desktop.search.query.sample import Box, Sample
from goed_desktop.views.dialogs.simple import framed
from goed_desktop.views.outlines import paint_pointer
from goed_desktop.views.widgets import label

_WHOLE = QRectF(0, 0, 1, 1)
_SMALLEST = 0.02
_STEP = 0.025


class BoxDialog(QDialog):
    """Calls `then` with the box, or with None for the whole photo."""

    def __init__(
        self,
        parent: QWidget,
        pictures: PictureModel,
        example: Sample,
        then: Callable[[Box | None], object],
    ) -> None:
        super().__init__(parent)
        self.canvas = _Canvas(example.box)
        hint = "Click it, or drag a box around it. Arrows move the box; with Shift they resize it."
        heading = label("Which part do you mean?", "heading")
        buttons = framed(
            self, "Choose a Part", heading, label(hint, "hint"), self.canvas, verb="Use This Part"
        )
        whole = buttons.addButton("Whole Photo", QDialogButtonBox.ButtonRole.ResetRole)
        whole.clicked.connect(self._use_whole)
        self.accepted.connect(lambda: then(self.canvas.box()))
        pictures.loaded.connect(self.canvas.show_picture)
        pictures.load(example, 1000)
        self.canvas.setFocus()

    def _use_whole(self) -> None:
        self.canvas.part = QRectF(_WHOLE)
        self.accept()


class _Canvas(QWidget):
    def __init__(self, box: Box | None) -> None:
        super().__init__()
        self.part = QRectF(QPointF(*box[:2]), QPointF(*box[2:])) if box else QRectF(_WHOLE)
        self._image, self._start = QImage(), QPointF()
        self.setMinimumSize(640, 440)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The example, with a box around the part that is meant")

    @property
    def _is_click(self) -> bool:
        return min(self.part.width(), self.part.height()) < _SMALLEST

    def box(self) -> Box | None:
        part = self.part
        if part == _WHOLE:
            return None
        if self._is_click:
            return Sample(0, Path()).clicked(part.x(), part.y()).box
        return max(0, part.left()), max(0, part.top()), min(1, part.right()), min(1, part.bottom())

    def show_picture(self, picture: LoadedPhoto) -> None:
        self._image = picture.image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, part = self._frame(), self.part
        corner = frame.topLeft() + QPointF(part.x() * frame.width(), part.y() * frame.height())
        box = QRectF(corner, QSizeF(part.width() * frame.width(), part.height() * frame.height()))
        outside = QPainterPath()
        outside.addRect(frame)
        outside.addRect(box)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame, self._image)
            if self._is_click:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_pointer(painter, frame, (part.x(), part.y(), part.x(), part.y()), 14)
                return
            painter.fillPath(outside, QColor(0, 0, 0, 150))
            painter.setPen(QPen(QColor("white"), 2))
            painter.drawRect(box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = self._share(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.part = QRectF(self._start, self._share(event)).normalized()
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        dx = _STEP * ((event.key() == key.Key_Right) - (event.key() == key.Key_Left))
        dy = _STEP * ((event.key() == key.Key_Down) - (event.key() == key.Key_Up))
        resizing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        part = self.part.adjusted(0, 0, dx, dy) if resizing else self.part.translated(dx, dy)
        if not (dx or dy):
            event.ignore()
        elif min((part & _WHOLE).width(), (part & _WHOLE).height()) >= _SMALLEST:
            self.part = part & _WHOLE
            self.update()

    def _frame(self) -> QRectF:
        shape = QSizeF(self.size() if self._image.isNull() else self._image.size())
        frame = QRectF(
            QPointF(), shape.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
        )
        frame.moveCenter(QRectF(self.rect()).center())
        return frame

    def _share(self, event: QMouseEvent) -> QPointF:
        frame = self._frame()
        point = event.position() - frame.topLeft()
        across, down = point.x() / frame.width(), point.y() / frame.height()
        return QPointF(min(max(across, 0), 1), min(max(down, 0), 1))
