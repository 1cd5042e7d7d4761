"""The window: it puts the parts side by side, and remembers where."""

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QPoint, QStandardPaths, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QMainWindow,
    QMenu,
    QSplitter,
    QStackedWidget,
    QTreeWidget,
    QWidget,
)

from goed_desktop.actions import open_photo
from goed_desktop.base.locations import log_file
from goed_desktop.base.text import printable
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.session import Need
from goed_desktop.views.albums.page import AlbumsPage
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.backups import offer_backup, offer_restore
from goed_desktop.views.dialogs.lists import show_about, show_shortcuts
from goed_desktop.views.dialogs.preferences import PreferencesDialog
from goed_desktop.views.dialogs.simple import choose_folder, present
from goed_desktop.views.grid.tile_view import TileView
from goed_desktop.views.handlers.photos import PhotoHandlers
from goed_desktop.views.library.sidebar import Sidebar
from goed_desktop.views.library.status_bar import StatusBar
from goed_desktop.views.library.welcome import Welcome
from goed_desktop.views.people.page import PeoplePage
from goed_desktop.views.search.page import SearchPage
from goed_desktop.views.search.query_bar import QueryBar
from goed_desktop.views.search.refine_bar import RefineBar
from goed_desktop.views.theme import apply_theme
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import column, literal, row, tab_bar

if TYPE_CHECKING:
    from goed_desktop.views.clean_up.page import CleanUpPage
    from goed_desktop.views.compare.page import ComparePage

_ROOM_FOR_COLUMNS_AND_SIDEBAR = 1600


