"""The viewer's button for the text in a photo."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGraphicsScene, QPushButton, QWidget

from goed_desktop.library.photos import Photos
from goed_desktop.models.viewer.text_model import TextModel
from goed_desktop.views.viewer.text_layer import TextLayer


class CopyText(QPushButton):
    """It lays the lines over the picture, and shows only while there are some."""

    def __init__(self, model: TextModel, scene: QGraphicsScene, viewer: QWidget) -> None:
        super().__init__(viewer, autoDefault=False)
        self._model, self.layer = model, TextLayer()
        self.setToolTip("Click a line in the photo, or drag over words, to copy only those")
        scene.addItem(self.layer)
        self.clicked.connect(self.layer.copy)
        self.layer.changed.connect(self._show_state)
        QShortcut(QKeySequence.StandardKey.Copy, viewer, self.layer.copy)
        QShortcut(QKeySequence.StandardKey.SelectAll, viewer, self.layer.select_all)

    def show_file(self, photos: Photos, row: int) -> None:
        tall = int(photos.height[row]) / max(1, int(photos.width[row]))
        self.layer.show_lines(tall, (), None)
        self._model.load(int(photos.hash[row]), partial(self.layer.show_lines, tall))

    def _show_state(self) -> None:
        self.setVisible(bool(self.layer.lines))
        self.setText("Copy selection" if self.layer.selected else "Copy text")
