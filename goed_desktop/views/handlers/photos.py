"""Commands about the photos in whichever grid has the focus."""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData, QObject, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QAction, QDrag, QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from goed_desktop.actions import open_photo, show_in_file_manager
from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UserError
from goed_desktop.base.text import counted
from goed_desktop.models.albums.additions import MOST_ADDED
from goed_desktop.models.search.search_model import MOST_EXAMPLES
from goed_desktop.models.search.target import Target
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Box, Sample
from goed_desktop.views.albums.menu import AlbumMenu
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.simple import present
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.handlers.files import FileHandlers
from goed_desktop.views.handlers.typing import Typing
from goed_desktop.views.search.results_panel import ResultsPanel
from goed_desktop.views.toast import Toast
from goed_desktop.views.viewer.viewer import Viewer

MOST_DRAGGED = 20_000
_ANSWERS = ("yes", "no", "unsure", "unmark", "end_here")
_MENU = (
    *("view", "open", "reveal", "-", *_ANSWERS, "remove_from_album", "-", "favourite"),
    *("similar", "add_example", "around", "near", "-", "copy", "copy_to", "move_to"),
    *("set_date", "trash"),
)


class PhotoHandlers(QObject):
    """Follows the focus from grid to grid, and lends each the commands' keys."""

    viewing = Signal(bool)

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Commands,
        results: ResultsPanel,
        toast: Toast,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._commands = window, workspace, commands
        self._results, self._toast = results, toast
        self.grid: PhotoGrid = results.grid
        self.files = FileHandlers(window, workspace, commands, toast, self.selected, self.target)
        self.album_menu = AlbumMenu(workspace, self._chosen, window)
        self._typing = Typing(commands, self._takes_no_answers, self)
        answers = {"yes": Answer.YES, "no": Answer.NO, "unsure": Answer.UNSURE, "unmark": None}
        commands.handle({name: partial(self._mark, answer) for name, answer in answers.items()})
        commands.handle(
            {
                "view": self._view,
                "slideshow": partial(self._view, slideshow=True),
                "open": self._with_current(lambda tile: open_photo(self.grid.tiles.path(tile))),
                "reveal": self._with_current(
                    lambda tile: show_in_file_manager(self.grid.tiles.path(tile))
                ),
                "stack": self._with_current(lambda tile: self.grid.stack_toggled.emit(tile)),
                "around": self._with_current(
                    lambda tile: results.grid.show_around(self.grid.tiles.path(tile))
                ),
                "near": self._with_current(self._narrow_to_place),
                "toggle_selected": self._with_current(lambda tile: self.grid.toggle_selected(tile)),
                "similar": partial(self._search_like, add=False),
                "add_example": partial(self._search_like, add=True),
                "select_all": lambda: self.grid.select(slice(None)),
                "deselect": lambda: self.grid.select(slice(0)),
                "copy": self._copy,
                "add_to_album": self._with_current(self._show_albums),
                "favourite": lambda: workspace.favourites.toggle(self._chosen(are_read=True)),
                "remove_from_album": self._remove_from_album,
            }
        )
        self._adopt(results.grid)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focus_changed)

    def selected(self) -> Target:
        """The selection in view. Only this is ever moved or trashed."""
        grid = self._acting_grid()
        if not (grid.isVisible() and len(grid.selection)):
            raise UserError("Select some photos first")
        return self._target(grid, grid.tiles.rows_in(grid.selection.mask))

    def target(self) -> Target:
        """What other actions are for: the selection, or with none, all the matches."""
        grid = self._acting_grid()
        if grid is self._results.grid and grid.isVisible() and not len(grid.selection):
            rows = self._results.unselected_target()
            if len(rows):
                return self._target(grid, rows)
        return self.selected()

    def _acting_grid(self) -> PhotoGrid:
        return self.grid if self.grid.isVisible() and not self.grid.asks else self._results.grid

    def _target(self, grid: PhotoGrid, rows: Ints) -> Target:
        scores = self._workspace.results.results.scores if grid is self._results.grid else None
        return Target(grid.tiles.photos, rows, scores)

    def _focus_changed(self, _: QWidget | None, widget: QWidget | None) -> None:
        if isinstance(widget, PhotoGrid) and widget.window() is self._window:
            self._adopt(widget)

    def _adopt(self, grid: PhotoGrid) -> None:
        self.grid = grid
        if not grid.actions():
            self._commands.lend_to(grid)
            if grid.asks:  # Delete on a question must not be for the selected results.
                grid.removeAction(self._commands["trash"])
            grid.installEventFilter(self._typing)
            grid.box_of, grid.is_favourite = self._box_of, self._workspace.favourites.holds
            grid.favoured.connect(self._workspace.favourites.toggle)
            self._workspace.favourites.changed.connect(grid.redraw)
            grid.part_clicked.connect(lambda tile, *at: self._point(grid.tiles, tile, *at))
            grid.view_wanted.connect(self._view)
            grid.similar_wanted.connect(self._commands["similar"].trigger)
            grid.drag_started.connect(self._drag)
            grid.menu_wanted.connect(self._show_menu)
            grid.destroyed.connect(self._fall_back)

    def _fall_back(self) -> None:
        self.grid = self._results.grid

    def _with_current(self, act: Callable[[int], object]) -> Callable[[], object]:
        return lambda: len(self.grid.tiles) and act(self.grid.selection.current)

    def _is_album(self, grid: QObject) -> bool:
        return grid is self._results.grid and self._workspace.results.is_gallery

    def _takes_no_answers(self, grid: QObject) -> bool:
        is_browsing = grid is self._results.grid and self._workspace.search.query.is_empty
        return is_browsing or self._is_album(grid)

    def _remove_from_album(self) -> None:
        album, samples = self._workspace.albums.get(self._workspace.search.id), self._chosen()
        samples = [each for each in samples if album and album.holds([each.hash])]
        if album and samples and self.grid is self._results.grid:
            self._workspace.additions.remove(album, samples)

    def _chosen(self, *, are_read: bool = False) -> list[Sample]:
        rows = self.grid.tiles.rows_in(self.grid.chosen_tiles())
        rows = rows[self.grid.tiles.photos.ready[rows]] if are_read else rows
        return [self.grid.tiles.sample_at(row) for row in rows[: MOST_ADDED + 1].tolist()]

    def _show_albums(self, tile: int) -> None:
        self.album_menu.popup(self.grid.viewport().mapToGlobal(self.grid.tile_rect(tile).center()))

    def _mark(self, answer: Answer | None) -> None:
        self.grid.mark_chosen(answer)

    def _view(self, *, slideshow: bool = False) -> None:
        if len(self.grid.tiles):
            viewer = Viewer(self.grid, self._workspace, self._commands)
            viewer.part_clicked.connect(self._point)
            viewer.finished.connect(lambda: self.viewing.emit(False))
            self.viewing.emit(True)
            present(viewer)
            if slideshow:
                viewer.toggle_slideshow()

    def _box_of(self, hash: int) -> Box | None:
        mark = self._workspace.search.query.marks.get(hash)
        return mark.sample.box if mark else None

    def _point(self, tiles: Tiles, tile: int, across: float, down: float) -> None:
        """More with this: a yes to that part or, while nothing is being sought, a search for it."""
        search, samples = self._workspace.search, tiles.samples(tiles.rows_in(np.array([tile])))
        if samples := [sample.clicked(across, down) for sample in samples]:
            if search.query.is_empty or self._workspace.results.is_gallery:
                search.search_like(samples[:1])
            else:
                self.grid.marked.emit(samples, Answer.YES)

    def _search_like(self, *, add: bool) -> None:
        tiles = self.grid.chosen_tiles()[: MOST_EXAMPLES + 1]
        if not len(tiles):
            raise UserError("Select a photo first")
        samples = [self.grid.sample(tile) for tile in tiles]
        self._workspace.search.search_like(samples, add=add)

    def _narrow_to_place(self, tile: int) -> None:
        photos, row = self.grid.tiles.photos, self.grid.tiles.rows[tile]
        if np.isnan(photos.latitude[row]):
            raise UserError("This photo does not say where it was taken")
        self._workspace.search.narrow(
            near=(float(photos.latitude[row]), float(photos.longitude[row]), 1.0)
        )

    def _copy(self) -> None:
        data = self._as_data(self.target())
        self._toast.say(f"Copied {counted(len(data.urls()), 'file')} to the clipboard.", brief=True)
        QGuiApplication.clipboard().setMimeData(data)

    def _drag(self) -> None:
        drag, rows = QDrag(self.grid), self.grid.tiles.rows_in(self.grid.chosen_tiles())
        drag.setMimeData(self._as_data(self._target(self.grid, rows)))
        drag.setPixmap(
            self.grid.viewport()
            .grab(self.grid.tile_rect(self.grid.selection.current))
            .scaledToWidth(96)
        )
        drag.exec(Qt.DropAction.CopyAction)  # Never a move: a slip must not empty a folder.

    def _as_data(self, target: Target) -> QMimeData:
        if len(target.rows) > MOST_DRAGGED:
            raise UserError(f"For more than {MOST_DRAGGED:,} files, use Copy to Folder")
        data = QMimeData()
        uris = [path.as_uri() for path in target.paths()]
        data.setUrls(list(map(QUrl, uris)))
        if sys.platform == "linux":  # Nemo and Caja paste nothing else.
            for desktop in ("gnome", "mate"):
                data.setData(
                    f"x-special/{desktop}-copied-files", "\n".join(["copy", *uris]).encode()
                )
        return data

    def _show_menu(self, point: QPoint) -> None:
        names = _MENU[: _MENU.index("copy") - 1] if self.grid.asks else _MENU
        unfit = _ANSWERS * self._takes_no_answers(self.grid)
        unfit += ("remove_from_album",) * (
            self.grid is not self._results.grid
            or not self._commands["remove_from_album"].isEnabled()
        )
        menu = self._commands.fill(QMenu(self._window), *(n for n in names if n not in unfit))
        menu.insertMenu(self._commands["similar"], self.album_menu)
        grid, place = self.grid, self.grid.viewport().mapFromGlobal(point)
        if (tile := grid.spot_at(place)[0]) is not None:
            act = partial(self._point, grid.tiles, tile, *grid.place_in_photo(tile, place))
            (more := QAction("Find More of This Thing\tAlt+Click", menu)).triggered.connect(
                lambda: act()
            )
            menu.insertAction(self._commands["add_example"], more)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(point)