class MainWindow(QMainWindow):
    """The welcome page or, once a folder is open, the sidebar beside a page for each tab."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.commands = commands = Commands(self)
        self.toast = toast = Toast(self)
        self.sidebar = Sidebar(workspace, commands, toast)
        self.query_bar = QueryBar(workspace, commands)
        self.refine_bar = RefineBar(workspace, commands, self.query_bar, toast)
        self.page, self.status = SearchPage(workspace, commands), StatusBar(workspace, commands)
        self.albums = AlbumsPage(
            workspace, commands, self.sidebar.searches.show_menu_of, self.page.results.grid
        )
        self.compare: ComparePage | None = None
        self.clean_up: CleanUpPage | None = None
        self.tabs = tab_bar("View", "Search", "Compare", "Albums", "Clean up", "People")
        self._pages, self._screens = QStackedWidget(), QStackedWidget()
        self._split = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._lay_out()
        self._recent = QMenu("Open Recent", self)
        self._recent.aboutToShow.connect(self._list_recent)
        commands.menus["&File"].insertMenu(commands["rescan"], self._recent)
        self._photos = PhotoHandlers(self, workspace, commands, self.page.results, self.toast)
        self._photos.viewing.connect(self.page.set_viewing)
        self.people = PeoplePage(workspace, commands, toast, self._photos.files)
        self._pages.addWidget(self.people)
        self.status.tile_width.valueChanged.connect(self.people.set_tile_width)
        slider = self.status.tile_width
        commands["undo"].triggered.connect(toast.hide)  # It may tell of what is being undone.
        commands.handle(
            {
                "open_folder": partial(self._choose_folder, workspace.open),
                "add_folder": partial(self._choose_folder, workspace.library.add),
                "rescan": workspace.library.rescan,
                "back_up": partial(offer_backup, self, workspace, toast),
                "restore": partial(offer_restore, self, workspace, toast),
                "undo": workspace.history.undo,
                "redo": workspace.history.redo,
                "show_search": lambda: self.tabs.setCurrentIndex(0),
                "show_compare": lambda: self.tabs.setCurrentIndex(1),
                "show_clean_up": lambda: self.tabs.setCurrentIndex(3),
                "show_albums": lambda: self.tabs.setCurrentIndex(2),
                "show_people": lambda: self.tabs.setCurrentIndex(4),
                "next_area": self._focus_next_area,
                "larger": lambda: slider.setValue(slider.value() * 5 // 4),
                "smaller": lambda: slider.setValue(slider.value() * 4 // 5),
                "settings": lambda: present(PreferencesDialog(self, workspace)),
                "shortcuts": lambda: show_shortcuts(self),
                "log": lambda: open_photo(log_file()),
                "about": lambda: show_about(self),
                "quit": self.close,
            }
        )
        slider.valueChanged.connect(self.page.results.grid.set_tile_width)
        self.tabs.currentChanged.connect(self._show_tab)
        self.query_bar.words_entered.connect(self._focus_page)
        commands.handle(dict.fromkeys(("within", "reword"), self._focus_page))
        workspace.noticed.connect(self.toast.say)
        workspace.search.changed.connect(self._follow_search)
        workspace.history.changed.connect(self._show_history)
        workspace.library.opened.connect(self._show_library)
        workspace.saved.changed.connect(self._show_title)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.setAcceptDrops(True)
        self._restore_layout()
        self._show_history()
        self._show_library()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Our own photos count only on the search box: anywhere else it was a slip of the hand.
        on_bar = self.query_bar.rect().contains(
            self.query_bar.mapFrom(self, event.position().toPoint())
        )
        if event.source() is None or on_bar:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.query_bar.take(event.mimeData())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.workspace.search.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_sidebar()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.accept()
        states = self.saveGeometry(), self._split.saveState(), self.page.split.saveState()
        layout = [bytes(state.toBase64().data()).decode() for state in states]
        self.workspace.store.prefer("layout", [*layout, self.status.tile_width.value()])

    def _lay_out(self) -> None:
        top, content = QFrame(), QWidget()
        top.setObjectName("top")
        bar = row(self.tabs, self.query_bar, gap=12)
        top.setLayout(column(bar, self.refine_bar, margins=(8, 6, 10, 6), gap=0))
        self._pages.addWidget(self.page)
        self._pages.addWidget(self.albums)
        content.setLayout(column(top, self._split, gap=0, grow=self._split))
        self._split.addWidget(self.sidebar)
        self._split.addWidget(self._pages)
        self._split.setStretchFactor(1, 1)
        self._screens.addWidget(Welcome(self.commands))
        self._screens.addWidget(content)
        self.setCentralWidget(self._screens)
        self.setStatusBar(self.status)

    def _restore_layout(self) -> None:
        self.resize(self.screen().availableSize() * 0.85)
        if self.width() < 1200:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._split.setSizes([230, 1050])
        *states, tile_width = self.workspace.store.preference("layout", [216])
        restorers = self.restoreGeometry, self._split.restoreState, self.page.split.restoreState
        for restore, state in zip(restorers, states, strict=False):
            restore(QByteArray.fromBase64(state.encode()))
        self.status.tile_width.setValue(tile_width)

    def _choose_folder(self, use: Callable[[list[str]], None]) -> None:
        start = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        choose_folder(self, "Choose a Photo Folder", start, lambda folder: use([str(folder)]))

    def _list_recent(self) -> None:
        self._recent.clear()
        for each in self.workspace.library.recent:
            self._recent.addAction(literal(", ".join(each)), partial(self.workspace.open, each))
        if self._recent.isEmpty():
            self._recent.addAction("None").setEnabled(False)

    def _follow_theme(self) -> None:
        apply_theme(self.workspace.store.preference("theme", "system"))

    def _show_tab(self, index: int) -> None:
        if index == 1 and not self.compare:
            from goed_desktop.views.compare.page import ComparePage  # Only for those who want it.

            self.compare = ComparePage(self.workspace, self.commands, self.status.tile_width)
            self._pages.addWidget(self.compare)
        if index == 3 and not self.clean_up:
            from goed_desktop.views.clean_up.page import CleanUpPage

            self.clean_up = CleanUpPage(self.workspace, self._photos.files)
            self.clean_up.search_started.connect(self.commands["show_search"].trigger)
            self._pages.addWidget(self.clean_up)
        self._pages.setCurrentWidget(self._current_page())
        self.query_bar.show_settings(not index)  # Each column of Compare has its own.
        self.refine_bar.set_beside_results(self._current_page() in (self.page, self.compare))
        self._show_sidebar()
        self._focus_page()

    def _show_sidebar(self) -> None:
        has_columns = self._pages.currentWidget() in (self.compare, self.clean_up)
        is_crowded = has_columns and self.width() < _ROOM_FOR_COLUMNS_AND_SIDEBAR
        has_covers = self._pages.currentWidget() in (self.albums, self.people)
        self.sidebar.setHidden(is_crowded or has_covers)

    def _focus_page(self) -> None:
        self._current_page().take_focus()

    def _current_page(self) -> "SearchPage | ComparePage | AlbumsPage | CleanUpPage | PeoplePage":
        pages = self.page, self.compare, self.albums, self.clean_up, self.people
        return pages[self.tabs.currentIndex()] or self.page

    def _follow_search(self, need: Need) -> None:
        """Only Search and Compare show a search, so one that starts elsewhere is followed there."""
        is_hidden = self._pages.currentWidget() not in (self.page, self.compare)
        if is_hidden and Need.QUESTIONS in need:
            self.tabs.setCurrentIndex(0)

    def _show_library(self) -> None:
        is_open = bool(self.workspace.library.folders)
        self._screens.setCurrentIndex(is_open)
        self.status.setVisible(is_open)
        self._show_title()
        if is_open:
            self._focus_page()

    def _show_title(self) -> None:
        folders = ", ".join(os.path.basename(folder) for folder in self.workspace.library.folders)
        parts = (self.workspace.search.name, folders, "GOED Desktop")
        self.setWindowTitle(printable(" – ".join(filter(None, parts))).replace("[*]", "[*][*]"))

    def _show_history(self) -> None:
        history = self.workspace.history
        for name, title in (("undo", history.undoable), ("redo", history.redoable)):
            self.commands[name].setText(f"{name.capitalize()} {title or ''}".strip())
            self.commands.enable(title, name)

    def _focus_next_area(self) -> None:
        """In reading order, past those with nothing in them to show the focus on."""
        grids = [grid for grid in self._pages.findChildren(TileView) if len(grid.tiles)]
        grids.sort(
            key=lambda grid: (grid.mapTo(self, QPoint()).y(), grid.mapTo(self, QPoint()).x())
        )
        lists = [
            each for each in self.sidebar.findChildren(QTreeWidget) if each.topLevelItemCount()
        ]
        areas = [area for area in (*grids, *lists, self.query_bar.words) if area.isVisible()]
        if areas:
            here = next((place for place, area in enumerate(areas) if area.hasFocus()), -1)
            areas[(here + 1) % len(areas)].setFocus(Qt.FocusReason.ShortcutFocusReason)
