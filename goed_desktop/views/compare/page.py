"""The Compare tab. It loads, builds and shows its view in turns, so the window never stalls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSlider, QStackedWidget, QWidget

from goed_desktop.base.progress import Progress
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.views.commands import Commands

if TYPE_CHECKING:
    from goed_desktop.views.compare.view import CompareView


class ComparePage(QStackedWidget):
    """Blank until its `view` is ready."""

    def __init__(self, workspace: Workspace, commands: Commands, tile_width: QSlider) -> None:
        super().__init__()
        self.view: CompareView | None = None
        self._blank, self._loader = QWidget(), Worker(workspace)
        self.addWidget(self._blank)
        self._loader.submit(_load, lambda kind: self._adopt(kind(workspace, commands, tile_width)))

    def take_focus(self) -> None:
        if self.view:
            self.view.take_focus()
        else:
            self._blank.setFocus()

    def _adopt(self, view: CompareView) -> None:
        self.addWidget(view)
        self._loader.submit(lambda _: view, self._reveal)

    def _reveal(self, view: CompareView) -> None:
        self.view, had_focus = view, self._blank.hasFocus()
        self.setCurrentWidget(view)
        if had_focus:
            view.take_focus()


def _load(_: Progress) -> type[CompareView]:
    from goed_desktop.views.compare.view import CompareView

    return CompareView
