"""One photo, large: next and previous, marking, and the parts around the picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog

from goed_desktop.base.text import printable
from goed_desktop.models.viewer.picture_model import LoadedPhoto
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Sample
from goed_desktop.views.albums.menu import AlbumMenu
from goed_desktop.views.commands import Commands
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.icons import icon
from goed_desktop.views.viewer.bar import Bar
from goed_desktop.views.viewer.canvas import Canvas
from goed_desktop.views.viewer.copy_text import CopyText
from goed_desktop.views.viewer.details_panel import DetailsPanel
from goed_desktop.views.viewer.face_tools import FaceTools
from goed_desktop.views.viewer.full_screen import FullScreen, Slideshow
from goed_desktop.views.viewer.menu import ViewerMenu
from goed_desktop.views.viewer.player_bar import PlayerBar
from goed_desktop.views.viewer.region_layer import RegionLayer
from goed_desktop.views.widgets import column, row

_ZOOMED_SIDE = 6000


class Viewer(QDialog):
    """It walks through a grid's tiles as they were when it opened, and marks through that grid."""

    part_clicked = Signal(Tiles, int, float, float)

    def __init__(self, grid: PhotoGrid, workspace: Workspace, commands: Commands) -> None:
        super().__init__(grid.window())
        self._grid, self._workspace, self._pictures = grid, workspace, workspace.pictures
        self._tiles, self._tile, pictures = grid.tiles, grid.selection.current, self._pictures
        self.canvas = Canvas()
        self.details, self.controls = DetailsPanel(workspace, self), PlayerBar(pictures.player)
        self.regions = RegionLayer(self.canvas)
        self.text = CopyText(workspace.text, self.canvas.scene(), self)
        self.faces = FaceTools(self, self.canvas, workspace)
        self.slideshow = Slideshow(self._advance, pictures.player, self)
        self.menu = ViewerMenu(self, grid, commands, self._file)
        self.bar = self._make_bar()
        self._add_keys()
        self.setLayout(layout := column(row(self.canvas, self.details, gap=0), self.bar, gap=0))
        self.full_screen = FullScreen(self.canvas, self.bar, layout)
        self.setGeometry(grid.window().geometry())
        self.regions.clicked.connect(self._point)
        self.regions.search_wanted.connect(self._search_for_part)
        self.details.summarised.connect(self.bar.summary.setText)
        self.canvas.zoomed_in.connect(lambda: pictures.load_original(self._sample, _ZOOMED_SIDE))
        self.canvas.clicked.connect(self.controls.toggle)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(
            lambda point: self.menu.popup(self.canvas.mapToGlobal(point))
        )
        self.full_screen.changed.connect(self._show_mode)
        self.slideshow.changed.connect(self._show_mode)
        pictures.loaded.connect(self._show)
        pictures.player.pictured.connect(self.canvas.show_image)
        pictures.player.failed.connect(self.bar.problem.setText)
        workspace.favourites.changed.connect(self._show_answer)
        self.finished.connect(self.slideshow.timer.stop)
        self.finished.connect(pictures.stop)
        self.finished.connect(workspace.text.stop_loading)
        self._show_details(workspace.store.preference("details", False))
        self.canvas.setFocus()
        self._step(0)

    def toggle_slideshow(self) -> None:
        self.full_screen.switch(True)
        self.slideshow.switch(not self.slideshow.is_on)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel) and self.full_screen.is_on:
            self.full_screen.switch(False)
        else:
            super().keyPressEvent(event)

    def _make_bar(self) -> Bar:
        acts: dict[str, Callable[[], object]] = {
            "heart": lambda: self._workspace.favourites.toggle(self._samples()),
            "info": self._toggle_details,
            "play": self.toggle_slideshow,
            "expand": lambda: self.full_screen.switch(not self.full_screen.is_on),
            "more": lambda: self.menu.popup(self.bar.tools["more"].mapToGlobal(QPoint())),
            "previous": partial(self._step, -1),
            "next": partial(self._step, 1),
        }
        return Bar(self, acts, self._mark, self.controls, self.text, self.faces)

    def _add_keys(self) -> None:
        albums = AlbumMenu(self._workspace, self._samples, self)
        self.menu.insertMenu(self.menu.actions()[0], albums)
        keys: dict[str, Callable[[], object]] = {
            "Space": lambda: self.toggle_slideshow() if self.full_screen.is_on else self.reject(),
            "+": partial(self.canvas.zoom_by, 1.5),
            "=": partial(self.canvas.zoom_by, 1.5),
            "-": partial(self.canvas.zoom_by, 1 / 1.5),
            "Shift+A": lambda: albums.popup(self.mapToGlobal(self.rect().center())),
            "Z": self.canvas.toggle_zoom,
            "W": self.regions.toggle.click,
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, act)

    def _file(self) -> int:
        return int(self._tiles.photos.file[self._tiles.rows[self._tile]])

    def _samples(self) -> list[Sample]:
        return self._tiles.samples(self._tiles.rows_in(np.array([self._tile])))

    def _toggle_details(self) -> None:
        self._workspace.store.prefer("details", self.details.isHidden())
        self._show_details(self.details.isHidden())

    def _show_details(self, is_shown: bool) -> None:
        self.details.setVisible(is_shown)
        self.bar.tools["info"].setChecked(is_shown)

    def _show_mode(self) -> None:
        is_full = self.full_screen.is_on
        if self.slideshow.is_on and not is_full:
            self.slideshow.switch(False)
        self.bar.tools["play"].setIcon(icon("pause" if self.slideshow.is_on else "play"))
        self.regions.set_away(is_full)
        self.faces.layer.setVisible(not self.slideshow.is_on)
        self._show_details(not is_full and self._workspace.store.preference("details", False))
        if is_full and self.controls.isHidden():
            self._pictures.load_original(self._sample, self._side())

    def _side(self) -> int:
        height = (self.screen().size() if self.full_screen.is_on else self.size()).height()
        return int(height * self.devicePixelRatioF())

    def _advance(self) -> bool:
        """A slideshow of matches ends with them."""
        if has_next := self._tile + 1 not in (len(self._tiles), self._tiles.line):
            self._step(1)
        return has_next

    def _step(self, by: int) -> None:
        tiles = self._tiles
        self._tile = tile = min(max(0, self._tile + by), len(tiles) - 1)
        if self._grid.tiles is tiles:
            self._grid.go_to(tile, keep=True)
        self._sample = self._grid.sample(tile) if self._grid.tiles is tiles else tiles.sample(tile)
        self._unpointed = self._workspace.search.query
        self.controls.stop()
        self.bar.name.setText(printable(self._sample.path.name))
        self.bar.position.setText(f"{tile + 1:,} of {len(tiles):,}")
        self.bar.problem.clear()
        self.details.show_file(tiles.photos, int(tiles.rows[tile]))
        self.faces.show_file(tiles.photos, int(tiles.rows[tile]), self._grid, tile)
        self.text.show_file(tiles.photos, int(tiles.rows[tile]))
        self.slideshow.timer.stop()
        photos, at = tiles.photos, int(tiles.rows[tile])
        tall, is_video = photos.height[at] / max(1, photos.width[at]), photos.video[at]
        self.regions.show_photo(tall, tiles.outline(at), is_still=not is_video)
        self.setWindowTitle("Video" if is_video else "Photo")
        self._pictures.load_regions(self._sample.hash, self.regions.show_regions)
        self._show_answer()
        if self.slideshow.is_on:  # The last photo stays until this one is sharp.
            self._pictures.load_original(self._sample, self._side())
        else:
            self.canvas.show_image(QImage())
            self._pictures.load(self._sample, self._side())

    def _mark(self, answer: Answer, move_on: bool) -> None:
        is_taken_back = not move_on and self._grid.answer_of(self._sample.hash) == answer
        if samples := self._samples():
            if answer is Answer.YES and not self.controls.isHidden():
                samples = [replace(each, time=self.controls.moment) for each in samples]
            self._grid.marked.emit(samples, None if is_taken_back else answer)
        self._unpointed = self._workspace.search.query
        self._show_answer()
        if move_on:
            self._step(1)

    def _point(self, across: float, down: float) -> None:
        self.part_clicked.emit(self._tiles, self._tile, across, down)
        self._show_answer()
        if not self.regions.pointed:  # It has started a search.
            self.accept()

    def _search_for_part(self) -> None:
        """The click that chose the part was a yes in the open search, and was not meant as one."""
        search, part = self._workspace.search, self._sample.boxed(self.regions.pointed)
        search.restore_marks(self._unpointed)
        search.search_like([part])
        self.accept()

    def _show_answer(self) -> None:
        self.regions.show_pointed(self._grid.box_of(self._sample.hash))
        hash, grid = self._sample.hash, self._grid
        self.bar.show_marks(
            grid.answer_of(hash),
            is_favourite=self._workspace.favourites.holds(hash),
            is_sought=grid.asks or "yes" in grid.buttons,
        )

    def _show(self, picture: LoadedPhoto) -> None:
        if not self.controls.isHidden():
            return
        self.canvas.show_image(picture.image)
        self.details.show_picture(picture)
        self.bar.problem.setText(printable(picture.problem))
        self.slideshow.note_shown()
        if picture.info and picture.info.duration is not None and picture.file_bytes:
            matches = self._tiles.matching_times(self._tile)
            self.controls.play(self._sample, picture.info.duration, matches)
