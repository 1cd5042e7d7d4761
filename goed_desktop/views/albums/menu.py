"""Putting photos in albums from a menu."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from goed_desktop.base.text import counted, shortened
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.album import Album
from goed_desktop.search.query.sample import Sample
from goed_desktop.views.dialogs.simple import ask_text
from goed_desktop.views.widgets import literal

Chosen = Callable[[], Sequence[Sample]]


class AlbumMenu(QMenu):
    """Every album, ticked if it holds all the chosen photos. A tick can be taken away."""

    def __init__(self, workspace: Workspace, chosen: Chosen, parent: QWidget) -> None:
        super().__init__("Add to Album", parent)
        self._workspace, self._chosen, self._window = workspace, chosen, parent
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        samples = self._chosen()
        for album in self._workspace.albums.all:
            item = self.addAction(literal(shortened(album.name, 60)))
            item.setCheckable(True)
            item.setChecked(bool(samples) and album.holds([each.hash for each in samples]))
            item.triggered.connect(partial(self._put, album, samples, not item.isChecked()))
        self.addSeparator()
        self.addAction("New Album…", partial(self._ask_name, samples))
        for item in self.actions():
            item.setEnabled(bool(samples))

    def _put(self, album: Album, samples: Sequence[Sample], belong: bool, *_: bool) -> None:
        if belong:
            self._workspace.additions.add(album.name, [each.path for each in samples])
        else:
            self._workspace.additions.remove(album, samples)

    def _ask_name(self, samples: Sequence[Sample]) -> None:
        detail = f"It will hold {counted(len(samples), 'photo')}, and any that you add later."
        add = partial(self._workspace.additions.add, paths=[each.path for each in samples])
        ask_text(self._window.window(), "Name the album", detail, "", "Create", add)
