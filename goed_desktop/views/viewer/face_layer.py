"""The faces in a photo, drawn over it with their names, and a box to draw for a missed one."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsObject, QGraphicsSceneMouseEvent, QGraphicsView

from goed_desktop.base.text import printable, shortened
from goed_desktop.organise.people.people import Sighting
from goed_desktop.views.theme import colours

_SHADE = QColor(15, 17, 22, 190)
_LEAST_PIXELS = 8
_KEY = Qt.Key
_MOVES: dict[int, tuple[int, int, int]] = {
    _KEY.Key_Left: (-1, 0, 0),
    _KEY.Key_Right: (1, 0, 0),
    _KEY.Key_Up: (0, -1, 0),
    _KEY.Key_Down: (0, 1, 0),
    _KEY.Key_Plus: (0, 0, 1),
    _KEY.Key_Equal: (0, 0, 1),
    _KEY.Key_Minus: (0, 0, -1),
}
"""Across, down and larger, for the box that is being placed."""


def title_of(seen: Sighting) -> str:
    if not (seen.person and seen.person.name):
        return "Add a name"
    return printable(shortened(seen.person.name, 30)) + ("" if seen.is_confirmed else "?")


class FaceLayer(QGraphicsObject):
    """Over a picture that is one unit wide. Faces show while the pointer moves, or is on one."""

    clicked = Signal(object, QPoint)
    """A `Sighting`, and where on the screen."""
    boxed = Signal(object)
    """Left, top, right and bottom, as shares of the photo; None if the user gave up."""

    def __init__(self, view: QGraphicsView) -> None:
        super().__init__()
        self._view, self._frame = view, QRectF()
        self.faces: Sequence[Sighting] = ()
        self.lit: int | None = None
        """The key of a face that shows wherever the pointer is."""
        self.box: QRectF | None = None
        """The one that is being placed."""
        self._pointer: QPointF | None = None
        self._moving = QTimer(self, singleShot=True, interval=2500)
        self._moving.timeout.connect(self.update)
        self.setAcceptedMouseButtons(Qt.MouseButton.LeftButton)
        self.setZValue(2)
        view.scene().addItem(self)
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)

    def show_faces(self, tall: float, faces: Sequence[Sighting]) -> None:
        self._frame, self.faces = QRectF(0, 0, 1, tall), faces
        self._place(self.box)

    def start_box(self) -> None:
        side = min(1, self._frame.height()) / 6
        box = QRectF(0, 0, side, side)
        box.moveCenter(self._view.mapToScene(self._view.viewport().rect().center()))
        self._place(box)
        self._view.setFocus()

    def end_box(self, *, keep: bool = False) -> None:
        if (drawn := self.box) is not None:
            box, tall = drawn & self._frame, self._frame.height()
            shares = box.left(), box.top() / tall, min(box.right(), 1), min(box.bottom() / tall, 1)
            self._place(None)
            self.boxed.emit(shares if keep and not box.isEmpty() else None)

    def rect_of(self, seen: Sighting) -> QRectF:
        (left, top, right, bottom), tall = seen.face.box, self._frame.height()
        return QRectF(QPointF(left, top * tall), QPointF(right, bottom * tall))

    def boundingRect(self) -> QRectF:
        return self._frame.adjusted(-1, -1, 1, 1)  # Names hang over the edge.

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for rect in map(self.rect_of, self.faces) if self.box is None else [self._frame]:
            path.addRect(rect)
        return path

    def paint(self, painter: QPainter, *_: object, **__: object) -> None:
        to_pixels = painter.worldTransform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._view.font())
        if self.box is not None:
            _paint_face(painter, to_pixels.mapRect(self.box), "", is_lit=True)
            return
        pointed = self._face_at(self._pointer) if self._pointer else None
        is_moving = self._pointer and self._moving.isActive()
        for seen in sorted(self.faces, key=lambda each: each is pointed):
            is_lit = seen is pointed or seen.face.key == self.lit
            if is_lit or (is_moving and not (seen.person and seen.person.hidden)):
                title = title_of(seen) if is_lit or (seen.person and seen.person.name) else ""
                _paint_face(painter, to_pixels.mapRect(self.rect_of(seen)), title, is_lit=is_lit)

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if self.box is not None:
            start = event.buttonDownPos(Qt.MouseButton.LeftButton)
            self._place(QRectF(start, event.pos()).normalized())

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if self.box is None:
            if seen := self._face_at(event.pos()):
                self.clicked.emit(seen, event.screenPos())
            return
        drag = event.screenPos() - event.buttonDownScreenPos(Qt.MouseButton.LeftButton)
        if min(abs(drag.x()), abs(drag.y())) >= _LEAST_PIXELS:
            self.end_box(keep=True)
        else:
            self.start_box()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self.update()
        elif isinstance(event, QMouseEvent):
            self._pointer = self._view.mapToScene(event.position().toPoint())
            self._moving.start()
            self.update()
        elif isinstance(event, QKeyEvent) and self.box is not None:
            event.accept()  # Or the viewer's own shortcuts would take the keys.
            if event.type() == QEvent.Type.KeyPress:
                self._press(event.key(), self.box)
            return True
        return False

    def _press(self, key: int, box: QRectF) -> None:
        if key in _MOVES:
            across, down, larger = _MOVES[key]
            centre = box.center() + QPointF(across, down) * box.width() / 4
            moved = QRectF(QPointF(), box.size() * 1.15**larger)
            moved.moveCenter(centre)
            self._place(moved if self._frame.contains(centre) and moved.width() < 1 else box)
        elif key in (_KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_Escape):
            self.end_box(keep=key != _KEY.Key_Escape)

    def _place(self, box: QRectF | None) -> None:
        self.prepareGeometryChange()
        self.box, shape = box, Qt.CursorShape
        self.setCursor(shape.PointingHandCursor if box is None else shape.CrossCursor)

    def _face_at(self, point: QPointF) -> Sighting | None:
        there = (each for each in self.faces if self.rect_of(each).contains(point))
        return min(there, key=lambda each: self.rect_of(each).width(), default=None)


def _paint_face(painter: QPainter, rect: QRectF, title: str, *, is_lit: bool) -> None:
    accent = QColor(colours().accent)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((QColor(0, 0, 0, 90), 4), (accent if is_lit else QColor("white"), 2)):
        painter.setPen(QPen(colour, width + is_lit))
        painter.drawRoundedRect(rect, 6, 6)
    if title:
        metrics, window = painter.fontMetrics(), painter.window()
        tag = QRectF(QPointF(), QSizeF(metrics.horizontalAdvance(title) + 18, metrics.height() + 6))
        tag.moveCenter(QPointF(rect.center().x(), rect.bottom() + tag.height() / 2 + 5))
        tag.moveBottom(min(tag.bottom(), window.bottom() - 4))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(accent if is_lit else _SHADE)
        painter.drawRoundedRect(tag, tag.height() / 2, tag.height() / 2)
        painter.setPen(QColor("white"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, title)
