"""An album's cover, and the card that shows it with a name."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton

from goed_desktop.base.text import printable
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.organise.album import Album
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.icons import symbol
from goed_desktop.views.theme import colours

_LONGEST = 3
"""A panorama's thumbnail is at most this many times as long as the cover."""


def count_of(album: Album) -> str:
    found = album.matches
    return "Counting…" if found is None else found.photos.counted(found.rows)


def paint_cover(
    painter: QPainter, rect: QRect, thumbnails: Thumbnails, photos: Tiles | None, place: int = 0
) -> None:
    """One of the photos, cropped to fill the rectangle."""
    outline, radius = QPainterPath(), min(10, rect.height() / 6)
    outline.addRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.fillPath(outline, QColor(colours().hover))
    if photos and place < len(photos):
        row, ratio = int(photos.rows[place]), painter.device().devicePixelRatioF()
        whole = QSize(int(photos.photos.width[row]) or 4, int(photos.photos.height[row]) or 3)
        size = whole.scaled(rect.size() * ratio, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
        size = size.boundedTo(rect.size() * ratio * _LONGEST)
        image = thumbnails.image(photos.photos, row, size, 0, photos.time_of(row))
        if image is not None and not image.isNull():
            part = QRect(rect)
            part.setSize(rect.size().scaled(image.size(), Qt.AspectRatioMode.KeepAspectRatio))
            part.moveCenter(image.rect().center())
            painter.setClipPath(outline)
            painter.drawImage(rect, image, part)
            painter.setClipping(False)
    else:
        side = min(36, rect.height() * 0.6)
        centre = QRectF(rect).center()
        symbol("photo").render(
            painter, QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)
        )
    edge = QColor(colours().text)
    edge.setAlpha(40)
    painter.strokePath(outline, QPen(edge))
    painter.restore()


def cover_icon(thumbnails: Thumbnails, photos: Tiles | None, side: int, ratio: float) -> QIcon:
    pixmap = QPixmap(QSize(side, side) * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_cover(painter, QRect(0, 0, side, side), thumbnails, photos)
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


class Card(QAbstractButton):
    """A cover above a title and a detail. Without a title, it shows several of its photos."""

    CAPTION = 46

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._thumbnails = thumbnails
        self.title = self.detail = self.badge = ""
        self.photos: Tiles | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        thumbnails.loaded.connect(self._repaint)

    def show_photos(self, title: str, detail: str, photos: Tiles | None, badge: str = "") -> None:
        self.title, self.detail, self.photos, self.badge = printable(title), detail, photos, badge
        self.setAccessibleName(", ".join(filter(None, (self.title, detail, badge))))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, cover = colours(), self.rect().adjusted(4, 4, -4, -self.CAPTION)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() or self.hasFocus():
                painter.setPen(QPen(QColor(theme.accent if self.hasFocus() else theme.hover), 2))
                painter.setBrush(QColor(theme.hover))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 12, 12)
            for place, rect in enumerate([cover] if self.title else _mosaic(cover)):
                paint_cover(painter, rect, self._thumbnails, self.photos, place)
            if self.badge:
                width = painter.fontMetrics().horizontalAdvance(self.badge) + 16
                pill = QRect(cover.right() - width - 6, cover.top() + 7, width, 20)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.accent))
                painter.drawRoundedRect(pill, 10, 10)
                painter.setPen(QColor("white"))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, self.badge)
            self._paint_caption(painter, QRect(8, cover.bottom() + 4, self.width() - 16, 38))

    def _paint_caption(self, painter: QPainter, rect: QRect) -> None:
        top, bottom = Qt.AlignmentFlag.AlignTop, Qt.AlignmentFlag.AlignBottom
        for text, colour, weight, edge in (
            (self.title, colours().text, QFont.Weight.DemiBold, top),
            (self.detail, colours().faint, QFont.Weight.Normal, bottom if self.title else top),
        ):
            font = self.font()
            font.setWeight(weight)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            fitting = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, rect.width()
            )
            painter.drawText(rect, edge, fitting)

    def _repaint(self) -> None:
        self.update()


def _mosaic(cover: QRect) -> list[QRect]:
    width, height = (cover.width() - 3) // 2, (cover.height() - 3) // 2
    return [
        QRect(cover.left() + x * (width + 3), cover.top() + y * (height + 3), width, height)
        for y in range(2)
        for x in range(2)
    ]
