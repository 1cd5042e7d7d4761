"""The round's questions. Its hints teach the loop where it happens."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QWidget

from goed_desktop.models.workspace import Workspace
from goed_desktop.search.query.query import Query
from goed_desktop.views.commands import Commands
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    action_button,
    column,
    label,
    row,
    set_role,
)


class QuestionsPanel(QWidget):
    """The grid of questions, under the buttons that end a round."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._search, self._results, self._commands = workspace.search, workspace.results, commands
        self.grid = PhotoGrid(workspace.thumbnails, "Questions", self._search.answer_to, asks=True)
        self.grid.label_of = lambda tile: str((tile + 1) % 10) if tile < 10 else ""
        self.grid.marked.connect(partial(self._search.mark, rerank=True))
        self.heading, self.hint = label(role="heading"), ElidedLabel("hint")
        self.rest = action_button(commands["rest_are_no"], "Rest are no", "primary")
        self.next = action_button(commands["next_round"], "Next ⏎")
        self.done = action_button(commands["gallery"], "Done")
        header = row(
            self.heading,
            self.hint,
            STRETCH,
            self.rest,
            self.next,
            self.done,
            margins=(14, 8, 14, 0),
            gap=10,
        )
        self.setLayout(column(header, self.grid, gap=0))
        commands.handle({"rest_are_no": self._rest_are_no, "next_round": self._next_round})
        commands.handle({"gallery": self._results.show_gallery})
        workspace.saved.changed.connect(self._show_state)
        self._results.changed.connect(self._show_results)
        self._results.state_changed.connect(self._show_state)

    def _rest_are_no(self) -> None:
        if self._may_go_on():
            self._search.next_round(self.grid.tiles.unanswered(self._search.query))

    def _next_round(self) -> None:
        if self._may_go_on():
            self._search.next_round()

    def _may_go_on(self) -> bool:
        """A second press must not answer questions that the user has not seen."""
        return (
            self.isVisible()
            and bool(len(self.grid.tiles) or not self._results.busy)
            and not self._results.session.asking
        )

    def _show_results(self) -> None:
        old, new = self.grid.tiles, self._results.results.questions
        self.grid.show_tiles(
            new,
            from_top=len(old) != len(new) or (len(new) > 0 and old.hash(0) != new.hash(0)),
        )
        self._show_state()

    def _show_state(self) -> None:
        query, results = self._search.query, self._results.results
        answered = any(hash in query.marks for hash in query.questions)
        is_done = bool(results.outcome and results.outcome.settled and results.outcome.matches)
        if not query.marks:
            advice = "Click each one that is, then press Rest are no."
        elif len(query.rounds) == 1 and answered:
            advice = "When you have clicked them all, press Rest are no."
        elif is_done:
            advice = "You can stop here. Another round would only check."
        else:
            advice = "To point at a part, Shift-click it." if len(query.rounds) <= 3 else ""
        some_hide = results.outcome and round(results.outcome.hidden or 0)
        verdict = "You have found nearly all" if some_hide else "You have probably found them all"
        self.heading.setText(verdict if is_done else "Are these what you want?")
        asked = bool(len(self.grid.tiles))
        self.hint.setText(
            "  ·  ".join(filter(None, [f"Round {len(query.rounds)}", advice])) if asked else ""
        )
        waiting = "" if self._results.busy else "Questions will appear here"
        if not results.outcome or self._results.session.asking:
            self.grid.message = waiting
        elif results.outcome.allowed.any():
            self.grid.message = (
                "No questions left\nEvery photo that passes the filters has been asked about."
            )
        else:
            self.grid.message = "Nothing to ask about"
        self._commands.enable(not query.is_empty, "rest_are_no", "next_round", "update")
        self._commands.enable(self._search.name and not self._results.is_gallery, "gallery")
        self.done.setVisible(bool(self._search.name))
        show_round_buttons(self.rest, self.next, [self.grid], query)
        self.grid.redraw()


def show_round_buttons(
    rest: QWidget, go_on: QWidget, grids: Iterable[PhotoGrid], query: Query
) -> None:
    """The main button is the one that has something left to do."""
    asked = [grid.tiles for grid in grids if len(grid.tiles)]
    is_open = any(tiles.unanswered(query) for tiles in asked)
    for each, is_main in ((rest, is_open), (go_on, not is_open)):
        each.setEnabled(bool(asked))
        set_role(each, "primary" if is_main else "")
