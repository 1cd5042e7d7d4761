"""Every album as a card, and below them the groups that could become one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from goed_desktop.models.albums.suggestions_model import Group, SuggestionsModel
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.models.workspace import Workspace
from goed_desktop.views.albums.covers import Card, count_of
from goed_desktop.views.commands import Commands
from goed_desktop.views.widgets import STRETCH, ElidedLabel, action_button, column, label, row

_CARD_WIDTH, _GAP = 196, 8
_INVITATION = (
    "Search for something, and press Save as album.\n"
    "Or press Sort into albums to fill several at once, by saying where a few photos belong."
)


class Shelf(QWidget):
    """Cards in rows that fill its width."""

    chosen = Signal(int)
    menu_wanted = Signal(int, QPoint)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._thumbnails = thumbnails
        self.cards: list[Card] = []

    def hold(self, count: int) -> list[Card]:
        """The cards stay the same widgets, so that the focus stays where it is."""
        while len(self.cards) > count:
            self.cards.pop().deleteLater()
        for place in range(len(self.cards), count):
            self.cards.append(card := Card(self._thumbnails))
            card.setParent(self)
            card.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            card.clicked.connect(lambda _=False, n=place: self.chosen.emit(n))
            card.customContextMenuRequested.connect(
                lambda point, n=place: self.menu_wanted.emit(n, self.cards[n].mapToGlobal(point))
            )
            card.show()
        self._lay_out()
        return self.cards

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        columns = max(1, round(self.width() / (_CARD_WIDTH + _GAP)))
        width = (self.width() + _GAP) // columns - _GAP
        height = width * 3 // 4 + Card.CAPTION
        for place, card in enumerate(self.cards):
            down, across = divmod(place, columns)
            card.setGeometry(across * (width + _GAP), down * (height + _GAP), width, height)
        self.setFixedHeight(-(-len(self.cards) // columns) * (height + _GAP))


class Overview(QScrollArea):
    """The first page of the Albums tab."""

    left = Signal()
    """An album or a group has been opened, as a search."""

    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        show_menu: Callable[[int, str, QPoint], None],
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._workspace, self.suggestions = workspace, SuggestionsModel(workspace)
        self.albums, self.trips, self.subjects = (Shelf(workspace.thumbnails) for _ in range(3))
        self._invitation = _invitation()
        self._export = action_button(commands["export_albums"], "Export all…")
        self._sort = action_button(commands["sort_into_albums"], "Sort into albums…", "primary")
        self._trips_heading, self._subjects_heading = _heading("Trips"), _heading("Subjects")
        top = row(label("Albums", "title"), STRETCH, self._export, self._sort, margins=(4, 0, 4, 0))
        suggested = self._trips_heading, self.trips, self._subjects_heading, self.subjects
        self.setWidget(page := QWidget())
        parts = top, self._invitation, self.albums, *suggested, STRETCH
        page.setLayout(column(*parts, margins=(20, 14, 10, 10), grow=self._invitation))
        albums, found = workspace.albums, self.suggestions
        self.albums.chosen.connect(self._open)
        self.albums.menu_wanted.connect(
            lambda place, at: show_menu(albums.all[place].id, albums.all[place].name, at)
        )
        self.trips.chosen.connect(partial(self._start, lambda: found.trips))
        self.subjects.chosen.connect(partial(self._start, lambda: found.subjects))
        for signal in (albums.changed, workspace.library.changed):
            signal.connect(self._show_albums)
        for signal in (found.changed, found.worker.busy_changed):
            signal.connect(self._show_groups)

    def take_focus(self) -> None:
        self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_albums()
        self._show_groups()

    def _open(self, place: int) -> None:
        self._workspace.open_album(self._workspace.albums.all[place].id)
        self.left.emit()

    def _start(self, groups: Callable[[], list[Group]], place: int) -> None:
        self._workspace.search.start(groups()[place].query, groups()[place].title)
        self.left.emit()

    def _show_albums(self) -> None:
        if not self.isVisible():
            return
        albums = self._workspace.albums.all
        for album, card in zip(albums, self.albums.hold(len(albums)), strict=True):
            badge = f"{album.waiting:,} suggested" if album.waiting else ""
            card.show_photos(album.name, count_of(album), album.matches, badge)
        self._invitation.setVisible(not albums)
        self._export.setVisible(bool(albums))
        self.suggestions.refresh()

    def _show_groups(self) -> None:
        found = self.suggestions
        for heading, shelf, groups in (
            (self._trips_heading, self.trips, found.trips),
            (self._subjects_heading, self.subjects, found.subjects),
        ):
            for group, card in zip(groups, shelf.hold(len(groups)), strict=True):
                card.show_photos(group.title, group.detail, group.photos)
            is_awaited = found.worker.busy and shelf is self.subjects and not groups
            heading.setVisible(bool(groups) or is_awaited)
            heading.findChild(ElidedLabel).setText(  # type: ignore[union-attr]
                "Looking for groups…"
                if is_awaited
                else "Found in your photos. Click one to look at it and save it."
            )


def _invitation() -> QWidget:
    made = QWidget()
    lines = label("No albums yet", "heading"), label(_INVITATION, "hint", wrap=True)
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    made.setLayout(column(STRETCH, *lines, STRETCH, margins=(0, 10, 0, 10)))
    return made


def _heading(title: str) -> QWidget:
    made = QWidget()
    made.setLayout(
        row(label(title, "heading"), ElidedLabel("hint"), STRETCH, margins=(4, 10, 4, 0), gap=10)
    )
    return made
