"""One photo, large: zoom, next and previous, marking, and its details."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLocale, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QMouseEvent,
    QPixmap,
    QResizeEvent,
    QShortcut,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QDialog, QFrame, QGraphicsPixmapItem, QGraphicsScene, QGraphicsView

from goed_desktop.base.text import printable
from goed_desktop.models.viewer.picture_model import LoadedPhoto
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.query import Answer
from goed_desktop.views.albums.menu import AlbumsOfPhoto
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.icons import icon
from goed_desktop.views.theme import colours
from goed_desktop.views.viewer.copy_text import CopyText
from goed_desktop.views.viewer.facts_panel import FactsPanel
from goed_desktop.views.viewer.player_bar import PlayerBar
from goed_desktop.views.viewer.region_layer import RegionLayer
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row

_ZOOMED_SIDE = 6000
_MOST_ZOOM = 16


class Viewer(QDialog):
    """It walks through a grid's tiles as they were when it opened, and marks through that grid."""

    part_clicked = Signal(Tiles, int, float, float)

    def __init__(self, grid: PhotoGrid, workspace: Workspace) -> None:
        super().__init__(grid.window())
        pictures, text, albums = workspace.pictures, workspace.text, AlbumsOfPhoto(workspace)
        self._grid, self._pictures, self.albums = grid, pictures, albums
        self._tiles, self._tile = grid.tiles, grid.selection.current
        self.canvas, self.position = Canvas(), label(role="hint")
        self.name, self.details = ElidedLabel("heading"), ElidedLabel("hint")
        self.facts, self.controls = FactsPanel(pictures), PlayerBar(pictures.player)
        self._workspace, self.regions = workspace, RegionLayer(self.canvas)
        self.regions.clicked.connect(self._point)
        self.regions.search_wanted.connect(self._search_for_part)
        self.text = CopyText(text, self.canvas.scene(), self)
        self.path = ElidedLabel("hint", Qt.TextElideMode.ElideMiddle)
        self._answers = {}
        for answer, title, key in (
            (Answer.YES, "Yes", "Y"),
            (Answer.NO, "No", "N"),
            (Answer.UNSURE, "Not sure", "U"),
        ):
            made = self._answers[answer] = button(
                title, partial(self._mark, answer), name=f"{title} ({key})"
            )
            made.setIcon(icon(answer.name.lower(), getattr(colours(), answer.name.lower())))
            made.setCheckable(True)
            QShortcut(QKeySequence(key), self, partial(self._mark, answer, move_on=True))
        keys: dict[str, Callable[[], object]] = {
            "Left": partial(self._step, -1),
            "Right": partial(self._step, 1),
            "Space": self.reject,
            "+": partial(self.canvas.zoom_by, 1.5),
            "=": partial(self.canvas.zoom_by, 1.5),
            "-": partial(self.canvas.zoom_by, 1 / 1.5),
            "Shift+A": albums.button.showMenu,
            "Z": self.canvas.toggle_zoom,
            "W": self.regions.toggle.click,
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, act)
        back = button("", partial(self._step, -1), "quiet", "previous", "Previous photo (Left)")
        on = button("", partial(self._step, 1), "quiet", "next", "Next photo (Right)")
        about = column(
            row(self.name, albums, STRETCH, gap=14),
            self.facts,
            row(self.details, self.path, STRETCH, gap=14),
            gap=2,
        )
        close = button("Close", self.reject, name="Close (Space)")
        bar = row(
            about,
            self.text,
            albums.button,
            *self._answers.values(),
            back,
            self.position,
            on,
            close,
            margins=(16, 10, 16, 10),
        )
        self.setLayout(column(self.canvas, self.controls, bar, gap=0))
        self.setGeometry(grid.window().geometry())
        self.canvas.zoomed_in.connect(lambda: pictures.load_original(self._sample, _ZOOMED_SIDE))
        pictures.loaded.connect(self._show)
        pictures.player.pictured.connect(self.canvas.show_image)
        self.canvas.clicked.connect(self.controls.toggle)
        pictures.player.failed.connect(self.details.setText)
        self.finished.connect(pictures.stop)
        self.finished.connect(text.stop_loading)
        self._step(0)

    def _step(self, by: int) -> None:
        tiles = self._tiles
        self._tile = tile = min(max(0, self._tile + by), len(tiles) - 1)
        if self._grid.tiles is tiles:
            self._grid.go_to(tile, keep=True)
        self._sample = self._grid.sample(tile) if self._grid.tiles is tiles else tiles.sample(tile)
        self._unpointed = self._workspace.search.query
        self.controls.stop()
        self.name.setText(printable(self._sample.path.name))
        self.path.setText(printable(str(self._sample.path)))
        self.position.setText(f"{tile + 1:,} of {len(tiles):,}")
        self.details.setText(" ")
        self.facts.show_file(tiles.photos, int(tiles.rows[tile]))
        self.text.show_file(tiles.photos, int(tiles.rows[tile]))
        self.albums.show_files(tiles.samples(tiles.rows_in(np.array([tile]))))
        self.canvas.show_image(QImage())
        photos, at = tiles.photos, int(tiles.rows[tile])
        tall, is_video = photos.height[at] / max(1, photos.width[at]), photos.video[at]
        self.regions.show_photo(tall, tiles.outline(at), is_still=not is_video)
        self.setWindowTitle("Video" if is_video else "Photo")
        self._pictures.load_regions(self._sample.hash, self.regions.show_regions)
        self._show_answer()
        self._pictures.load(self._sample, int(self.height() * self.devicePixelRatioF()))

    def _mark(self, answer: Answer, *, move_on: bool = False) -> None:
        is_taken_back = not move_on and self._grid.answer_of(self._sample.hash) == answer
        if samples := self._tiles.samples(self._tiles.rows_in(np.array([self._tile]))):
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
        for answer, made in self._answers.items():
            made.setChecked(self._grid.answer_of(self._sample.hash) == answer)

    def _show(self, picture: LoadedPhoto) -> None:
        if not self.controls.isHidden():
            return
        self.canvas.show_image(picture.image)
        parts = []
        if info := picture.info:
            parts += [info.camera, f"{info.width:,} × {info.height:,}"]
            if info.duration is None:
                parts.append(info.format)
            elif picture.file_bytes:
                matches = self._tiles.matching_times(self._tile)
                self.controls.play(self._sample, info.duration, matches)
        if size := picture.file_bytes:
            parts.append(
                QLocale().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)
            )
        self.details.setText(printable("  ·  ".join(filter(None, [*parts, picture.problem]))))


class Canvas(QGraphicsView):
    """The picture is always one unit wide, so a sharper one can replace it without moving."""

    zoomed_in = Signal()
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.picture = QGraphicsPixmapItem()
        self.picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.picture.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.picture)
        self.setBackgroundBrush(QColor("#101114"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("The photo")

    def show_image(self, image: QImage) -> None:
        self.picture.setPixmap(QPixmap.fromImage(image))
        if image.isNull():
            self.zoom = 1
            return
        self.picture.setScale(1 / image.width())
        self.setSceneRect(QRectF(0, 0, 1, image.height() / image.width()))
        self._fit()

    def zoom_by(self, factor: float) -> None:
        before, self.zoom = self.zoom, min(max(1, self.zoom * factor), _MOST_ZOOM)
        self._fit()
        if before == 1 < self.zoom:
            self.zoomed_in.emit()

    def toggle_zoom(self) -> None:
        self.zoom_by(3 if self.zoom == 1 else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.002 ** event.angleDelta().y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.zoom == 1:  # Else it was a drag.
            self.clicked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_zoom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        if tall := self.sceneRect().height():
            scale = self.zoom * min(self.viewport().width(), self.viewport().height() / tall)
            self.setTransform(QTransform.fromScale(scale, scale))
