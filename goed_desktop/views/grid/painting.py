"""How a tile, the cut-off line and an empty grid are painted."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from goed_desktop.arrays import Mask
from goed_desktop.library.written.phrase import Highlight
from goed_desktop.models.library.thumbnails import tile_scale
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Box
from goed_desktop.views.icons import symbol
from goed_desktop.views.outlines import paint_outline, paint_pointer
from goed_desktop.views.theme import Colours
from goed_desktop.views.viewer.text_layer import paint_highlight

RADIUS = 4
SIMILAR, STACK, HEART = "search", "stack", "heart"
ANSWERS = {"yes": Answer.YES, "no": Answer.NO, "unsure": Answer.UNSURE}
_SHADE = QColor(15, 17, 22, 175)
_LOW, _NARROW, _LETTER = 80, 50, 5
"""A lower tile has smaller badges, as has one too narrow for its label."""
_CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class TileState:
    """All that decides how a tile is painted."""

    image: QImage | None
    answer: Answer | None
    selected: bool
    focused: bool
    offline: bool
    label: str
    """A word or number in the top left corner."""
    photo: QSize
    highlight: Highlight | None
    outline: Mask | None
    """The part that matched, while the pointer is on the tile."""
    box: Box | None
    """Where its mark points."""
    stack: str | None
    """What the stack badge says, if there is one."""
    buttons: tuple[str, ...]
    pointed: str | None
    favourite: bool = False
    length: str | None = None
    """What a video's badge says."""
    played: float | None = None
    """How far into the video the frame is, from 0 to 1."""


