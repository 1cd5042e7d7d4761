"""The groups in a strip, the current one side by side, and the way to the trash."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QMouseEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from goed_desktop.base.text import counted, file_size
from goed_desktop.models.clean_up_model import CleanUpModel
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.clean_up.proposals import Group
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.query.ready_made import READY_MADE
from goed_desktop.search.session import Need
from goed_desktop.views.clean_up.side_by_side import SideBySide
from goed_desktop.views.grid.tile_view import TileView
from goed_desktop.views.handlers.files import FileHandlers
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row, tab_bar


class _Strip(TileView):
    """A tile for each group."""

    picked = Signal(int)

    def __init__(self, thumbnails: Thumbnails, name: str) -> None:
        super().__init__(thumbnails, name, lambda _: None)
        self.buttons = ()
        self.set_tile_width(400)  # One group a row, whatever its shape.

    def point_at(self, tile: int) -> None:
        self.selection.go_to(tile)
        self.reveal(self.page.rect(tile))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (tile := self.spot_at(event.position().toPoint())[0]) is not None:
            self.picked.emit(tile)


class CleanUpPage(QWidget):
    """Nothing goes from here without the same review as any other trashing."""

    search_started = Signal()

    def __init__(self, workspace: Workspace, files: FileHandlers) -> None:
        super().__init__()
        self._workspace, self._files = workspace, files
        self.model = model = CleanUpModel(workspace)
        self.kinds = tab_bar("What to clean up", "Copies", "Near-identical shots")
        self.strip, self.cards = _Strip(workspace.thumbnails, "Groups"), SideBySide(model)
        self.empty = _Strip(workspace.thumbnails, "No groups")
        self.heading, self.position = ElidedLabel("heading"), label(role="hint")
        self.trash_one = button("", self._trash_current)
        self.trash_all = button("", lambda: self._trash(model.groups), "primary")
        self._screens = QStackedWidget()
        self._lay_out()
        steps = {"Up": -1, "Down": 1, "PgUp": -10, "PgDown": 10, "Home": -(10**9), "End": 10**9}
        canvas = self.cards.cards[0].canvas
        keys: dict[str, Callable[[], object]] = {
            **{key: lambda by=by: model.go_to(model.current + by) for key, by in steps.items()},
            **{str(n + 1): partial(self._toggle, n) for n in range(len(self.cards.cards))},
            **dict.fromkeys(("Delete", "Ctrl+Backspace"), self.trash_one.click),
            **dict.fromkeys("+=", partial(canvas.zoom_by, 1.5)),
            "-": partial(canvas.zoom_by, 1 / 1.5),
            "Z": canvas.toggle_zoom,
            "Left": partial(self.cards.turn_page, -1),
            "Right": partial(self.cards.turn_page, 1),
        }
        context = Qt.ShortcutContext.WidgetWithChildrenShortcut
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self._screens, act, context=context)
        self.kinds.currentChanged.connect(lambda index: model.show_kind(copies=not index))
        self.strip.picked.connect(model.go_to)
        self.cards.chosen.connect(model.choose)
        model.listed.connect(self._show_groups)
        model.changed.connect(self._show_current)
        model.finder.busy_changed.connect(self._show_message)
        workspace.library.status_changed.connect(self._show_message)
        workspace.search.changed.connect(self._leave_for_search)
        self._show_groups()

    def take_focus(self) -> None:
        (self.strip if self.model.groups else self.empty).setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.model.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.model.set_active(False)

    def _lay_out(self) -> None:
        searches = [
            button(each.title, partial(self._search_for, each.title), "chip", name=each.summary)
            for each in READY_MADE
        ]
        self.kinds.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        top = row(self.kinds, STRETCH, label("Find", "hint"), *searches, margins=(8, 4, 14, 0))
        self.strip.setFixedWidth(156)
        self.strip.label_of = lambda tile: str(len(self.model.groups[tile].members))
        head = row(self.heading, STRETCH, self.trash_all)
        hint = label("·  Scroll or double-click to zoom all at once", "hint")
        foot = row(self.position, hint, STRETCH, self.cards.pager, self.trash_one)
        body, detail = (
            QWidget(),
            column(head, self.cards, foot, margins=(0, 8, 14, 10), grow=self.cards),
        )
        body.setLayout(row(self.strip, detail))
        self._screens.addWidget(self.empty)
        self._screens.addWidget(body)
        self.setLayout(column(top, self._screens, gap=0, grow=self._screens))

    def _show_groups(self) -> None:
        groups, had_focus = (
            self.model.groups,
            self._screens.isAncestorOf(self.window().focusWidget()),
        )
        rows = np.array([group.members[0].row for group in groups], np.int32)
        self.strip.show_tiles(Tiles(groups[0].photos, rows) if groups else Tiles())
        self._screens.setCurrentIndex(bool(groups))
        self._show_message()
        if had_focus:
            self.take_focus()

    def _show_message(self) -> None:
        what = "copies" if self.model.of_copies else "near-identical shots"
        if self._workspace.library.indexing:
            self.empty.message = f"No {what} so far\nMore may turn up when indexing has ended."
        elif self.model.finder.busy:
            self.empty.message = f"Looking for {what}…"
        else:
            self.empty.message = f"No {what}\nTry the searches above for other photos to let go."
        self.empty.redraw()

    def _show_current(self) -> None:
        model = self.model
        if not (group := model.group):
            return
        self.strip.point_at(model.current)
        self.cards.show_group(group)
        spares = [member.size for each in model.groups for member in each.going]
        if model.of_copies:
            found, space = (
                counted(len(model.groups), "photo") + " with copies",
                file_size(sum(spares)) if spares else "nothing",
            )
        else:
            sizes = [[member.size for member in each.members] for each in model.groups]
            found = counted(len(sizes), "group") + " of shots"
            space = "up to " + file_size(sum(sum(each) - min(each) for each in sizes))
        self.heading.setText(f"{found}  ·  {space} to free")
        self.trash_all.setText(f"Trash {counted(len(spares), 'spare copy', 'spare copies')}…")
        # Which shot is best is a matter of taste.
        self.trash_all.setVisible(model.of_copies and bool(spares))
        going = [member.size for member in group.going]
        self.trash_one.setText(
            f"Trash {len(going):,} of this group ({file_size(sum(going))})…"
            if going
            else "All are kept"
        )
        self.trash_one.setEnabled(bool(going))
        self.position.setText(f"Group {model.current + 1:,} of {len(model.groups):,}")
        self.strip.setAccessibleDescription(
            f"{self.position.text()}: {counted(len(group.members), 'file')}"
        )

    def _toggle(self, place: int) -> None:
        if (card := self.cards.cards[place]).isVisible():
            card.keep.click()

    def _trash_current(self) -> None:
        self._trash([self.model.group] if self.model.group else [])

    def _trash(self, groups: Sequence[Group]) -> None:
        if groups := [group for group in groups if group.going]:
            note = "Each has a kept copy, which gets its marks and albums." * groups[0].are_copies
            self._files.trash(
                self.model.spares_of(groups), partial(self.model.removal, groups), note
            )

    def _search_for(self, words: str) -> None:
        self._workspace.search.search_for(words, "")
        self.search_started.emit()

    def _leave_for_search(self, need: Need) -> None:
        if Need.ANOTHER_SEARCH in need and self.isVisible():
            self.search_started.emit()
