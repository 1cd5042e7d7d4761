"""The part of the grid that shows: what each tile, heading and the line look like."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPainter, QPaintEvent

from goed_desktop.base.text import clock_time, printable
from goed_desktop.library.written.phrase import Highlight
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Box, Sample
from goed_desktop.views.grid import painting
from goed_desktop.views.grid.frame_scrubber import FrameScrubber
from goed_desktop.views.grid.geometry import LINE_HEIGHT
from goed_desktop.views.grid.speech import Described, Speech
from goed_desktop.views.grid.tile_area import TileArea
from goed_desktop.views.theme import colours

AnswerOf = Callable[[int], Answer | None]
"""The answer given to a hash."""


class TileView(TileArea):
    """Its owner says, through the functions that it sets, what each tile shows."""

    def __init__(
        self, thumbnails: Thumbnails, name: str, answer_of: AnswerOf, *, asks: bool = False
    ) -> None:
        super().__init__(asks=asks)
        self._thumbnails, self.answer_of = thumbnails, answer_of
        self.message = ""
        """Shown while there are no tiles."""
        self.label_of: Callable[[int], str] = lambda tile: ""
        self.highlight_of: Callable[[int], Highlight | None] = lambda hash: None
        self.box_of: Callable[[int], Box | None] = lambda hash: None
        self.is_favourite: Callable[[int], bool] = lambda hash: False
        self.line_title = ""
        """What else the line says."""
        self.buttons: tuple[str, ...] = tuple(painting.ANSWERS)
        self.shows_buttons = False
        """Whether every tile shows them, and not just the one under the pointer."""
        self.shows_yeses = True
        self.line_is_movable = False
        self._dragged_line: int | None = None
        self._keyboard_in_use = False
        self._frames = FrameScrubber()
        self._speech = Speech(self, self._described)
        self.setAccessibleName(name)
        self.viewport().setAutoFillBackground(False)
        thumbnails.loaded.connect(self._show_arrivals)

    def prepare(self, tiles: Tiles) -> None:
        """Have the first picture of these ready, for when they are shown."""
        if len(tiles):
            size, ratio = self._page_for(tiles).rect(0).size(), self.devicePixelRatioF()
            row = int(tiles.rows[0])
            self._thumbnails.image(tiles.photos, row, size * ratio, painting.RADIUS * ratio)

    def sample(self, tile: int) -> Sample:
        """A video's points at the frame on show."""
        return self._frames.shown(self.tiles.sample(tile))

    def picture(self, tile: int, size: QSize, radius: float) -> QImage | None:
        photos, row = self.tiles.photos, int(self.tiles.rows[tile])
        moment = self.sample(tile).time if photos.video[row] else None
        return self._thumbnails.image(photos, row, size, radius, moment)

    def answer_at(self, tile: int) -> Answer | None:
        return self.answer_of(self.tiles.hash(tile))

    def name_of(self, tile: int) -> str:
        return printable(self.tiles.path(tile).name)

    def spot_at(self, point: QPoint) -> tuple[int | None, str | None]:
        """The tile under a point of the viewport, and its button there."""
        tile = self.page.at(self._on_page(point))
        if tile is None:
            return None, None
        stack = self._stack_badge(tile) is not None
        spots = painting.hot_spots(self.tile_rect(tile), self.buttons, stack=stack)
        return tile, next((name for name, spot in spots.items() if spot.contains(point)), None)

    def place_in_photo(self, tile: int, point: QPoint) -> tuple[float, float]:
        """A point of the viewport, as shares of the photo's width and height."""
        frame = painting.photo_frame(self.tile_rect(tile), self._state(tile, None, None).photo)
        across, down = (
            (point.x() - frame.x()) / frame.width(),
            (point.y() - frame.y()) / frame.height(),
        )
        return min(max(across, 0), 1), min(max(down, 0), 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, top, view = colours(), self.verticalScrollBar().value(), self.viewport().rect()
        self._speech.refresh()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing)
            if not len(self.tiles):
                painting.paint_message(painter, view, self.message, theme)
                return
            pointed = self.spot_at(self._pointer) if self._pointer is not None else (None, None)
            # Backwards, since the last thumbnail asked for is the first made.
            for tile in reversed(self._in_view()):
                if not event.region().intersects(self._outer_rect(tile)):
                    continue
                painting.paint_tile(
                    painter, self.tile_rect(tile), self._state(tile, *pointed), theme
                )
            timeline, shown = self.tiles.timeline, self._in_view()
            first, last = (timeline.heading_of(tile) for tile in (shown.start, shown.stop))
            for heading in range(max(0, first), last + 1):
                rect = self.page.heading_rect(heading).translated(0, -top)
                painting.paint_heading(painter, rect, timeline.titles(heading), theme)
            line = self.page.line_rect().translated(0, -top)
            if self._dragged_line is not None and self._pointer is not None:
                line.moveTop(self._pointer.y() - LINE_HEIGHT // 2)
                painting.paint_line(painter, line, "Matches end here", theme, lit=True)
            elif self.page.line is not None:
                lit = self._pointer is not None and self._is_on_line(self._pointer)
                text = "Drag to move the line" if lit else f"Less likely from here{self.line_title}"
                painting.paint_line(painter, line, text, theme, lit=lit)

    def _described(self) -> tuple[Described, int]:
        if not len(self.tiles):
            # Not under 0, or the first tile would be announced as a change to the message.
            return {-1: (self.viewport().rect(), self.message.replace("\n", ". "))}, -1
        tiles = {tile: (self.tile_rect(tile), self._words(tile)) for tile in self._in_view()}
        return tiles, self.selection.current

    def _words(self, tile: int) -> str:
        state, line, timeline = self._state(tile, None, None), self.tiles.line, self.tiles.timeline
        parts = (
            self.name_of(tile),
            tile < timeline.end and timeline.title(timeline.heading_of(tile)),
            f"{tile + 1:,} of {len(self.tiles):,}",
            state.length is not None and f"video {state.length}",
            state.answer and f"marked {state.answer.name.lower()}",
            state.favourite and "favourite",
            state.selected and "selected",
            state.highlight and printable(state.highlight.excerpt),
            state.stack and f"stack of {state.stack}",
            "offline" if state.offline else not state.label.isdigit() and state.label,
            line is not None and tile >= line and "less likely",
        )
        return ", ".join(str(part) for part in parts if part)

    def _outer_rect(self, tile: int) -> QRect:
        """The tile with its outlines."""
        return self.tile_rect(tile).adjusted(-4, -4, 4, 4)

    def _show_arrivals(self, files: set[int]) -> None:
        for tile in self._in_view() if self.isVisible() else ():
            if self.tiles.photos.file[self.tiles.rows[tile]] in files:
                self.viewport().update(self._outer_rect(tile))

    def _state(self, tile: int, pointed: int | None, spot: str | None) -> painting.TileState:
        photos, row, ratio = self.tiles.photos, int(self.tiles.rows[tile]), self.devicePixelRatioF()
        has_keys = self._keyboard_in_use and self.hasFocus() and tile == self.selection.current
        answer, has_buttons = self.answer_at(tile), tile == pointed or self.shows_buttons
        moment = self.sample(tile).time if photos.video[row] else None
        seconds = float(photos.duration[row])
        length = clock_time(max(1, round(seconds))) if seconds else ""
        if moment is not None and tile == pointed:
            length = f"{clock_time(moment)} / {length}"
        is_outlined = (tile == pointed or has_keys) and self._frames.time is None
        return painting.TileState(
            self.picture(tile, self.page.rect(tile).size() * ratio, painting.RADIUS * ratio),
            answer
            if answer is not Answer.YES or self.shows_yeses or has_buttons or has_keys
            else None,
            selected=bool(self.selection.mask[tile]),
            focused=has_keys and not (self.selection.mask[tile] and len(self.selection) == 1),
            offline=bool(photos.offline[row]),
            label=self.label_of(tile),
            photo=QSize(int(photos.width[row]), int(photos.height[row])),
            highlight=self.highlight_of(self.tiles.hash(tile)),
            outline=self.tiles.outline(row) if is_outlined else None,
            box=self.box_of(self.tiles.hash(tile)),
            stack=self._stack_badge(tile),
            buttons=self.buttons if has_buttons and self._dragged_line is None else (),
            pointed=spot if tile == pointed else None,
            favourite=self.is_favourite(self.tiles.hash(tile)),
            length=length if photos.video[row] else None,
            played=moment / seconds if moment is not None and seconds and tile == pointed else None,
        )

    def _stack_badge(self, tile: int) -> str | None:
        if int(self.tiles.rows[tile]) in self.tiles.opened:
            return ""
        files = self.tiles.files_in(tile) if len(self.tiles.covers) else 1
        return None if files == 1 else str(min(files, 999))

    def _is_on_line(self, point: QPoint) -> bool:
        return self.line_is_movable and self.page.line_rect().contains(self._on_page(point))
