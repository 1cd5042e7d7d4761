"""The page that shows each sorted album before its guesses are kept."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from goed_desktop.base.text import counted, printable
from goed_desktop.models.albums.sorting_model import SortingModel
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.album import Album
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, row

_TILE_WIDTH = 200
_ADVICE = "Cross out any that do not belong. The likeliest come first."


class ReviewPanel(QWidget):
    """One album at a time. What is not kept here stays a suggestion."""

    finished = Signal()

    def __init__(self, workspace: Workspace, model: SortingModel) -> None:
        super().__init__()
        self._albums, self._model = workspace.albums, model
        self._due: list[int] = []
        self._place = 0
        self.grid = PhotoGrid(workspace.thumbnails, "Photos to review", self._answer_to)
        self.grid.buttons = ("no",)
        self.grid.set_tile_width(_TILE_WIDTH)
        self.grid.marked.connect(self._mark)
        self.heading, self.hint = ElidedLabel("heading"), ElidedLabel("hint")
        self.keep = button("", self._keep, "primary")
        later = button("Not now", self._go_on)
        words = column(self.heading, self.hint, gap=0)
        header = row(words, STRETCH, later, self.keep, margins=(20, 10, 20, 4), gap=10)
        self.setLayout(column(header, self.grid, gap=0))
        self._albums.changed.connect(self._show)

    def begin(self) -> bool:
        """False if no album has a guess to review."""
        self._due = [album.id for album in self._model.albums if self._model.guessed(album)]
        self._place = -1
        self._go_on()
        return bool(self._due)

    def take_focus(self) -> None:
        self.grid.setFocus()

    @property
    def _album(self) -> Album | None:
        return self._albums.get(next(iter(self._due[self._place :]), None))

    def _answer_to(self, hash: int) -> Answer | None:
        return album.query.answer_to(hash) if (album := self._album) else None

    def _mark(self, samples: Sequence[Sample], answer: Answer | None) -> None:
        if album := self._album:
            edit = partial(Query.marked, samples=samples, answer=answer)
            self._albums.edit("Mark", {album.id: edit})

    def _wanted(self) -> list[Sample]:
        shown = self.grid.tiles.samples(self.grid.tiles.rows)
        return [each for each in shown if self._answer_to(each.hash) in (None, Answer.YES)]

    def _keep(self) -> None:
        if album := self._album:
            edit = partial(Query.keeping, samples=self._wanted())
            self._albums.edit("Keep Album", {album.id: edit})
        self._go_on()

    def _go_on(self) -> None:
        self._place += 1
        if album := self._album:
            self.grid.show_tiles(self._model.found(album), from_top=True)
            self._show()
            self.take_focus()
        else:
            self._due = self._due[: self._place]
            self.finished.emit()

    def _show(self) -> None:
        if album := self._album:
            self.heading.setText(printable(album.name))
            self.hint.setText(f"Album {self._place + 1} of {len(self._due)}  ·  {_ADVICE}")
            self.keep.setText(f"Keep {counted(len(self._wanted()), 'photo')}")
            self.grid.redraw()
