"""The Albums tab."""

from collections.abc import Callable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QStackedWidget

from goed_desktop.arrays import Ints
from goed_desktop.base.text import printable, shortened
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.query.scope import Scope, Within
from goed_desktop.views.albums.export_dialog import ExportDialog
from goed_desktop.views.albums.overview import Overview
from goed_desktop.views.albums.review import ReviewPanel
from goed_desktop.views.albums.sort_dialog import SortDialog
from goed_desktop.views.albums.sorting import SortingPanel
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.simple import present
from goed_desktop.views.grid.photo_grid import PhotoGrid

_Page = Overview | SortingPanel | ReviewPanel


class AlbumsPage(QStackedWidget):
    """All albums or, while the user is sorting, the questions and then the review."""

    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        show_menu: Callable[[int, str, QPoint], None],
        results: PhotoGrid,
    ) -> None:
        super().__init__()
        self._results = results
        self._workspace, self._commands = workspace, commands
        self.overview, self.sorting = (
            Overview(workspace, commands, show_menu),
            SortingPanel(workspace),
        )
        self.review = ReviewPanel(workspace, self.sorting.model)
        for page in (self.overview, self.sorting, self.review):
            self.addWidget(page)
        self.overview.left.connect(commands["show_search"].trigger)
        self.sorting.finished.connect(self._review)
        self.review.finished.connect(lambda: self._turn_to(self.overview))
        commands.handle({"sort_into_albums": self._ask_names})
        commands.handle({"export_albums": lambda: present(ExportDialog(self.window(), workspace))})
        workspace.albums.changed.connect(self._enable)
        workspace.library.opened.connect(self._enable)
        self._enable()

    def take_focus(self) -> None:
        cast(_Page, self.currentWidget()).take_focus()

    def _enable(self) -> None:
        is_open = bool(self._workspace.library.folders)
        self._commands.enable(is_open, "sort_into_albums")
        self._commands.enable(is_open and self._workspace.albums.all, "export_albums")

    def _ask_names(self) -> None:
        names = [album.name for album in self.sorting.model.albums]
        present(SortDialog(self.window(), self._workspace, names, self._in_view(), self._sort))

    def _in_view(self) -> dict[str, Scope]:
        """What could be sorted, by its title: first where the user is, and last everything."""
        search, tiles, chosen = self._workspace.search, self._results.tiles, self._results.selection
        choices, scope = {}, search.query.scope

        def offer(title: str, name: str, rows: Ints) -> None:
            hashes = tuple(tiles.photos.hash[rows].tolist())
            folder = None if search.name else scope.folder  # Or copies elsewhere would join.
            choices[f"{title} ({len(rows):,})"] = Scope(folder, within=Within(name, hashes))

        if len(chosen) > 1:
            offer("The selected photos", "the selection", tiles.rows_in(chosen.mask))
        if search.id is not None and len(matches := self._workspace.results.matches):
            title = shortened(printable(search.title), 40)
            offer(f"The {'photos in' if search.name else 'matches of'} “{title}”", title, matches)
        if scope.has_filters and not search.name:
            is_folder = scope == Scope(scope.folder)
            folder = f"The folder “{shortened(printable(Path(scope.folder or '').name), 40)}”"
            choices[folder if is_folder else "The photos that fit the filters"] = scope
        return choices | {"All photos": Scope()}

    def _review(self) -> None:
        if self.review.begin():
            self._turn_to(self.review)

    def _sort(self, photos: Scope, albums: list[int]) -> None:
        self._turn_to(self.overview)
        self.sorting.model.begin(albums, photos)
        self._commands["show_albums"].trigger()
        self._turn_to(self.sorting)

    def _turn_to(self, page: _Page) -> None:
        self.setCurrentWidget(page)
        page.take_focus()
