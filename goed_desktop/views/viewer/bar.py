"""The foot of the viewer: what the photo is, and the few buttons for it."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QWidget

from goed_desktop.search.query.query import Answer
from goed_desktop.views.icons import icon
from goed_desktop.views.theme import colours
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row

_ANSWERS = {Answer.YES: ("Yes", "Y"), Answer.NO: ("No", "N"), Answer.UNSURE: ("Not sure", "U")}
_TOOLS = {
    "heart": ("Favourite", "."),
    "info": ("Details", "I"),
    "play": ("Slideshow", "Shift+Space"),
    "expand": ("Full screen", "F11"),
    "more": ("More actions", "Shift+F10"),
    "previous": ("Previous photo", "Left"),
    "next": ("Next photo", "Right"),
}


class Bar(QWidget):
    """Its keys are the viewer's, so they work while it is hidden."""

    def __init__(
        self,
        viewer: QWidget,
        acts: Mapping[str, Callable[[], object]],
        mark: Callable[[Answer, bool], object],
        player: QWidget,
        *others: QWidget,
    ) -> None:
        """`acts` go by their buttons' symbols. `mark` is also told whether to move on."""
        super().__init__(viewer)
        self.name, self.summary = ElidedLabel("heading"), ElidedLabel("hint")
        self.problem, self.position = ElidedLabel(), label(role="hint")
        self.tools, self.answers = {}, {}
        for symbol, (name, keys) in _TOOLS.items():
            self.tools[symbol] = button("", acts[symbol], "quiet", symbol, f"{name} ({keys})")
            QShortcut(QKeySequence(keys), viewer, acts[symbol])
        self.tools["info"].setCheckable(True)
        for answer, (title, keys) in _ANSWERS.items():
            made = button(title, partial(mark, answer, False), name=f"{title} ({keys})")
            made.setIcon(icon(answer.name.lower(), getattr(colours(), answer.name.lower())))
            made.setCheckable(True)
            QShortcut(QKeySequence(keys), viewer, partial(mark, answer, True))
            self.answers[answer] = made
        heading = row(self.name, self.problem, STRETCH, gap=14)
        *tools, back, on = self.tools.values()
        items: tuple[QWidget | QLayout, ...] = (
            column(heading, row(self.summary, STRETCH), gap=0),
            *others,
            *self.answers.values(),
            row(*tools, gap=0),
            row(back, self.position, on, gap=2),
            button("Close", viewer.close, name="Close (Space)"),
        )
        self.setLayout(column(player, row(*items, margins=(16, 6, 16, 6)), gap=0))

    def show_marks(self, given: Answer | None, *, is_favourite: bool, is_sought: bool) -> None:
        """The answers show only while something is being sought."""
        heart = self.tools["heart"]
        heart.setIcon(icon("heart", colours().no, filled=True) if is_favourite else icon("heart"))
        heart.setAccessibleDescription("A favourite" * is_favourite)
        for answer, made in self.answers.items():
            made.setChecked(answer == given)
            made.setVisible(is_sought)
