"""What an open album adds to the results: a heading with its cover, and its suggestions."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from goed_desktop.base.text import counted, printable
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.tiles import Tiles, question_tiles
from goed_desktop.views.albums.covers import count_of, paint_cover
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row

_COVER, _STRIP_HEIGHT, _STRIP_LENGTH = 56, 120, 7
_LAST_ANSWER_SHOWN_MS = 350
_WIDEST_UNSHORTENED = 240


class AlbumHeading(QWidget):
    """The open album's cover, name and count."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.name, self.count = ElidedLabel("title"), ElidedLabel("hint")
        self.setLayout(column(self.name, self.count, margins=(_COVER + 12, 0, 0, 2), gap=0))
        self.setMinimumHeight(_COVER)
        workspace.albums.changed.connect(self._show_album)
        workspace.thumbnails.loaded.connect(self._show_album)

    def paintEvent(self, event: QPaintEvent) -> None:
        album, cover = self._workspace.albums.get(self._workspace.search.id), self.rect()
        cover.setRect(0, (self.height() - _COVER) // 2, _COVER, _COVER)
        with QPainter(self) as painter:
            paint_cover(
                painter, cover, self._workspace.thumbnails, album.matches if album else None
            )

    def _show_album(self) -> None:
        if album := self._workspace.albums.get(self._workspace.search.id):
            self.name.setText(printable(album.name))
            self.count.setText(count_of(album))
            # Or a long hint beside it would squeeze the name out.
            self.setMinimumWidth(min(self.sizeHint().width(), _WIDEST_UNSHORTENED))
            self.update()


class ReviewStrip(QFrame):
    """A few suggestions at a time. They hold still until each of them has had an answer."""

    emptied = Signal()
    """It has gone while it had the focus."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("review")
        self._search, self._results = workspace.search, workspace.results
        self.grid = PhotoGrid(
            workspace.thumbnails, "Suggestions", self._search.answer_to, asks=True
        )
        self.grid.buttons, self.grid.shows_buttons = ("yes", "no"), True
        self.grid.hints |= {"yes": "Keep (Y)", "no": "Not this one (N)"}
        self.grid.setFixedHeight(_STRIP_HEIGHT)
        self.grid.marked.connect(partial(self._search.mark, rerank=False))
        self.heading, hint = label(role="section"), ElidedLabel("hint")
        hint.setText("They join the album only if you keep them.")
        keep = button("Keep all", self._results.keep_suggestions, "chip")
        stop = button("Stop suggesting", self._results.stop_suggesting, "quiet")
        header = row(self.heading, hint, STRETCH, stop, keep, margins=(14, 6, 8, 0), gap=10)
        self.setLayout(column(header, self.grid, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._turn = QTimer(self, singleShot=True, interval=_LAST_ANSWER_SHOWN_MS)
        self._turn.timeout.connect(self._results.update)
        self._results.changed.connect(self._show_results)
        self._search.changed.connect(self._show_answers)
        self.hide()

    def _waiting(self) -> list[int]:
        is_gallery, query = self._results.is_gallery, self._search.query
        return [
            hash for hash in self._results.results.new if is_gallery and not query.answer_to(hash)
        ]

    def _show_results(self, from_top: bool) -> None:
        outcome, waiting, old = self._results.results.outcome, self._waiting(), self.grid.tiles
        hashes = [old.hash(tile) for tile in range(len(old))]
        is_next = from_top or set(hashes).isdisjoint(waiting)
        if outcome and is_next:
            corpus = outcome.corpus
            rows = corpus.photos.by_hash.first(waiting)
            rows = rows[np.unique(corpus.stacks[rows], return_index=True)[1]]
            hashes = corpus.photos.hash[
                rows[np.argsort(-outcome.scores[rows])[:_STRIP_LENGTH]]
            ].tolist()
        tiles = question_tiles(outcome, tuple(hashes)) if outcome and waiting else Tiles()
        self.grid.show_tiles(tiles, from_top=is_next)
        had_focus = self.grid.hasFocus()
        self.setVisible(bool(waiting))
        if had_focus and not waiting:
            self.emptied.emit()
        self._show_answers()

    def _show_answers(self) -> None:
        waiting = len(self._waiting())
        self.heading.setText(counted(waiting, "suggestion") if waiting else "All reviewed")
        self.grid.redraw()
        if len(self.grid.tiles) and not self.grid.tiles.unanswered(self._search.query):
            self._turn.start()
