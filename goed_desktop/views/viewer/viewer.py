"""One photo, large: zoom, next and previous, marking, and its details."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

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
from goed_desktop.views.theme import colours
from goed_desktop.views.viewer.canvas import Canvas
from goed_desktop.views.viewer.copy_text import CopyText
from goed_desktop.views.viewer.details_panel import DetailsPanel
from goed_desktop.views.viewer.face_tools import FaceTools
from goed_desktop.views.viewer.full_screen import FullScreen, Slideshow
from goed_desktop.views.viewer.menu import ViewerMenu
from goed_desktop.views.viewer.player_bar import PlayerBar
from goed_desktop.views.viewer.region_layer import RegionLayer
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row

_ZOOMED_SIDE = 6000
_ANSWERS = {Answer.YES: ("Yes", "Y"), Answer.NO: ("No", "N"), Answer.UNSURE: ("Not sure", "U")}


class Viewer(QDialog):
    """It walks through a grid's tiles as they were when it opened, and marks through that grid."""

    part_clicked = Signal(Tiles, int, float, float)

    def __init__(self, grid: PhotoGrid, workspace: Workspace, commands: Commands) -> None:
        super().__init__(grid.window())
        self._grid, self._workspace, self._pictures = grid, workspace, workspace.pictures
        self._tiles, self._tile, pictures = grid.tiles, grid.selection.current, self._pictures
        self.canvas, self.position, self.problem = Canvas(), label(role="hint"), ElidedLabel()
        self.name, self.summary = ElidedLabel("heading"), ElidedLabel("hint")
        self.details, self.controls = DetailsPanel(workspace, self), PlayerBar(pictures.player)
        self.regions = RegionLayer(self.canvas)
        self.text = CopyText(workspace.text, self.canvas.scene(), self)
        self.faces = FaceTools(self, self.canvas, workspace)
        self.slideshow = Slideshow(self._advance, pictures.player, self)
        self.menu = ViewerMenu(self, grid, commands, self._file)
        self.bar = QWidget()
        self._add_controls()
        self.setLayout(layout := column(row(self.canvas, self.details, gap=0), self.bar, gap=0))
        self.full_screen = FullScreen(self.canvas, self.bar, layout)
        self.setGeometry(grid.window().geometry())
        self.regions.clicked.connect(self._point)
        self.regions.search_wanted.connect(self._search_for_part)
        self.details.summarised.connect(self.summary.setText)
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
        pictures.player.failed.connect(self.problem.setText)
        workspace.favourites.changed.connect(self._show_answer)
        self.finished.connect(self.slideshow.timer.stop)
        self.finished.connect(pictures.stop)
        self.finished.connect(workspace.text.stop_loading)
        self._show_details(workspace.store.preference("details", False))
        self._step(0)

    def toggle_slideshow(self) -> None:
        self.full_screen.switch(True)
        self.slideshow.switch(not self.slideshow.is_on)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel) and self.full_screen.is_on:
            self.full_screen.switch(False)
        else:
            super().keyPressEvent(event)

    def _add_controls(self) -> None:
        def key(keys: str, act: Callable[[], object]) -> None:
            QShortcut(QKeySequence(keys), self, act)

        def tool(symbol: str, name: str, keys: str, act: Callable[[], object]) -> QPushButton:
            key(keys, act)
            return button("", act, "quiet", symbol, f"{name} ({keys})")

        self._answers = {}
        for answer, (title, keys) in _ANSWERS.items():
            made = button(title, partial(self._mark, answer), name=f"{title} ({keys})")
            made.setIcon(icon(answer.name.lower(), getattr(colours(), answer.name.lower())))
            made.setCheckable(True)
            if not (self._grid.asks or "yes" in self._grid.buttons):  # Nothing is being sought.
                made.hide()
            key(keys, partial(self._mark, answer, move_on=True))
            self._answers[answer] = made
        albums = AlbumMenu(self._workspace, self._samples, self)
        self.menu.insertMenu(self.menu.actions()[0], albums)
        key("Shift+A", lambda: albums.popup(self.mapToGlobal(self.rect().center())))
        for keys, factor in (("+", 1.5), ("=", 1.5), ("-", 1 / 1.5)):
            key(keys, partial(self.canvas.zoom_by, factor))
        key("Z", self.canvas.toggle_zoom)
        key("W", self.regions.toggle.click)
        key("Space", lambda: self.toggle_slideshow() if self.full_screen.is_on else self.reject())
        favour = self._workspace.favourites.toggle
        self._heart = tool("heart", "Favourite", ".", lambda: favour(self._samples()))
        self._play = tool("play", "Slideshow", "Shift+Space", self.toggle_slideshow)
        self._info = tool("info", "Details", "I", self._toggle_details)
        self._info.setCheckable(True)
        more = button("", lambda: None, "quiet", "more", "More actions")
        more.clicked.connect(lambda: self.menu.popup(more.mapToGlobal(more.rect().topLeft())))
        tools = row(
            self._heart,
            self._info,
            self._play,
            tool("expand", "Full screen", "F11", self._toggle_full_screen),
            more,
            gap=0,
        )
        bar = row(
            column(
                row(self.name, self.problem, STRETCH, gap=14), row(self.summary, STRETCH), gap=0
            ),
            self.text,
            self.faces,
            *self._answers.values(),
            tools,
            tool("previous", "Previous photo", "Left", partial(self._step, -1)),
            self.position,
            tool("next", "Next photo", "Right", partial(self._step, 1)),
            button("Close", self.reject, name="Close (Space)"),
            margins=(16, 6, 16, 6),
        )
        self.bar.setLayout(column(self.controls, bar, gap=0))

    def _file(self) -> int:
        return int(self._tiles.photos.file[self._tiles.rows[self._tile]])

    def _samples(self) -> list[Sample]:
        return self._tiles.samples(self._tiles.rows_in(np.array([self._tile])))

    def _toggle_full_screen(self) -> None:
        self.full_screen.switch(not self.full_screen.is_on)

    def _toggle_details(self) -> None:
        self._workspace.store.prefer("details", self.details.isHidden())
        self._show_details(self.details.isHidden())

    def _show_details(self, is_shown: bool) -> None:
        self.details.setVisible(is_shown)
        self._info.setChecked(is_shown)

    def _show_mode(self) -> None:
        is_full = self.full_screen.is_on
        if self.slideshow.is_on and not is_full:
            self.slideshow.switch(False)
        self._play.setIcon(icon("pause" if self.slideshow.is_on else "play"))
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
        self.name.setText(printable(self._sample.path.name))
        self.position.setText(f"{tile + 1:,} of {len(tiles):,}")
        self.problem.clear()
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

    def _mark(self, answer: Answer, *, move_on: bool = False) -> None:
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
        is_favourite = self._workspace.favourites.holds(self._sample.hash)
        self._heart.setIcon(
            icon("heart", colours().no, filled=True) if is_favourite else icon("heart")
        )
        self._heart.setAccessibleDescription("A favourite" * is_favourite)
        for answer, made in self._answers.items():
            made.setChecked(self._grid.answer_of(self._sample.hash) == answer)

    def _show(self, picture: LoadedPhoto) -> None:
        if not self.controls.isHidden():
            return
        self.canvas.show_image(picture.image)
        self.details.show_picture(picture)
        self.problem.setText(printable(picture.problem))
        self.slideshow.note_shown()
        if picture.info and picture.info.duration is not None and picture.file_bytes:
            matches = self._tiles.matching_times(self._tile)
            self.controls.play(self._sample, picture.info.duration, matches)
