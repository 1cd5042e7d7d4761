"""The tile's menu, for the photo in the viewer."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu

from goed_desktop.base.errors import UserError
from goed_desktop.views.commands import Commands
from goed_desktop.views.grid.photo_grid import PhotoGrid

_STAYING = ("open", "reveal", "copy")
_SEARCHES = ("similar", "add_example", "around", "near")
_ON_FILES = ("copy", "copy_to", "move_to", "set_date", "trash")


class ViewerMenu(QMenu):
    """It selects the photo's tile and runs the window's command, so each behaves as it does there.

    A command that asks something, or shows other photos, closes the viewer first.
    """

    def __init__(
        self, viewer: QDialog, grid: PhotoGrid, commands: Commands, file: Callable[[], int]
    ) -> None:
        super().__init__(viewer)
        self._viewer, self._grid, self._commands, self._file = viewer, grid, commands, file
        # A question cannot be selected, so an action on files would be for other photos.
        for names in (_STAYING[:2], _SEARCHES, () if grid.asks else _ON_FILES):
            self.addSeparator()
            for name in names:
                item = self.addAction(commands[name].text(), partial(self._run, name))
                item.setAutoRepeat(False)
                item.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
                if name != "copy":  # In the viewer, its key copies text.
                    item.setShortcuts(commands[name].shortcuts())
                viewer.addAction(item)

    def _run(self, name: str) -> None:
        grid = self._grid
        tiles = np.flatnonzero(grid.tiles.photos.file[grid.tiles.rows] == self._file())
        if not len(tiles):
            raise UserError("This photo is no longer among those shown")
        here = grid.selection.current
        grid.go_to(here if here in tiles else int(tiles[0]))
        grid.show_keyboard()
        if name not in _STAYING:
            self._viewer.accept()
        self._commands[name].trigger()
