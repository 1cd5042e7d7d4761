"""“Are these Anna?”: the round of questions, as in a search."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from goed_desktop.arrays import Ints
from goed_desktop.base.text import counted, printable, shortened
from goed_desktop.models.people.one_person import OnePerson
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.query.query import Answer
from goed_desktop.views.commands import Commands
from goed_desktop.views.people.face_grid import FaceGrid
from goed_desktop.views.search.captions import round_titles
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row, set_role

_LIKELY = 0.8


class QuestionsPanel(QWidget):
    """Each answer is stored at once, and the tiles stay until the round ends."""

    finished = Signal(bool)
    """Whether nothing is left to ask."""

    def __init__(self, workspace: Workspace, commands: Commands, model: OnePerson) -> None:
        super().__init__()
        self._model, self._people, self._commands = model, workspace.people, commands
        self.grid = FaceGrid(workspace, commands, "Questions", asks=True)
        self.grid.label_of = lambda tile: str((tile + 1) % 10) if tile < 10 else ""
        self.grid.note_of = self._note
        self.heading, self.hint, self._cover = label(role="heading"), ElidedLabel("hint"), label()
        self._cover.setFixedSize(56, 56)
        self._cover.setScaledContents(True)
        self._just_ended = QTimer(
            self, singleShot=True, interval=QApplication.doubleClickInterval()
        )
        noes, yeses = partial(self._go_on, Answer.NO), partial(self._go_on, Answer.YES)
        self._noes = button("", noes, name="No to the rest (R)")
        self._yeses = button("", yeses, name="Yes to the rest (Shift+Y)")
        done = button("Done", partial(self.finished.emit, False), name="Done (Esc)")
        about = column(STRETCH, self.heading, self.hint, STRETCH, gap=2)
        tools = self._yeses, self._noes, done
        top = row(self._cover, about, STRETCH, *tools, margins=(14, 8, 14, 6), gap=10)
        self.setLayout(column(top, self.grid, gap=0, grow=self.grid))
        self.grid.keys = {"R": noes, "Shift+Y": yeses, "Return": self._go_on}
        self.grid.keys["S"] = lambda: model.ask_singly(self.grid.selection.current)
        self.grid.answered.connect(model.answer_round)
        self.grid.stack_toggled.connect(model.ask_singly)
        self.grid.menu_wanted.connect(self._show_menu)
        self._people.portraits.loaded.connect(self._show_cover)
        model.changed.connect(self._show)

    def take_focus(self) -> None:
        self.grid.setFocus()

    def _unanswered(self) -> Ints:
        return np.flatnonzero([not self.grid.answer_at(t) for t in range(len(self.grid.tiles))])

    def _go_on(self, rest: Answer | None = None) -> None:
        if self._just_ended.isActive():  # A double click must not answer an unseen round.
            return
        if rest:
            self._just_ended.start()
        if rest and len(self._unanswered()):
            self._model.answer_round(self._unanswered(), rest)
        if not self._model.next_round():
            self.finished.emit(True)

    def _note(self, tile: int) -> str:
        count = self.grid.sheet.faces_in(tile) if self.grid.sheet else 1
        return f"One answer for {counted(count, 'face')}" if count > 1 else ""

    def _show_menu(self, point: QPoint) -> None:
        menu = self._commands.fill(QMenu(self), "view", "-", "yes", "no", "unsure", "unmark")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(point)

    def _show_cover(self) -> None:
        face = self._model.anchor
        image = self._people.portraits.image(face, 128) if face and self._model.round else None
        self._cover.setPixmap(QPixmap() if image is None else QPixmap.fromImage(image))

    def _show(self) -> None:
        group, sheet = self._model.group, self._model.round
        self.grid.person = group and group.person
        if self.grid.sheet is not sheet:
            self.grid.show_sheet(sheet, from_top=True)
        self._show_cover()
        if not (group and sheet):
            return
        name, is_open = printable(shortened(group.name or "", 40)), bool(len(self._unanswered()))
        is_one = len(sheet) == sheet.faces_in(0) == 1
        self.heading.setText(f"Is this {name}?" if is_one else f"Are these {name}?")
        main, advice = self._noes, "Click each one that is."
        if is_open and all(each.chance > _LIKELY for each in sheet.questions):
            main, advice = self._yeses, "Press ✕ on any that is not."
        if any(len(each.rows) > 1 for each in sheet.questions):
            advice += " If a tile mixes people, click its count."
        self.hint.setText(advice)
        titles = round_titles([self.grid.answer_at(tile) for tile in range(len(sheet))])
        for each, title in zip((self._noes, self._yeses), titles, strict=True):
            each.setText(title)
            set_role(each, "primary" if each is main else "")
        self._yeses.setVisible(is_open)
        self.grid.redraw()
