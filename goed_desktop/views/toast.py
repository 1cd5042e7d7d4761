"""A notice that floats over the page, so that nothing moves to make room for it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from goed_desktop.base.text import printable
from goed_desktop.views.widgets import announce, button, label, row

_WIDEST = 560


class Toast(QFrame):
    """The latest notice, with an optional button."""

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.setObjectName("toast")
        self._page = page
        self._act: Callable[[], object] = self.hide
        self.text, self.action = label(wrap=True), button("", self._acted, "primary")
        close = button("", self.hide, "quiet", "no", "Dismiss")
        self.setLayout(row(self.text, self.action, close, margins=(16, 9, 8, 9)))
        self._timer = QTimer(self, singleShot=True, interval=8000)
        self._timer.timeout.connect(self.hide)
        page.installEventFilter(self)
        self.hide()

    def say(
        self,
        text: str,
        verb: str = "",
        act: Callable[[], object] | None = None,
        *,
        brief: bool = False,
    ) -> None:
        """It stays until dismissed unless it is `brief`."""
        if not text:
            return
        text = printable(text[:1].upper() + text[1:600])
        self.text.setText(text)
        self.text.setFixedWidth(min(_WIDEST, self.text.fontMetrics().horizontalAdvance(text) + 8))
        self.setAccessibleName(text)
        self.action.setText(verb)
        self.action.setVisible(bool(act))
        self._act = act or self.hide
        self._timer.stop()
        if brief:
            self._timer.start()
        self.show()
        announce(self, text)
        self.raise_()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _acted(self) -> None:
        self.hide()
        self._act()

    def _place(self) -> None:
        self.adjustSize()
        self.move(
            (self._page.width() - self.width()) // 2, self._page.height() - self.height() - 46
        )
