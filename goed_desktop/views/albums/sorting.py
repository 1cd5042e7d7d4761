"""The page that asks where one photo after another belongs."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from goed_desktop.base.text import counted
from goed_desktop.models.albums.sorting_model import SortingModel
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.sorting import FEWEST_ALBUMS, MOST_ALBUMS, RECENT
from goed_desktop.search.query.query import Answer
from goed_desktop.views.albums.choices import AlbumChoice, Filmstrip
from goed_desktop.views.grid.tile_view import TileView
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    announce,
    button,
    column,
    label,
    row,
    set_role,
)

_CHOICES_WIDTH = 380


class SortingPanel(QWidget):
    """A digit ticks an album and Enter goes on, so that no key is meant for the wrong photo."""

    finished = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.model = workspace, SortingModel(workspace)
        model, thumbnails = self.model, workspace.thumbnails
        self._shown: object = None
        self.photo = TileView(thumbnails, "The photo to sort", lambda _: None, asks=True)
        self.filmstrip = Filmstrip(thumbnails, model)
        self.choices = [AlbumChoice(thumbnails, digit) for digit in range(1, MOST_ALBUMS + 1)]
        self.hint = ElidedLabel("hint")
        self.none = button("None of them", partial(model.answer, ()), name="None of them (0)")
        self.unsure = button("Not sure", partial(model.answer, None), name="Not sure (U)")
        self.next = button("Next photo", self._next, "primary", name="Next photo (Enter)")
        self.done = button("Review", self.finished.emit, name="Stop, and review the albums (Esc)")
        self.heading = label(role="heading")
        header = row(self.heading, self.hint, STRETCH, self.done, margins=(20, 10, 20, 0), gap=10)
        answers = QWidget()
        answers.setFixedWidth(_CHOICES_WIDTH)
        buttons = row(self.none, self.unsure, self.next, margins=(0, 6, 0, 0))
        answers.setLayout(column(*self.choices, buttons, STRETCH, margins=(0, 8, 20, 8), gap=4))
        body = row(column(self.photo, self.filmstrip, gap=0), answers, gap=0)
        self.setLayout(column(header, body, gap=0))
        keys = {
            "0": self.none.click,
            "U": self.unsure.click,
            **dict.fromkeys(("Return", "Enter"), self.next.click),
            "Left": lambda: model.go_to(model.place - 1),
            "Right": lambda: model.go_to(model.place + 1),
            "Esc": self.done.click,
        }
        for choice in self.choices:
            keys[str(choice.digit)] = partial(self._tick, choice)
            choice.toggled.connect(self._show_buttons)
            choice.double_clicked.connect(self._next)
        for key, act in keys.items():
            context = Qt.ShortcutContext.WidgetWithChildrenShortcut
            QShortcut(QKeySequence(key), self, act, context=context).setAutoRepeat(False)
        for signal in (model.moved, model.changed, model.state_changed):
            signal.connect(self._show_question)
        for signal in (workspace.albums.changed, model.changed):
            signal.connect(self._show_albums)

    def take_focus(self) -> None:
        self.photo.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.model.set_active(True)
        self._show_albums()

    def hideEvent(self, event: QHideEvent) -> None:
        self.model.set_active(False)

    def _tick(self, choice: AlbumChoice) -> None:
        if choice.isVisible():
            choice.click()
            announce(self, f"{'In' if choice.isChecked() else 'Not in'} {choice.title}")

    def _next(self) -> None:
        albums = zip(self.model.albums, self.choices, strict=False)
        self.model.answer([album.id for album, choice in albums if choice.isChecked()])

    def _show_albums(self) -> None:
        if not self.isVisible():
            return
        albums = self.model.albums
        if len(albums) < FEWEST_ALBUMS:  # They were deleted, or making them was undone.
            self.finished.emit()
        for place, choice in enumerate(self.choices):
            choice.setVisible(place < len(albums))
            if place < len(albums):
                album = albums[place]
                choice.show_album(album, self.model.found(album), self.model.guessed(album))

    def _show_question(self) -> None:
        model, hash = self.model, self.model.current
        answers = [album.query.answer_to(hash or 0) for album in model.albums]
        if self._shown != (hash, answers):
            self._shown = hash, answers
            for choice, answer in zip(self.choices, answers, strict=False):
                choice.setChecked(answer is Answer.YES)
        self.photo.message = self._why_empty()
        self.photo.show_tiles(model.tiles_of([] if hash is None else [hash]))
        self.photo.prepare(model.tiles_of(model.upcoming()[:1]))
        self.filmstrip.show_answers()
        self.hint.setText(self._advice())
        self._show_buttons()

    def _show_buttons(self) -> None:
        is_asking = self.model.current is not None
        for each in (*self.choices, self.none, self.unsure):
            each.setEnabled(is_asking)
        self.next.setEnabled(
            is_asking and any(c.isChecked() for c in self.choices if not c.isHidden())
        )
        is_done = self.model.is_done
        set_role(self.done, "primary" if is_done else "")
        self.heading.setText(
            "You can stop here" if is_done else "Which albums does this belong in?"
        )

    def _advice(self) -> str:
        model, library = self.model, self._workspace.library
        if not (answers := model.answers):
            advice = "Click each album that fits, or press its digit. Enter goes on, and 0 is none."
        else:
            advice = counted(answers, "answer")
        if library.complete and library.status.lacks("words"):
            return f"{advice}  ·  Guesses will improve once all photos have been read"
        if library.indexing and not library.complete:
            return f"{advice}  ·  Among the photos indexed so far"
        if model.is_done:
            return f"{advice}  ·  More would change little, so review the albums now"
        if moved := model.steadiness.moved:
            changed = f"your last {RECENT} changed where {counted(moved, 'other photo')} will go"
            return f"{advice}  ·  Go on: {changed}"
        return advice

    def _why_empty(self) -> str:
        if self.model.busy:
            return ""
        if self.model.ranked:
            return "All sorted\nEvery photo has had an answer."
        return "No photos yet\nThey will appear here as they are indexed."
