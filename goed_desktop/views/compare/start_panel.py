"""Stands in for the columns until there is a search to compare them on."""

from functools import partial

from PySide6.QtWidgets import QWidget

from goed_desktop.models.tiles import Tiles
from goed_desktop.models.workspace import Workspace
from goed_desktop.views.compare.layout import MARGIN
from goed_desktop.views.grid.painting import SIMILAR
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.widgets import STRETCH, ElidedLabel, column, label, row


class StartPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._results, search = workspace.results, workspace.search
        self.grid = PhotoGrid(workspace.thumbnails, "Photos to start from", search.answer_to)
        self.grid.buttons = (SIMILAR,)
        self.grid.marked.connect(partial(search.mark, rerank=True))
        hint = ElidedLabel("hint")
        hint.setText("Press the magnifier on a photo (F), drop one here, or describe it above.")
        header = row(
            label("What should the columns look for?", "heading"),
            hint,
            STRETCH,
            margins=(MARGIN, 0, MARGIN, 2),
            gap=10,
        )
        self.setLayout(column(header, self.grid, gap=0))
        self._results.changed.connect(self._show_photos)
        self._show_photos(True)

    def take_focus(self) -> None:
        self.grid.setFocus()

    def _show_photos(self, from_top: bool) -> None:
        results = self._results.results
        self.grid.show_tiles(
            results.tiles if results.matching is None else Tiles(), from_top=from_top
        )
