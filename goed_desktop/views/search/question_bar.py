"""One line that says what to do next, and the round's questions that fold away under it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy

from goed_desktop.base.text import counted
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.query.query import Answer
from goed_desktop.search.session import Need
from goed_desktop.views.commands import Commands
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.search.captions import round_titles
from goed_desktop.views.widgets import STRETCH, ElidedLabel, action_button, button, label, row

_MAIN_WIDTH = 190
"""Enough for its usual titles, so that the buttons beside it stay where they are."""


class _Step(NamedTuple):
    heading: str
    hint: str
    title: str
    action: QAction


class QuestionBar(QFrame):
    """Its main button opens the questions, ends a round, or keeps or exports what was found."""

    folded = Signal()
    """The questions have been folded or unfolded. The page places `grid`, and shows it."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("questions")
        self._search, self._results, self._commands = workspace.search, workspace.results, commands
        self._store, self._has_ended_round = workspace.store, False
        self.is_open: bool = self._store.preference("questions", False)
        self.grid = PhotoGrid(workspace.thumbnails, "Questions", self._search.answer_to, asks=True)
        self.grid.label_of = lambda tile: str((tile + 1) % 10) if tile < 10 else ""
        self.grid.marked.connect(partial(self._search.mark, rerank=True))
        self.heading, self.hint = label(role="heading"), ElidedLabel("hint")
        self.main = button("", lambda: self._step().action.trigger(), "primary")
        self.main.setMinimumWidth(_MAIN_WIDTH)
        self.main.installEventFilter(self)
        self.all = action_button(commands["rest_are_yes"], "")
        self.fold = action_button(commands["questions"], "", "quiet")
        self.back = action_button(commands["gallery"], "Back to the album", "quiet")
        tools = self.back, self.fold, self.all, self.main
        self.setLayout(row(self.heading, self.hint, STRETCH, *tools, margins=(14, 6, 14, 6)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        handlers: dict[str, Callable[[], object]] = {
            "rest_are_no": partial(self._end_round, Answer.NO),
            "rest_are_yes": partial(self._end_round, Answer.YES),
            "next_round": partial(self._end_round, None),
            "questions": lambda: self.set_open(self.is_open ^ self.isVisible()),
            "improve": partial(self.set_open, True),
            "gallery": self._results.show_gallery,
        }
        commands.handle(handlers)
        workspace.saved.changed.connect(self._show_state)
        self._search.changed.connect(self._query_changed)
        self._results.changed.connect(self._show_results)
        self._results.state_changed.connect(self._show_state)

    def set_open(self, is_open: bool) -> None:
        self._has_ended_round = False
        if is_open != self.is_open:
            self.is_open = is_open
            self._store.prefer("questions", is_open)
            self._show_state()
            self.folded.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The second half of a double click would take a step that the user has not read."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    @property
    def _is_done(self) -> bool:
        outcome = None if self._results.session.asking else self._results.results.outcome
        return bool(outcome and outcome.matches and (outcome.settled or not len(self.grid.tiles)))

    def _end_round(self, rest: Answer | None) -> None:
        """Never for questions that the user has not seen: folded ones, or on a second press."""
        is_due = self._results.session.asking or (self._results.busy and not len(self.grid.tiles))
        if self.grid.isVisible() and not is_due:
            self._has_ended_round = True
            unanswered = self.grid.tiles.unanswered(self._search.query)
            self._search.next_round(unanswered if rest else (), rest or Answer.NO)

    def _query_changed(self, need: Need) -> None:
        self._has_ended_round &= Need.QUESTIONS in need and Need.ANOTHER_SEARCH not in need

    def _show_results(self) -> None:
        old, new = self.grid.tiles, self._results.results.questions
        self.grid.show_tiles(
            new,
            from_top=len(old) != len(new) or (len(new) > 0 and old.hash(0) != new.hash(0)),
        )
        if self._has_ended_round and self._is_done:  # What was found gets the room.
            self.set_open(False)
        self._show_state()

    def _answers(self) -> list[Answer | None]:
        return [self.grid.answer_at(tile) for tile in range(len(self.grid.tiles))]

    def _step(self) -> _Step:
        query, outcome, commands = self._search.query, self._results.results.outcome, self._commands
        if self._is_done and not (self.is_open and len(self.grid.tiles)):
            some_hide = outcome and round(outcome.hidden or 0)
            verdict = (
                "You have found nearly all" if some_hide else "You have probably found them all"
            )
            photos = counted(len(self._results.matches), "photo")
            if self._search.name:
                return _Step(
                    verdict, "The album is saved.", "Copy to a folder…", commands["copy_to"]
                )
            return _Step(verdict, "", f"Save {photos} as an album…", commands["save"])
        if not self.is_open:
            hint = "Say yes or no to a few photos, and the search learns what you mean."
            return _Step("Not quite right?", hint, "Improve the results", commands["questions"])
        hint = "Click each one that is."
        if self._is_done:
            hint = "Probably done. These only check."
        elif 1 < len(query.rounds) <= 3 and not self._search.name:  # An album's bar has no room.
            hint += " To point at a part, Shift-click it."
        title = round_titles(self._answers())[0]
        return _Step("Are these what you want?", hint, title, commands["rest_are_no"])

    def _show_state(self) -> None:
        query, results, commands = self._search.query, self._results.results, self._commands
        step, answers = self._step(), self._answers()
        commands.enable(not query.is_empty, "rest_are_no", "rest_are_yes", "next_round")
        commands.enable(not query.is_empty, "update", "questions")
        commands.enable(self._search.name and not self._results.is_gallery, "gallery")
        is_asking = step.action is commands["rest_are_no"]
        self.heading.setText(step.heading)
        self.hint.setText(step.hint if answers or not is_asking else "")
        self.main.setText(step.title)
        self.main.setToolTip(step.action.shortcut().toString())
        self.main.setEnabled(bool(answers) or not is_asking)
        self.all.setText(round_titles(answers)[1])
        self.all.setVisible(is_asking and None in answers)
        self.fold.setText("Hide questions" if self.is_open else "Check a few more")
        self.fold.setVisible(self.is_open or (self._is_done and bool(answers)))
        self.back.setVisible(bool(self._search.name))
        if not results.outcome or self._results.session.asking:
            self.grid.message = "" if self._results.busy else "Questions will appear here"
        elif results.outcome.allowed.any():
            self.grid.message = "No questions left\nYou have been asked about every photo here."
        else:
            self.grid.message = "Nothing to ask about"
        self.grid.redraw()
