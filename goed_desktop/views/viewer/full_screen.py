"""The viewer with nothing but the photo, and the slideshow that runs in it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractScrollArea, QBoxLayout, QWidget

from goed_desktop.models.viewer.player_model import PlayerModel

SLIDE_MILLISECONDS = 4000
_AWAKE_MILLISECONDS = 2500


class FullScreen(QObject):
    """The controls then float over the photo, for a moment after the pointer has moved."""

    changed = Signal(bool)

    def __init__(self, canvas: QAbstractScrollArea, controls: QWidget, home: QBoxLayout) -> None:
        """`home` is the layout that holds the controls in a window."""
        super().__init__(canvas)
        self._canvas, self._controls, self._home = canvas, controls, home
        self.is_on = False
        self._rest = QTimer(self, singleShot=True, interval=_AWAKE_MILLISECONDS)
        self._rest.timeout.connect(self._hide)
        controls.setAutoFillBackground(True)
        canvas.viewport().installEventFilter(self)

    def switch(self, is_on: bool) -> None:
        if is_on == self.is_on:
            return
        self.is_on, window = is_on, self._canvas.window()
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)
        if is_on:
            self._home.removeWidget(self._controls)
        else:
            self._home.addWidget(self._controls)
        self._show(not is_on)
        self.changed.emit(is_on)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self.is_on:
            self._show(True)
            self._rest.start()
        return False

    def _hide(self) -> None:
        if self.is_on and not self._controls.underMouse():
            self._show(False)

    def _show(self, is_shown: bool) -> None:
        if self.is_on:
            whole, height = self._controls.window().rect(), self._controls.sizeHint().height()
            self._controls.setGeometry(0, whole.height() - height, whole.width(), height)
            self._controls.raise_()
        self._controls.setVisible(is_shown)
        shape = Qt.CursorShape
        self._canvas.viewport().setCursor(shape.OpenHandCursor if is_shown else shape.BlankCursor)


class Slideshow(QObject):
    """Each photo gets its time once it is on show, and each video plays to its end."""

    changed = Signal(bool)

    def __init__(self, advance: Callable[[], bool], player: PlayerModel, parent: QObject) -> None:
        """`advance` shows the next one, and tells whether there was one."""
        super().__init__(parent)
        self._advance, self._player, self.is_on = advance, player, False
        self.timer = QTimer(self, singleShot=True, interval=SLIDE_MILLISECONDS)
        self.timer.timeout.connect(self._move_on)

    def switch(self, is_on: bool) -> None:
        self.is_on = is_on
        self.note_shown()
        self.changed.emit(is_on)

    def note_shown(self) -> None:
        self.timer.stop()
        if self.is_on:
            self.timer.start()

    def _move_on(self) -> None:
        if self._player.is_playing:
            self.timer.start()
        elif not self._advance():
            self.switch(False)
