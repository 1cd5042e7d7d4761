"""The columns' headers, with one of three ways to compare them."""

from functools import partial

from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSlider, QStackedWidget, QWidget

from goed_desktop.models.compare.columns import MOST
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.commands import Commands
from goed_desktop.views.compare.chart import MapPanel
from goed_desktop.views.compare.hand_panel import HandPanel
from goed_desktop.views.compare.header import MARGIN, ColumnHeader
from goed_desktop.views.compare.race_panel import RacePanel
from goed_desktop.views.grid.painting import SIMILAR
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row, tab_bar

_RACE_TAB = 2
_COLUMN_OF_FULL_TILES, _LIST_WIDTH = 900, 330
_LEAST_SHARE = 0.6
"""Of the usual size of a tile. On smaller ones, the labels would hide the photos."""


class CompareView(QWidget):
    """The Compare tab. Its models work only while it is shown."""

    def __init__(self, workspace: Workspace, commands: Commands, tile_width: QSlider) -> None:
        super().__init__()
        self._workspace, self._is_shown, self._tile_width = workspace, False, tile_width
        self.model = model = Comparison(workspace)
        self.headers = [ColumnHeader(model, commands, place) for place in range(MOST)]
        self.start, self.by_hand = StartPanel(workspace), HandPanel(model, commands)
        self.map, self.race = MapPanel(model), RacePanel(model, commands)
        self.tabs = tab_bar("Way to compare", "By hand", "Map", "Race")
        self.add = button("Add a method", model.columns_model.add, "quiet", "add")
        self._panels = QStackedWidget()
        for panel in (self.start, self.by_hand, self.map, self.race):
            self._panels.addWidget(panel)
        bar = row(self.tabs, self.add, margins=(8, 4, MARGIN, 8))
        bar.addWidget(self.by_hand.tools, 1)
        bar.addStretch(0)
        self._methods, self._list = QWidget(), row(*self.headers, STRETCH, gap=0)
        self._methods.setLayout(self._list)
        self._body = column(self._methods, self._panels, gap=0, grow=self._panels)
        whole = column(bar, gap=0)
        whole.addLayout(self._body, 1)
        self.setLayout(whole)
        tile_width.valueChanged.connect(self._size_tiles)
        model.columns_model.changed.connect(self._size_tiles)
        self.tabs.currentChanged.connect(self._show_panel)
        workspace.search.changed.connect(self._show_panel)
        for signal in (
            model.columns_model.changed,
            model.corpora.status_changed,
            model.by_hand.changed,
            model.by_hand.state_changed,
            model.simulation.changed,
        ):
            signal.connect(self._show_headers)

    def take_focus(self) -> None:
        panel = self._panels.currentWidget()
        if isinstance(panel, StartPanel | HandPanel | RacePanel):
            panel.take_focus()
        else:
            self.tabs.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_tiles()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._set_shown(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # A run goes on while the window is minimised.
            self._set_shown(False)
            if self._workspace.results.outdated:
                self._workspace.results.update()

    def _size_tiles(self) -> None:
        self.start.grid.set_tile_width(self._tile_width.value())
        share = min(1, self.width() / len(self.model.columns_model.columns) / _COLUMN_OF_FULL_TILES)
        for grids in self.by_hand.column_grids:
            grids.results.set_tile_width(round(max(share, _LEAST_SHARE) * self._tile_width.value()))

    def _set_shown(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self.model.corpora.set_active(is_shown)
        self.model.simulation.set_active(is_shown)
        self._show_panel()

    def _show_panel(self) -> None:
        way = self.tabs.currentIndex()
        self.model.by_hand.set_active(self._is_shown and way != _RACE_TAB)
        if not self._is_shown:
            return
        needs_query = way != _RACE_TAB and self._workspace.search.query.is_empty
        panel = self.start if needs_query else (self.by_hand, self.map, self.race)[way]
        self.by_hand.tools.setVisible(panel is self.by_hand)
        self._place_headers(above=panel is self.by_hand)
        if panel is not self._panels.currentWidget():
            self._panels.setCurrentWidget(panel)
            if not self.tabs.hasFocus():
                self.take_focus()
        self._show_headers()

    def _place_headers(self, *, above: bool) -> None:
        """Above their own columns, but beside whatever belongs to all of them."""
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._body.setDirection(down if above else across)
        self._list.setDirection(across if above else down)
        self._list.setSpacing(0 if above else 14)
        for place in range(MOST + 1):  # The last is the room under the list.
            self._list.setStretch(place, int(above == (place < MOST)))
        self._methods.setMinimumWidth(0 if above else _LIST_WIDTH)

    def _show_headers(self) -> None:
        if not self._is_shown:
            return
        columns = self.model.columns_model.columns
        panel = self.race if self.tabs.currentIndex() == _RACE_TAB else self.by_hand
        self.add.setVisible(len(columns) < MOST)
        for place, header in enumerate(self.headers):
            header.setVisible(place < len(columns))
            if place < len(columns):
                header.show_state(panel.score_of(place, columns[place]))


class StartPanel(QWidget):
    """Stands in for the columns until there is a search to compare them on."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._results, search = workspace.results, workspace.search
        self.grid = PhotoGrid(workspace.thumbnails, "Photos to start from", search.answer_to)
        self.grid.buttons = (SIMILAR,)
        self.grid.marked.connect(partial(search.mark, rerank=True))
        hint = ElidedLabel("hint")
        hint.setText("Describe it above, or press the magnifier on a photo.")
        header = row(
            label("What should the methods look for?", "heading"),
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
        self.grid.show_tiles(Tiles() if results.outcome else results.tiles, from_top=from_top)
