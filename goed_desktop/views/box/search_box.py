"""The one box: chips for what is known, then words for the network."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from goed_desktop.models.workspace import Workspace
from goed_desktop.search.box.chips import chips_of
from goed_desktop.search.box.enter import Draft, as_typed
from goed_desktop.search.box.offers import Suggestion
from goed_desktop.search.query.chip import Chip
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.scope import Scope
from goed_desktop.search.session import Need
from goed_desktop.views.box.chip_row import ChipRow
from goed_desktop.views.box.suggestion_list import SuggestionList
from goed_desktop.views.commands import Commands
from goed_desktop.views.icons import icon

_PROMPT = "Search for things, places, dates or people, or drop a photo"
_ICON_WIDTH, _ROOM_TO_TYPE = 30, 96


class SearchBox(QLineEdit):
    """Its chips and text are a draft until Enter. Selecting all selects the chips too."""

    finished = Signal()
    """The user has no more to type. Not after a new chip, to which words are often added."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(placeholderText=_PROMPT, maxLength=2000, clearButtonEnabled=True)
        self.setAccessibleName("Words to search for")
        self.setAcceptDrops(False)
        self.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._paste = commands["paste"]
        self._model, self._search = workspace.box, workspace.search
        self._chips = chips_of(self._search.query.scope)
        self._picked: tuple[Chip, ...] = ()
        self._plain = self._typed_since = ""
        self._had_focus = False
        self._entered, self._words = Draft(""), as_typed(self._search.query)
        self.setText(self._words)
        self._scope, self._is_all_selected = self._search.query.scope, False
        self.chip_row, self.suggestions = ChipRow(self, self._model.is_person), SuggestionList(self)
        self.chip_row.removed.connect(self._remove)
        self.chip_row.turned_to_words.connect(self._turn_to_words)
        self.chip_row.seeded.connect(self._seed)
        self.chip_row.negated.connect(self._negate)
        self.suggestions.picked.connect(self.pick)
        self.textEdited.connect(self._edited)
        self._model.suggested.connect(self.suggestions.offer)
        self._model.understood.connect(self._understood)
        self._model.applied.connect(self._applied)
        self._search.changed.connect(self._query_changed)

    @property
    def scope(self) -> Scope:
        return Draft("", chips=tuple(self._chips)).scope(self._search.query.scope)

    def take_draft(self) -> Draft:
        picked, plain, self._picked, self._plain = self._picked, self._plain, (), ""
        self._entered = Draft(self.text(), tuple(self._chips), picked, plain)
        return self._entered

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, was_selected = event.key(), self._is_all_selected
        erases = key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.suggestions.isVisible():
            self.suggestions.step(1 if key == Qt.Key.Key_Down else -1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.suggestions.current:
            self.pick(self.suggestions.current)
        elif key == Qt.Key.Key_Down:
            self.finished.emit()
        elif event.matches(QKeySequence.StandardKey.Paste) and _clipboard_has_photos():
            self._paste.trigger()
        elif key == Qt.Key.Key_Escape:
            self._give_up()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_everything()
        elif erases and not self.text() and self._chips:
            self._remove(*self._chips[0 if was_selected else -1 :])
        else:
            super().keyPressEvent(event)
            if key in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
                self._show_chips(self._chips)

    def select_everything(self) -> None:
        self.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.selectAll()
        self._show_chips(self._chips, selected=True)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._model.suggest("", self.scope)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._model.stop_suggesting()
        if self._is_all_selected:
            self._show_chips(self._chips)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_chips(self._chips, selected=self._is_all_selected)

    def _give_up(self) -> None:
        """Close the suggestions or, with none, go back to the search that is on show."""
        if not self.suggestions.isVisible():
            self._show(self._search.query)
            self.textEdited.emit(self.text())
        self._model.stop_suggesting()

    def _edited(self, text: str) -> None:
        if self._is_all_selected:
            self._show_chips([])
        self._model.suggest(text, self.scope)

    def pick(self, offer: Suggestion) -> None:
        self._model.stop_suggesting()
        if offer.search is not None:
            self._search.open(offer.search)
            self.setText(as_typed(self._search.query))
            return
        self._picked = (offer.chip,) if offer.chip else ()
        self.setText(offer.rest)
        self.returnPressed.emit()

    def _remove(self, *chips: Chip) -> None:
        self._show_chips([chip for chip in self._chips if chip not in chips])
        self._search.narrow(**vars(self.scope))

    def _negate(self, chip: Chip) -> None:
        self._show_chips([chip.negated if each == chip else each for each in self._chips])
        self._search.narrow(**vars(self.scope))

    def _turn_to_words(self, chip: Chip) -> None:
        self._plain = chip.words
        self._show_chips([each for each in self._chips if each != chip])
        self.setText(f"{self.text()} {self._plain}".strip())
        self.returnPressed.emit()

    def _seed(self, chip: Chip) -> None:
        self._show_chips([])
        self.setText(f"more like my photos tagged {chip.value}")
        self.returnPressed.emit()

    def _query_changed(self, need: Need) -> None:
        before, self._scope = self._scope, self._search.query.scope
        if Need.ANOTHER_SEARCH in need or replace(before, within=self._scope.within) != self._scope:
            self._show_chips(chips_of(self._scope))
        words, self._words = self._words, as_typed(self._search.query)
        if Need.ANOTHER_SEARCH in need or words != self._words:
            self.setText(self._words)

    def _understood(self, query: Query) -> None:
        """Reading takes a moment in a large library, and the user may have typed on."""
        text, entered = self.text(), self._entered.text
        self._typed_since = text.removeprefix(entered) if text.startswith(entered) else ""
        self._had_focus = self.hasFocus()
        self._show(query)

    def _applied(self) -> None:
        since, self._typed_since = self._typed_since, ""
        if since or not set(self._chips) <= set(self._entered.chips):
            self.setText(f"{self.text()} {since.lstrip()}".lstrip())
            if self._had_focus:  # The page takes it whenever another search opens.
                self.setFocus()
        else:
            self.finished.emit()

    def _show(self, query: Query) -> None:
        self.setText(as_typed(query))
        self._show_chips(chips_of(query.scope))

    def _show_chips(self, chips: list[Chip], *, selected: bool = False) -> None:
        self._chips, self._is_all_selected = chips, selected
        row, room = self.chip_row, self.width() - _ICON_WIDTH - _ROOM_TO_TYPE
        row.show_chips(chips, room, selected=selected)
        row.move(_ICON_WIDTH, (self.height() - row.height()) // 2)
        self.setTextMargins(row.width() if chips else 0, 0, 0, 0)
        self.setPlaceholderText("Add words…" if chips else _PROMPT)


def _clipboard_has_photos() -> bool:
    held = QGuiApplication.clipboard().mimeData()
    return bool(held and (held.hasImage() or any(url.isLocalFile() for url in held.urls())))
