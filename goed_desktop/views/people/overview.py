"""Everyone, each by a cover: the named first, then the largest groups."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from goed_desktop.base.text import counted, printable
from goed_desktop.models.people.sheets import Crowd, Sheet
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.people import edits
from goed_desktop.views.commands import Commands
from goed_desktop.views.people.face_grid import FaceGrid
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    choice,
    column,
    label,
    popup,
    row,
)

_PAGE = 300
_AIMING_MS = 1500


class CoverGrid(FaceGrid):
    """A click opens a group; with Ctrl or Shift it selects."""

    opened = Signal(int)

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(workspace, commands, "People")
        self.buttons, self.label_of = (), self._badge
        self.aiming = QTimer(self, singleShot=True, interval=_AIMING_MS)
        """It runs while the pointer is on its way to a tile."""
        self.removeAction(commands["view"])
        self.keys = dict.fromkeys(("Return", "Space", "F2"), self.view_photo)

    def view_photo(self) -> None:
        if len(self.tiles):
            self.opened.emit(self.selection.current)

    def caption_of(self, tile: int) -> tuple[str, str]:
        assert self.sheet
        group = self.sheet.groups[tile]
        return group.name or "Add a name", f"{group.photos:,}"

    def name_of(self, tile: int) -> str:
        assert self.sheet
        group = self.sheet.groups[tile]
        return f"{printable(group.name or 'No name')}, {counted(group.photos, 'photo')}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.aiming.start()
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_pressed = self._press is not None and event.button() == Qt.MouseButton.LeftButton
        super().mouseReleaseEvent(event)
        if was_pressed and self.spot_at(event.position().toPoint())[0] == self.selection.current:
            self.view_photo()

    def _badge(self, tile: int) -> str:
        waiting = self.sheet.waiting[tile : tile + 1] if self.sheet else ()
        return f"{waiting[0]:,} to check" if any(waiting) else ""


class Overview(QWidget):
    """The first page of the People tab."""

    opened = Signal(object)
    """The `Face` on a cover."""
    photos_wanted = Signal(object)
    """A `Group`."""

    def __init__(self, workspace: Workspace, commands: Commands, toast: Toast) -> None:
        super().__init__()
        self._people, self._history, self._toast = workspace.people, workspace.history, toast
        self._lister, self._most = Worker(workspace), _PAGE
        self.grid, self.hint = CoverGrid(workspace, commands), ElidedLabel("hint")
        self.crowd = choice("Show", {each: each.value for each in Crowd}, self._list_from_top)
        self._merge = button("Merge", self._merge_chosen, "primary", name="These are one person")
        self._hide, self._more = button("Hide", self._hide_chosen), button("", self._list_more)
        rest = commands.fill(QMenu(self), "stop_faces", "erase_faces")
        tools = self._merge, self._hide, self._more, self.crowd, button("Face data", rest)
        top = row(label("People", "heading"), self.hint, STRETCH, *tools, margins=(14, 8, 14, 6))
        self.setLayout(column(top, self.grid, gap=0))
        self.grid.keys["H"] = self._hide_chosen
        self.grid.keys["M"] = self._merge_chosen
        self.grid.opened.connect(self._open)
        self.grid.menu_wanted.connect(self._show_menu)
        self.grid.selection_changed.connect(self._show_state)
        self.grid.aiming.timeout.connect(self._note_load)
        self._people.loaded.connect(self._note_load)
        self._people.edited.connect(self._list)
        workspace.library.status_changed.connect(self._show_state)

    def take_focus(self) -> None:
        self.grid.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def _note_load(self) -> None:
        """Nothing moves under the pointer."""
        sheet, now = self.grid.sheet, self._people.now
        if not (now and sheet) or (sheet.people is not now and not self.grid.aiming.isActive()):
            self._list()

    def _list(self, *, from_top: bool = False) -> None:
        if not (people := self._people.now):
            self._lister.cancel()
            self.grid.show_sheet(None)
        elif self.isVisible():
            job = partial(Sheet.of_covers, people, self.crowd.currentData(), self._most)
            self._lister.submit(job, partial(self.grid.show_sheet, from_top=from_top))
        self._show_state()

    def _list_from_top(self, _: Crowd) -> None:
        self._most = _PAGE
        self._list(from_top=True)

    def _list_more(self) -> None:
        self._most *= 2
        self._list()

    def _open(self, tile: int) -> None:
        if sheet := self.grid.sheet:
            self.grid.select(slice(0))
            self.opened.emit(sheet.face(tile))

    def _merge_chosen(self) -> None:
        if (sheet := self.grid.sheet) and len(tiles := self.grid.chosen_tiles()) > 1:
            self._people.merge([*filter(self._people.group_of, map(sheet.face, tiles))])
            kept = sheet.groups[tiles[0]].name
            self._done(f"Merged {len(tiles):,} into {kept or 'one'}.")

    def _hide_chosen(self) -> None:
        sheet, people, tiles = self.grid.sheet, self._people.now, self.grid.chosen_tiles()
        if sheet and people and len(tiles):
            hides, who = not self._shows_hidden(), counted(len(tiles), "person", "people")
            groups = filter(None, (self._people.group_of(sheet.face(tile)) for tile in tiles))
            changes = [edits.hide(people, group, hides) for group in groups]
            self._people.apply("Hide" if hides else "Unhide", *changes)
            self._done(f"Hid {who}, now under “Hidden people”." if hides else f"Unhid {who}.")

    def _done(self, notice: str) -> None:
        self.grid.select(slice(0))
        self._toast.say(notice, "Undo", self._history.undoer(), brief=True)

    def _shows_hidden(self) -> bool:
        return self.crowd.currentData() is Crowd.HIDDEN

    def _show_menu(self, point: QPoint) -> None:
        tile = self.grid.selection.current
        items: dict[str, Callable[[], object]] = {"Merge into One Person\tM": self._merge_chosen}
        if len(self.grid.selection) < 2:
            show = partial(self._show_photos, tile)
            items = {"Open\tEnter": partial(self._open, tile), "Show All Their Photos": show}
        popup(self, point, items, {f"{self._hide.text()}\tH": self._hide_chosen})

    def _show_photos(self, tile: int) -> None:
        if self.grid.sheet:
            self.photos_wanted.emit(self._people.group_of(self.grid.sheet.face(tile)))

    def _show_state(self) -> None:
        sheet, chosen = self.grid.sheet, len(self.grid.selection)
        is_looking = self._people.is_looking or (sheet is None and self._lister.busy)
        self._merge.setVisible(chosen > 1)
        self._hide.setVisible(chosen > 0)
        self._hide.setText("Unhide" if self._shows_hidden() else "Hide")
        self._more.setVisible(bool(sheet and sheet.left_out))
        self._more.setText(f"More ({sheet.left_out if sheet else 0:,})")
        if self._shows_hidden():
            advice = "Ctrl-click someone, then press Unhide."
            self.grid.message = "Nobody is hidden"
        else:
            has_names = bool(sheet and sheet.waiting)
            advice = "Click a face to name it." + " Ctrl-click to merge or hide." * has_names
            self.grid.message = (
                "Looking for faces…\nPeople appear here as they are found. You can go on searching."
                if is_looking
                else "No faces were found\nTo add one that was missed, view its photo and press P."
            )
        parts = advice, "Still looking for more." if is_looking else ""
        self.hint.setText(" ".join(parts) if sheet else "")
        self.grid.redraw()