def hot_spots(tile: QRect, buttons: tuple[str, ...], *, stack: bool) -> dict[str, QRect]:
    """The parts of a tile that do something of their own when clicked."""
    side = min(28, (tile.width() - 16) // 3)
    left = tile.center().x() - (len(buttons) * (side + 4) - 4) // 2
    spots = {
        name: QRect(left + place * (side + 4), tile.bottom() - side - 4, side, side)
        for place, name in enumerate(buttons)
    }
    return spots | ({STACK: QRect(tile.left() + 5, tile.top() + 5, 42, 20)} if stack else {})


def photo_frame(tile: QRect, photo: QSize) -> QRectF:
    """Where the whole photo lies, a sliver of which may be cut off."""
    size = photo if photo.width() else tile.size()
    scale = tile_scale((size.width(), size.height()), tile.width(), tile.height())
    frame = QRectF(0, 0, scale * size.width(), scale * size.height())
    frame.moveCenter(QRectF(tile).center())
    return frame


def paint_tile(painter: QPainter, rect: QRect, state: TileState, colours: Colours) -> None:
    answer = state.answer.name.lower() if state.answer else ""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.selection if state.selected else colours.hover))
    painter.drawRoundedRect(rect, RADIUS, RADIUS)
    if state.image is not None and state.image.isNull():
        symbol("warning").render(painter, _square(rect.center(), 28))
    elif state.image is not None:
        painter.setOpacity(0.4 if state.answer is Answer.NO else 0.6 if state.offline else 1)
        painter.drawImage(rect, state.image)
        if state.highlight:
            paint_highlight(painter, rect, photo_frame(rect, state.photo), state.highlight)
        painter.setOpacity(1)
        if state.outline is not None:
            painter.setClipRect(rect)
            paint_outline(painter, photo_frame(rect, state.photo), state.outline)
            painter.setClipping(False)
        if state.box:
            paint_pointer(painter, photo_frame(rect, state.photo), state.box, 7)
    edge = QColor(colours.text)  # Or a white photo would melt into the page.
    edge.setAlpha(40)
    _outline(painter, rect, edge, 1, 0.5)
    if state.answer is Answer.YES:
        _outline(painter, rect, colours.yes, 3, 1.5)
    if state.selected:
        _outline(painter, rect, colours.page, 2, 4)  # Sets the ring off from a blue photo.
        _outline(painter, rect, colours.accent, 4, 1)
    if state.focused:
        _outline(painter, rect, colours.accent if not state.selected else colours.text, 2, -1)
    text = "Offline" if state.offline else state.label
    letters = max(len(text), len(state.length or ""))
    is_small = rect.height() < _LOW or rect.width() < _NARROW + _LETTER * letters
    badge_side, inset = (15, 3) if is_small else (20, 5)
    if answer:
        side = badge_side + 2
        disc = QRect(rect.right() - inset - side, rect.top() + inset + 1, side, side)
        _disc(painter, disc, answer, getattr(colours, answer))
    spots = hot_spots(rect, state.buttons, stack=state.stack is not None)
    corner = rect.topLeft() + QPoint(inset, inset)
    if state.stack is not None:
        badge = spots.pop(STACK)
        _pill(painter, badge, _SHADE if state.stack else QColor(colours.accent))
        symbol(STACK, "white").render(painter, _square(badge.topLeft() + QPoint(13, 10), 14))
        painter.drawText(badge.adjusted(18, 0, -2, 0), _CENTRED, state.stack or "−")
        corner += QPoint(0, 24)
    if text:
        painter.save()
        font = painter.font()
        font.setPixelSize(badge_side * 2 // 3)
        painter.setFont(font)
        padding = badge_side // 2 if text.isdigit() else badge_side * 3 // 4
        width = max(badge_side, painter.fontMetrics().horizontalAdvance(text) + padding)
        pill = QRect(corner.x(), corner.y(), width, badge_side)
        _pill(painter, pill, _SHADE if state.offline or text.isdigit() else QColor(colours.accent))
        painter.drawText(pill, _CENTRED, text)
        painter.restore()
    if state.length is not None:
        _video_badge(painter, rect, state, badge_side, colours)
    if state.favourite and not state.buttons:
        middle = rect.bottomRight() - QPoint(badge_side, badge_side) * 0.7
        symbol(HEART, "#555555", 4).render(painter, _square(middle, badge_side))
        symbol(HEART, "white", filled=True).render(painter, _square(middle, badge_side))
    for name, spot in spots.items():
        lit = name in (state.pointed, answer) or (name == HEART and state.favourite)
        _disc(painter, spot, name, getattr(colours, name, colours.accent) if lit else _SHADE)


def paint_line(painter: QPainter, rect: QRect, text: str, colours: Colours, *, lit: bool) -> None:
    middle = rect.center()
    painter.setPen(QPen(QColor(colours.accent), 2 if lit else 1))
    painter.drawLine(rect.left(), middle.y(), rect.right(), middle.y())
    pill = QRect(0, 0, painter.fontMetrics().horizontalAdvance(text) + 28, 24)
    pill.moveCenter(middle)
    painter.setBrush(QColor(colours.accent if lit else colours.page))
    painter.drawRoundedRect(pill, 12, 12)
    painter.setPen(QColor("white" if lit else colours.text))
    painter.drawText(pill, _CENTRED, text)


def paint_heading(painter: QPainter, rect: QRect, titles: list[str], colours: Colours) -> None:
    """The first of the titles that fits."""
    painter.save()
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.setPen(QColor(colours.text))
    metrics, rect = painter.fontMetrics(), rect.adjusted(1, 0, 0, -4)
    last = metrics.elidedText(titles[-1], Qt.TextElideMode.ElideRight, rect.width())
    text = next((each for each in titles if metrics.horizontalAdvance(each) <= rect.width()), last)
    painter.drawText(rect, Qt.AlignmentFlag.AlignBottom, text)
    painter.restore()


def paint_message(painter: QPainter, rect: QRect, message: str, colours: Colours) -> None:
    """The first line is a heading, and the rest says what to do."""
    heading, _, advice = message.partition("\n")
    top, bottom = QRect(rect), rect.adjusted(30, rect.height() // 2 + 2, -30, 0)
    top.setBottom(rect.center().y() - 4)
    across = Qt.AlignmentFlag.AlignHCenter
    painter.setPen(QColor(colours.faint))
    painter.drawText(bottom, across | Qt.TextFlag.TextWordWrap, advice)
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 1.25)
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.drawText(top, across | Qt.AlignmentFlag.AlignBottom, heading)


def _video_badge(
    painter: QPainter, rect: QRect, state: TileState, side: int, colours: Colours
) -> None:
    """It moves up to make way for the buttons."""
    painter.save()
    font = painter.font()
    font.setPixelSize(side * 3 // 5)
    painter.setFont(font)
    text = state.length or ""
    badge = QRect(
        0, 0, side + (painter.fontMetrics().horizontalAdvance(text) + 5) * bool(text), side
    )
    badge.moveBottomLeft(
        rect.bottomLeft() + QPoint(side // 4, -side // 4 - 32 * bool(state.buttons))
    )
    _pill(painter, badge, _SHADE)
    middle = badge.topLeft() + QPoint(side // 2, side // 2)
    symbol("play", "white", 4).render(painter, _square(middle, side * 3 // 5))
    painter.drawText(badge.adjusted(side - 3, 0, -4, 0), _CENTRED, text)
    if state.played is not None:
        bar = QRect(rect.left() + RADIUS, rect.bottom() - 3, rect.width() - 2 * RADIUS, 3)
        painter.fillRect(bar, _SHADE)
        bar.setWidth(max(3, round(bar.width() * min(1, state.played))))
        painter.fillRect(bar, QColor(colours.accent))
    painter.restore()


def _square(centre: QPoint, side: int) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def _outline(
    painter: QPainter, rect: QRect, colour: str | QColor, width: int, inset: float
) -> None:
    painter.setPen(QPen(QColor(colour), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    path = QRectF(rect).adjusted(inset, inset, -inset, -inset)
    painter.drawRoundedRect(path, max(1, RADIUS - inset), max(1, RADIUS - inset))


def _disc(painter: QPainter, rect: QRect | QRectF, name: str, colour: str | QColor) -> None:
    painter.setPen(QPen(QColor(255, 255, 255, 220), 1.2))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(rect)
    inset = rect.width() / 6
    symbol(name, "white", 3).render(painter, QRectF(rect).adjusted(inset, inset, -inset, -inset))


def _pill(painter: QPainter, rect: QRect, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    painter.setPen(QColor("white"))
