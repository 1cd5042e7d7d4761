"""One person: their name, all their faces, and what can be done with them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QMenu, QWidget

from goed_desktop.arrays import Ints
from goed_desktop.base.text import counted
from goed_desktop.library.faces.table import Face
from goed_desktop.models.people.one_person import OnePerson
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.query.query import Answer
from goed_desktop.views.commands import Commands
from goed_desktop.views.people.face_grid import FaceGrid
from goed_desktop.views.people.name_field import NameField, ask_name
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, popup, row, set_role

_Menu = dict[str, Callable[[], object]]


class PersonPanel(QWidget):
    """The main button is the next step: save the name, check the faces, or see the photos."""

    left = Signal()
    named = Signal()
    check_wanted = Signal()
    photos_wanted = Signal()
    sidecars_wanted = Signal()

    def __init__(
        self, workspace: Workspace, commands: Commands, toast: Toast, model: OnePerson
    ) -> None:
        super().__init__()
        self._model, self._people = model, workspace.people
        self._history, self._toast, self._commands = workspace.history, toast, commands
        self.grid, self.hint = FaceGrid(workspace, commands, "Faces"), ElidedLabel("hint")
        self.grid.buttons, self.grid.message = ("yes", "no"), "No faces are left"
        self.name, self._shown_name = NameField(self._people), ""
        self.name.setFixedWidth(250)
        self.name.setPlaceholderText("Who is this? Type a name")
        self.grid.label_of = self._standing
        back = button("People", self.left.emit, "quiet", "previous", "All people (Esc)")
        self._save = button("", self._save_name, "primary")
        self._hide = button("Hide", self._toggle_hidden, name="Hide this person")
        self._check = button("Check faces", self.check_wanted.emit)
        self._photos = button("", self.photos_wanted.emit)
        self._take_out = button("", lambda: self.grid.mark_chosen(Answer.NO))
        self._split = button("Someone else…", self._ask_who)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        tools = self._take_out, self._split, self._hide, self._check, self._photos
        top = row(back, self.name, self._save, self.hint, STRETCH, *tools, margins=(6, 8, 14, 6))
        self.more = button("More", self._menu)
        top.addWidget(self.more)
        self.setLayout(column(top, self.grid, gap=0))
        self.name.returnPressed.connect(self._save_name)
        self.name.textChanged.connect(self._show_state)
        self.grid.keys = {"F2": self._rename, "Return": self.photos_wanted.emit}
        self.grid.keys |= {"C": self._check.click, "S": self._ask_who}
        self.grid.answered.connect(model.answer_faces)
        self.grid.clicked_through.connect(self.take_focus)
        self.grid.menu_wanted.connect(self._show_menu)
        self.grid.selection_changed.connect(self._show_state)
        model.changed.connect(self._show)

    def take_focus(self) -> None:
        (self.grid if self._shown_name else self.name).setFocus()

    def begin(self) -> None:
        self._model.lay_out_faces()
        self.name.setText(self._shown_name)
        self.grid.show_sheet(self._model.faces, from_top=True)

    def _show(self) -> None:
        group = self._model.group
        self.grid.person = group and group.person
        if (name := (group and group.name) or "") != self._shown_name:
            self._shown_name = name
            self.name.setText(name)
        if self.grid.sheet is not self._model.faces:
            self.grid.show_sheet(self._model.faces)
        self._show_state()

    def _chosen(self) -> list[Face]:
        sheet = self.grid.sheet
        return [sheet.face(tile) for tile in self.grid.chosen_tiles()] if sheet else []

    def _standing(self, tile: int) -> str:
        word = self.grid.sheet.standing_of(tile) if self.grid.sheet else ""
        return "" if word == "Confirmed" or self.grid.answer_at(tile) else word

    def _rename(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _save_name(self) -> None:
        text, was_named = self.name.text().strip(), bool(self._shown_name)
        if text == self._shown_name:
            return
        namesake = self._model.namesake(text)
        self._model.rename(text or None)
        self.take_focus()
        if not was_named:
            self.named.emit()
        if namesake:
            self._say(f"Merged with {namesake}.")

    def _ask_who(self) -> None:
        def split(faces: Sequence[Face], name: str) -> None:
            self._model.split(faces, name or None)
            self._say(f"Moved {counted(len(faces), 'face')} to {name or 'a group of their own'}.")

        if faces := self._chosen():
            question = (
                "Who is this?" if len(faces) == 1 else f"Whose are these {len(faces):,} faces?"
            )
            detail = "Type a name, new or in use. Without one, they form a group of their own."
            then = partial(split, faces)
            ask_name(self.window(), self._people, question, detail, then, may_be_empty=True)

    def _select_half(self) -> None:
        self._model.find_other_half(self.grid.chosen_tiles(), self._show_half)

    def _show_half(self, tiles: Ints) -> None:
        self.grid.setFocus()
        self.grid.select(tiles)
        if len(tiles):
            self.grid.go_to(int(np.min(tiles)), keep=True)
            self._toast.say("Ctrl-click to correct the selection, then press Someone else.")
        else:
            self._toast.say("Select the other person’s faces, then press Someone else.")

    def _toggle_hidden(self) -> None:
        hides = not self._model.is_hidden
        self._model.hide(hides)
        if hides:
            self._say("Hid this person, now under “Hidden people”.")
            self.left.emit()

    def _say(self, notice: str) -> None:
        self._toast.say(notice, "Undo", self._history.undoer(), brief=True)

    def _fill_menu(self) -> None:
        items: _Menu = {
            "Rename, or Merge with Someone\tF2": self._rename,
            "Split into Two People": self._select_half,
            "Unhide" if self._model.is_hidden else "Hide": self._toggle_hidden,
        }
        if self._shown_name:
            items["Save Names for Other Programs…"] = self.sidecars_wanted.emit
        self._menu.clear()
        for title, act in items.items():
            self._menu.addAction(title, act)

    def _show_menu(self, point: QPoint) -> None:
        mark, face = self.grid.mark_chosen, self._chosen()[:1]
        answers: _Menu = {
            "Confirm\tY": partial(mark, Answer.YES),
            "Take Out\tN": partial(mark, Answer.NO),
            "Someone Else…\tS": self._ask_who,
        }
        rest: _Menu = {
            "View the Photo\tSpace": self.grid.view_photo,
            "Select Those Like This": self._select_half,
            "Use as Cover": lambda: self._model.choose_cover(face[0]),
        }
        popup(self, point, answers, rest)

    def _show_state(self) -> None:
        if not (group := self._model.group):
            return
        text, chosen = self.name.text().strip(), len(self.grid.selection)
        is_typing = text != self._shown_name or not group.name
        self._save.setVisible(is_typing)
        self._save.setText("Merge" if self._model.namesake(text) else "Save name")
        self._take_out.setText("Take out" if chosen == 1 else f"Take out {chosen:,}")
        for each in (self._take_out, self._split):
            each.setVisible(chosen > 0)
        self._hide.setVisible(not (group.name or chosen or self._model.is_hidden))
        self._check.setVisible(bool(group.name))
        self._photos.setText(f"Show {counted(group.photos, 'photo')}")
        main = self._save if is_typing else self._check if self._model.has_doubts else self._photos
        for each in (self._check, self._photos):
            set_role(each, "primary" if each is main else "")
        advice = "Press ✕ on a face that is someone else.", "Named already? Use the same name."
        self.hint.setText(advice[is_typing])
        self.grid.redraw()
