"""Small builders. Whatever users wrote or named goes through these, and so stays plain text."""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QCursor,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QGridLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QTabBar,
    QToolTip,
    QWidget,
)

from goed_desktop.base.text import printable
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.views.icons import icon

STRETCH = None


class ElidedLabel(QLabel):
    """One line that gives way, instead of widening the window. Its tooltip has the rest."""

    def __init__(
        self, role: str = "", mode: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self._mode = mode

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), self._elided())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and not self.toolTip():
            whole = "" if self._elided() == self.text() else tooltip(self.text())
            QToolTip.showText(QCursor.pos(), whole, self)
            return True
        return super().event(event)

    def _elided(self) -> str:
        return self.fontMetrics().elidedText(self.text(), self._mode, self.width() + 1)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def button(
    text: str,
    clicked: Callable[[], object] | QMenu,
    role: str = "",
    symbol: str = "",
    name: str = "",
) -> QPushButton:
    """`name` is for tooltips and screen readers, where the text does not say enough."""
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the photos.
    if symbol:
        made.setIcon(icon(symbol))
    if name:
        made.setAccessibleName(name)
        made.setToolTip(tooltip(name))
    if isinstance(clicked, QMenu):
        made.setMenu(clicked)
        made.setProperty("menu", True)
    else:
        made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction, text: str, role: str = "", symbol: str = "") -> QPushButton:
    """A button for a command: enabled with it, and naming its shortcut."""
    title = action.text().replace("&", "").rstrip("…")
    made = button(text, action.trigger, role, symbol, title)
    if keys := action.shortcut().toString(action.shortcut().SequenceFormat.NativeText):
        made.setToolTip(tooltip(f"{title} ({keys})"))
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def choice(
    name: str,
    options: Mapping[Any, str],
    chosen: Callable[[Any], object] | None = None,
    tips: Iterable[str] = (),
) -> QComboBox:
    """A drop-down that reports only what the user picks; `select` sets it quietly."""
    made = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setMaxVisibleItems(20)
    for value, title in options.items():
        made.addItem(title, value)
    for index, tip in enumerate(tips):
        made.setItemData(index, tooltip(tip), Qt.ItemDataRole.ToolTipRole)
    if chosen:
        made.activated.connect(lambda index: chosen(made.itemData(index)))
    return made


def method_choice(name: str, chosen: Callable[[str], object]) -> QComboBox:
    titles = {each.name: each.title for each in METHODS.values()}
    return choice(name, titles, chosen, (each.summary for each in METHODS.values()))


def select(box: QComboBox, value: object) -> None:
    box.setCurrentIndex([box.itemData(index) for index in range(box.count())].index(value))


def tab_bar(name: str, *titles: str) -> QTabBar:
    made = QTabBar(expanding=False, usesScrollButtons=False)
    made.setAccessibleName(name)
    for title in titles:
        made.addTab(title)
    return made


def popup(parent: QWidget, point: QPoint, *groups: Mapping[str, Callable[[], object]]) -> None:
    """Show a context menu, with a separator between the groups."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for group in groups:
        menu.addSeparator()  # Qt drops the first.
        for title, act in group.items():
            menu.addAction(title, act)
    menu.popup(point)


def form(*lines: tuple[str, QWidget | QLayout]) -> QGridLayout:
    """Captions beside fields. Qt's own form sets a caption too high beside a padded field."""
    grid = QGridLayout()
    grid.setColumnStretch(1, 1)
    grid.setHorizontalSpacing(12)
    for number, (caption, field) in enumerate(lines):
        grid.addWidget(label(caption), number, 0)
        grid.addLayout(row(field), number, 1)
    return grid


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def tooltip(text: str) -> str:
    lines = "<br>".join(html.escape(printable(line)) for line in text.split("\n"))
    return f"<p style='white-space:pre'>{lines}</p>"


def literal(text: str) -> str:
    """For buttons and menus, where an ampersand would become a shortcut."""
    return printable(text).replace("&", "&&")


def _box(
    direction: QBoxLayout.Direction,
    *items: QWidget | QLayout | None,
    margins: tuple[int, ...] = (),
    gap: int = 8,
    grow: QWidget | None = None,
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*(margins or (0, 0, 0, 0)))
    layout.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, stretch=int(item is grow))
    return layout


row = partial(_box, QBoxLayout.Direction.LeftToRight)
column = partial(_box, QBoxLayout.Direction.TopToBottom)
