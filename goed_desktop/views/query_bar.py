"""What the search is after: words, examples, and the method."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QIcon, QKeyEvent, QKeySequence, QPixmap
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from goed_desktop.retrieval.methods import METHODS
from goed_desktop.search.query import Query
from goed_desktop.search.sample import Sample
from goed_desktop.views.commands import Commands
from goed_desktop.views.icons import icon
from goed_desktop.views.widgets import action_button, button, choice, empty, row, select, tooltip

_CHIPS_SHOWN = 3
_CHIP = QSize(40, 30)


class _WordsBox(QLineEdit):
    photo_pasted = Signal()

    def __init__(self, name: str, prompt: str, symbol: str) -> None:
        super().__init__(placeholderText=prompt, maxLength=2000, clearButtonEnabled=True)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.addAction(icon(symbol), QLineEdit.ActionPosition.LeadingPosition)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            held = QGuiApplication.clipboard().mimeData()
            if held and (held.hasImage() or any(url.isLocalFile() for url in held.urls())):
                self.photo_pasted.emit()
                return
        super().keyPressEvent(event)


class QueryBar(QWidget):
    words_typed = Signal()
    words_entered = Signal(str, str)
    method_chosen = Signal(str)
    example_removed = Signal(Sample)
    box_wanted = Signal(Sample)

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.words = _WordsBox(
            "Words to search for", "Describe a photo, or drop one here", "search"
        )
        self.avoid = _WordsBox("Words to avoid", "Without…", "avoid")
        self.avoid.setMaximumWidth(130)
        self.words.setMinimumWidth(180)
        for box in (self.words, self.avoid):
            box.textEdited.connect(self.words_typed)
            box.returnPressed.connect(
                lambda: self.words_entered.emit(self.words.text(), self.avoid.text())
            )
            box.photo_pasted.connect(commands["paste"].trigger)
        titles = {name: method.title for name, method in METHODS.items()}
        self.method = choice("Method", titles, self.method_chosen.emit)
        for index, method in enumerate(METHODS.values()):
            self.method.setItemData(index, tooltip(method.summary), Qt.ItemDataRole.ToolTipRole)
        self._chips, self._shown = row(gap=2), Query()
        self._settings = action_button(commands["method_settings"], "", "quiet", "settings")
        self._save = action_button(commands["save"], "Save", symbol="saved")
        self.setLayout(
            row(
                self.words,
                self.avoid,
                self._chips,
                action_button(commands["example_file"], "", "quiet", "photo"),
                self.method,
                self._settings,
                self._save,
                action_button(commands["close_search"], "", "quiet", "no"),
                gap=5,
            )
        )
        self.setMinimumHeight(_CHIP.height() + 6)

    def show_query(self, query: Query, *, is_another: bool) -> None:
        before, self._shown = self._shown, query
        if is_another or (query.text, query.avoid) != (before.text, before.avoid):
            self.words.setText(query.text)
            self.avoid.setText(query.avoid)
        select(self.method, query.method)
        if query.examples is not before.examples:
            self._show_examples(query.examples)

    def show_method(self, is_shown: bool) -> None:
        for widget in (self.method, self._settings):
            widget.setVisible(is_shown)

    def show_saved(self, is_saved: bool) -> None:
        self._save.setText("Saved" if is_saved else "Save")

    def _show_examples(self, examples: tuple[Sample, ...]) -> None:
        empty(self._chips)
        for example in examples[:_CHIPS_SHOWN]:
            name = f"Example: {example.path.name or 'a pasted or imported photo'}"
            chip = button("", menu := QMenu(), "quiet", name=name)
            menu.setParent(chip, menu.windowFlags())
            self._fill(menu, example)
            chip.setStyleSheet("QPushButton { padding: 1px 19px 1px 1px; }")
            chip.setIcon(_picture(example))
            chip.setIconSize(_CHIP)
            self._chips.addWidget(chip)
        if rest := examples[_CHIPS_SHOWN:]:
            more = button(f"+{len(rest)}", menu := QMenu(), name="More examples")
            menu.setParent(more, menu.windowFlags())
            for number, example in enumerate(rest, _CHIPS_SHOWN + 1):
                self._fill(menu.addMenu(_picture(example), f"Example {number}"), example)
            self._chips.addWidget(more)

    def _fill(self, menu: QMenu, example: Sample) -> None:
        part = menu.addAction("Choose a Part…", partial(self.box_wanted.emit, example))
        part.setEnabled(bool(example.preview))
        menu.addAction("Remove Example", partial(self.example_removed.emit, example))


def _picture(example: Sample) -> QIcon:
    pixmap = QPixmap()
    if not (example.preview and pixmap.loadFromData(example.preview)):
        return icon("photo")
    if example.box:
        sides = pixmap.width(), pixmap.height()
        left, top, right, bottom = (int(a * b) for a, b in zip(example.box, sides * 2, strict=True))
        pixmap = pixmap.copy(QRect(left, top, right - left + 1, bottom - top + 1))
    return QIcon(pixmap)
