"""Line icons, drawn from paths on a 24-unit grid."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_ON_ANY_THEME = "#808793"
_OPACITIES = {QIcon.Mode.Normal: 1, QIcon.Mode.Selected: 1, QIcon.Mode.Disabled: 0.4}
"""Qt's own disabled icon is lighter, which stands out on a dark page."""
_PATHS = {
    "yes": "M5 12.5l5 5 9-10",
    "no": "M6.5 6.5l11 11M17.5 6.5l-11 11",
    "unsure": "M8.5 8.5a3.6 3.6 0 1 1 5.3 3.2c-1.2.7-1.8 1.3-1.8 2.6M12 19v.1",
    "search": "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13M15.5 15.5l4.5 4.5",
    "avoid": "M12 4a8 8 0 1 0 0 16a8 8 0 1 0 0-16M8 12h8",
    "folder": "M3.5 6.5l1-1H9L11 8h8.5l1 1v9l-1 1h-15l-1-1z",
    "photo": "M4 5.5h16v13H4zM4 16l5-5 4.5 4.5 2.5-2.5 4 4M15.5 9.3v.1",
    "add": "M12 5.5v13M5.5 12h13",
    "filter": "M4 7h16M7 12h10M10 17h4",
    "settings": "M4 8h8M17 8h3M4 16h3M12 16h8M14.5 5.5v5M9.5 13.5v5",
    "saved": "M7 4.5h10v15l-5-4-5 4z",
    "recent": "M12 4a8 8 0 1 0 0 16a8 8 0 1 0 0-16M12 8v4.5l3 1.5",
    "stack": "M4.5 9h12v10h-12zM8 5.5h12V15",
    "refresh": "M19 12a7 7 0 1 1-2.2-5.1L19 9M19 4.5V9h-4.5",
    "previous": "M14.5 5.5L8 12l6.5 6.5",
    "next": "M9.5 5.5L16 12l-6.5 6.5",
    "play": "M8.5 6v12l9.5-6z",
    "pause": "M8.5 5.5v13M15.5 5.5v13",
    "sound": "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM15.5 9.5a3.5 3.5 0 0 1 0 5M18 6.5a7.5 7.5 0 0 1 0 11",
    "muted": "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM16 9.5l5 5M21 9.5l-5 5",
    "offline": "M4 4l16 16M9 5.5h11V16M15 18.5H4V8",
    "place": "M12 20.5s-6-5.7-6-10.5a6 6 0 1 1 12 0c0 4.8-6 10.5-6 10.5zM12 10v.1",
    "date": "M4.5 6.5h15v13h-15zM4.5 10.5h15M8.5 4v4M15.5 4v4",
    "person": "M12 4.5a3.5 3.5 0 1 0 0 7a3.5 3.5 0 1 0 0-7M5.5 19.5a6.5 5 0 0 1 13 0",
    "tag": "M4.5 4.5h7l8 8-7 7-8-8zM8.5 8.5v.1",
    "camera": "M4 8h4l1.5-2.5h5L16 8h4v10.5H4zM12 10a3 3 0 1 0 0 6a3 3 0 1 0 0-6",
    "quote": "M4.5 5.5h15v10.5h-8l-4 3.5V16h-3zM8.5 10.7h7",
    "star": "M12 4l2.5 5.3 5.7.7-4.2 4 1.1 5.7-5.1-2.8-5.1 2.8L8 14l-4.2-4 5.7-.7z",
    "heart": "M12 19.5l-6.8-7a4.3 4.3 0 0 1 6.8-5.2a4.3 4.3 0 0 1 6.8 5.2z",
    "info": "M12 3.5a8.5 8.5 0 1 0 0 17a8.5 8.5 0 1 0 0-17M12 11v5.5M12 7.8v.1",
    "expand": "M4.5 9.5v-5h5M14.5 4.5h5v5M19.5 14.5v5h-5M9.5 19.5h-5v-5",
    "more": "M6 11.4v1.2M12 11.4v1.2M18 11.4v1.2",
    "warning": "M12 4.5l8.5 15h-17zM12 10.5v4M12 17v.1",
}


@cache
def symbol(
    name: str, colour: str = _ON_ANY_THEME, weight: float = 1.9, *, filled: bool = False
) -> QSvgRenderer:
    fill = colour if filled else "none"
    return QSvgRenderer(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">'
        f'<path d="{_PATHS[name]}" fill="{fill}" stroke="{colour}" stroke-width="{weight}"'
        ' stroke-linecap="round" stroke-linejoin="round"/></svg>'.encode()
    )


@cache
def icon(name: str, colour: str = _ON_ANY_THEME, *, filled: bool = False) -> QIcon:
    drawn = QIcon()
    for side in (16, 24, 32, 48):
        for mode, opacity in _OPACITIES.items():
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                symbol(name, colour, filled=filled).render(painter)
            drawn.addPixmap(pixmap, mode)
    return drawn


@cache
def padded_icon(name: str, side: int, ratio: float) -> QIcon:
    """A symbol of the usual size, for a list whose other icons are larger."""
    pixmap = QPixmap(round(side * ratio), round(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        symbol(name).render(painter, QRectF(side / 2 - 9, side / 2 - 9, 18, 18))
    return QIcon(pixmap)
