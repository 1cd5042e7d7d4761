"""Typed words start a new search. This offers the two other things that they might mean."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from goed_desktop.base.text import counted, megabytes, shortened
from goed_desktop.library.features import FEATURES
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.box.parser import Parsed
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.scope import Scope, Within
from goed_desktop.search.session import Need
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.simple import confirm
from goed_desktop.views.search.query_bar import QueryBar
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import STRETCH, ElidedLabel, action_button, literal, row


class _Earlier(NamedTuple):
    """The search that was open when the user typed."""

    id: int
    query: Query
    matches: Within


class RefineBar(QWidget):
    """One line under the search box, about the search that the words would replace."""

    def __init__(
        self, workspace: Workspace, commands: Commands, bar: QueryBar, toast: Toast
    ) -> None:
        super().__init__()
        self._workspace, self._search, self._commands = workspace, workspace.search, commands
        self._bar, self._toast, self._hint = bar, toast, ElidedLabel("hint")
        self._earlier: _Earlier | None = None
        self._within = action_button(commands["within"], "", "chip")
        self._reword = action_button(commands["reword"], "", "chip")
        self.setLayout(row(self._hint, self._within, self._reword, STRETCH, margins=(6, 4, 0, 0)))
        commands.handle(
            {
                "within": partial(self._with_words, self._search_within),
                "reword": partial(self._with_words, self._change_words),
            }
        )
        bar.words_typed.connect(self._typed)
        bar.words_entered.connect(lambda: self._with_words(self._start))
        self._search.changed.connect(self._query_changed)
        self._offer(None)

    def _typed(self) -> None:
        is_new = self._bar.words.text().strip() not in ("", self._search.query.text)
        self._offer(self._open_search() if is_new else None)

    def _start(self, text: str, avoid: str, scope: Scope) -> None:
        earlier = self._open_search()
        self._search.search_for(text, avoid, scope=scope)
        now = self._search.query
        is_new = earlier and self._search.id != earlier.id and (now.text or now.examples)
        self._offer(earlier if is_new else None, entered=True)

    def _search_within(self, text: str, avoid: str, scope: Scope) -> None:
        if self._earlier:
            self._search.search_for(text, avoid, self._earlier.matches, scope)

    def _change_words(self, text: str, avoid: str, scope: Scope) -> None:
        if earlier := self._earlier:
            if text.strip() != earlier.query.text:  # The new search has emptied that box.
                avoid = avoid or earlier.query.avoid
            self._search.reword(earlier.id, earlier.query, text, avoid, scope)

    def _open_search(self) -> _Earlier | None:
        search, results = self._search, self._workspace.results
        if search.id is None:
            return None
        hashes = results.results.tiles.photos.hash[results.matches]
        return _Earlier(search.id, search.query, Within(search.title, tuple(hashes.tolist())))

    def _offer(self, earlier: _Earlier | None, *, entered: bool = False) -> None:
        self._earlier = earlier
        matches = len(earlier.matches.hashes) if earlier else 0
        self._commands.enable(matches, "within")
        self._commands.enable(earlier, "reword")
        if earlier:
            title, marks = shortened(earlier.matches.title, 24), len(earlier.query.marks)
            self._hint.setText(
                "This is a new search. Or:" if entered else "Enter starts a new search. Or:"
            )
            among = counted(matches, "match", "matches")
            self._within.setText(literal(f"Search within the {among} of “{title}”"))
            self._within.setVisible(matches > 0)
            keeping = f", keeping its {counted(marks, 'mark')}" if marks else ""
            self._reword.setText(literal(f"Use these words for “{title}”{keeping}"))
        self.setVisible(bool(earlier))

    def _query_changed(self, need: Need) -> None:
        if need & (Need.ANOTHER_SEARCH | Need.QUESTIONS):  # Not at a mark: the photos would move.
            self._offer(None)

    def _with_words(self, then: Callable[[str, str, Scope], None]) -> None:
        self._bar.words.read(partial(self._with_model, then))

    def _with_model(
        self, then: Callable[[str, str, Scope], None], typed: Parsed, scope: Scope
    ) -> None:
        if typed.seeds:
            self._search.search_from(typed.seeds, scope)
            return
        library, words = self._workspace.library, FEATURES["words"]
        text, avoid = typed.words, self._bar.avoid.text()
        is_needed = Query(text=text, avoid=avoid).has_words and not library.has_words

        def go_on() -> None:
            self._toast.hide()
            if is_needed:
                library.use_words(True)
            then(text, avoid, scope)

        if is_needed and not words.is_ready():
            detail = (
                f"Searching by words needs a model of {megabytes(words.download_bytes)}, fetched "
                "once from huggingface.co. Your photos and words never leave this computer."
            )
            confirm(self, "Download the model for words?", detail, "Download", go_on)
        else:
            go_on()
