"""Where the user was among their photos, for when they come back from a search or an album."""

from pathlib import Path

from PySide6.QtCore import QPoint

from goed_desktop.search.query.scope import Scope
from goed_desktop.views.grid.tile_view import TileView


class Bookmark:
    """It holds a photo and not a distance, since photos come and go meanwhile."""

    def __init__(self, grid: TileView) -> None:
        self._grid = grid
        self._browsed: Scope | None = None
        """The filters of the photos on show; None while they are a search's or an album's."""
        self._place: tuple[Scope, Path, int] | None = None
        """The filters, the first photo in view, and how far it was scrolled past."""

    def note(self) -> None:
        """Call this before the grid gets other tiles."""
        if self._browsed is None:
            return
        grid, top = self._grid, self._grid.verticalScrollBar().value()
        self._place = None
        if top and (tile := grid.page.nearest(QPoint(0, top))) >= 0:
            self._place = self._browsed, grid.tiles.path(tile), top - grid.page.rect(tile).top()

    def arrive(self, browsed: Scope | None) -> None:
        """Call this afterwards. A list with other filters starts at its top."""
        is_back, self._browsed, grid = self._browsed is None, browsed, self._grid
        if not (is_back and self._place and browsed is not None):
            return
        scope, path, past = self._place
        row = grid.tiles.photos.row_of(path)
        if row is not None and (scope == browsed or not browsed.has_filters):
            for tile in (grid.tiles.rows == row).nonzero()[0].tolist():
                grid.verticalScrollBar().setValue(grid.page.rect(tile).top() + past)
