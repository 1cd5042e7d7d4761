"""Naming the albums to sort into."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QCompleter, QDialog, QLineEdit, QWidget

from goed_desktop.base.errors import UserError
from goed_desktop.base.text import counted, megabytes
from goed_desktop.library.features import FEATURES
from goed_desktop.models.albums.additions import Wanted
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.sorting import FEWEST_ALBUMS, MOST_ALBUMS
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.scope import Scope
from goed_desktop.views.albums.covers import count_of
from goed_desktop.views.dialogs.simple import choose_files, framed
from goed_desktop.views.widgets import button, choice, column, form, label, row

_PROMPTS = ("Such as: beach", "Such as: dogs", "Such as: food")
_ADVICE = (
    "Name two to nine albums, new ones or ones that you have. Then say where a few photos "
    "belong. Each answer teaches every album, and you review each before it is kept."
)


class AlbumRow(QWidget):
    """A name, and example photos chosen or dropped."""

    def __init__(self, workspace: Workspace, digit: int, name: str) -> None:
        super().__init__(acceptDrops=True)
        self._workspace = workspace
        self.photos: list[Path] = []
        self.name = QLineEdit(name, maxLength=200)
        self.name.setAcceptDrops(False)
        self.name.setAccessibleName(f"Album {digit}")
        self.name.setPlaceholderText(_PROMPTS[digit - 1] if digit <= len(_PROMPTS) else "")
        known = QCompleter([a.name for a in workspace.albums.all if not a.query.is_list], self)
        known.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.name.setCompleter(known)
        self._state = label(role="hint")
        self._examples = button(
            "", self._choose, "quiet", "photo", f"Example photos for album {digit}"
        )
        for each in (self._state, self._examples):
            each.setFixedWidth(112)
        self.setLayout(row(label(str(digit), "section"), self.name, self._state, self._examples))
        self.name.textChanged.connect(self._show)
        self._show()

    @property
    def wanted(self) -> Wanted:
        return Wanted(" ".join(self.name.text().split()), self.photos)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)  # type: ignore[arg-type]
        self._use([*self.photos, *(Path(url.toLocalFile()) for url in event.mimeData().urls())])

    def _choose(self) -> None:
        choose_files(self, "Choose Example Photos", "", self._use)

    def _use(self, photos: list[Path]) -> None:
        self.photos = photos
        self._show()

    def _show(self) -> None:
        album = self._workspace.albums.named(self.wanted.name)
        self._state.setText(count_of(album) if album else "New album" if self.wanted.name else "")
        self._examples.setText(counted(len(self.photos), "example") if self.photos else "Examples…")


class SortDialog(QDialog):
    """There is always one more row to fill in, up to nine."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        names: Sequence[str],
        photos: Mapping[str, Scope],
        then: Callable[[Scope, list[int]], None],
    ) -> None:
        super().__init__(parent)
        self.setMinimumWidth(560)
        self._workspace, self._then = workspace, then
        self._scopes = list(photos.values())
        self.photos = choice("Photos to sort", dict(enumerate(photos)))
        filled = [*names, *[""] * MOST_ALBUMS][:MOST_ALBUMS]
        self.rows = [AlbumRow(workspace, digit, name) for digit, name in enumerate(filled, 1)]
        words = FEATURES["words"]
        self._must_download = not (workspace.library.has_words or words.is_ready())
        cost = f" (a download of {megabytes(words.download_bytes)} from huggingface.co, once)"
        self.by_name = QCheckBox(f"Guess from the albums’ names{cost * self._must_download}")
        self.by_name.setChecked(True)
        heading, advice = label("Sort into albums", "heading"), label(_ADVICE, "hint", wrap=True)
        body = heading, advice, form(("Sort", self.photos)), column(*self.rows, gap=4), self.by_name
        buttons = framed(self, "Sort into Albums", *body, verb="Start")
        [self.start] = [each for each in buttons.buttons() if each.property("role")]
        for each, following in zip(self.rows, self.rows[1:], strict=False):
            self.setTabOrder(each.name, following.name)
        for each in self.rows:
            each.name.textChanged.connect(self._show)
        self.by_name.toggled.connect(self._show)
        self.accepted.connect(self._start)
        self._show()
        self.rows[min(len(names), MOST_ALBUMS - 1)].name.setFocus()

    def _wanted(self) -> list[Wanted]:
        named = (each.wanted for each in self.rows if each.wanted.name)
        return list({each.name.casefold(): each for each in named}.values())

    def _needs_words(self) -> bool:
        new = [each for each in self._wanted() if not self._workspace.albums.named(each.name)]
        return self.by_name.isChecked() and any(not each.photos for each in new)

    def _show(self) -> None:
        used = max((n for n, each in enumerate(self.rows, 1) if each.wanted.name), default=0)
        for place, each in enumerate(self.rows):
            each.setVisible(place <= max(used, len(_PROMPTS) - 1))
        QTimer.singleShot(0, self, self.adjustSize)
        self.start.setEnabled(len(self._wanted()) >= FEWEST_ALBUMS)
        self.start.setText(
            "Download and Start" if self._must_download and self._needs_words() else "Start"
        )

    def _start(self) -> None:
        workspace = self._workspace
        for album in filter(None, (workspace.albums.named(each.name) for each in self._wanted())):
            if album.query.is_list:
                raise UserError(
                    f"“{album.name}” is made by filters, so photos cannot be sorted into it"
                )
            if not album.query.is_exact:
                raise UserError(
                    f"“{album.name}” is not ready until all its photos have been found and read"
                )
        if (by_name := self._needs_words()) and not workspace.library.has_words:
            workspace.library.use_words(True)
        photos = self._scopes[self.photos.currentIndex()]
        blank, then = Query(scope=photos, members={}), partial(self._then, photos)
        workspace.additions.provide(
            "Sort into Albums", self._wanted(), then, blank=blank, by_name=by_name
        )
