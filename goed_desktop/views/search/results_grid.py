"""The Search tab's grid: it follows the results, and takes marks and the line to the search."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.results import Show
from goed_desktop.search.display.tiles import Sort
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Sample
from goed_desktop.views.commands import Commands
from goed_desktop.views.grid.bookmark import Bookmark
from goed_desktop.views.grid.geometry import GAP
from goed_desktop.views.grid.painting import ANSWERS, HEART, SIMILAR
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.search.captions import still_hidden


class ResultsGrid(PhotoGrid):
    """A ranking, an album or the folder's photos. Its panel says when to show them."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(workspace.thumbnails, "Results", workspace.search.answer_to)
        self._search, self._model, self._commands = workspace.search, workspace.results, commands
        self.label_of, self.highlight_of = self._label_of, workspace.text.highlight
        self._sought: Path | None = None
        self._bookmark = Bookmark(self)
        self.skips_yeses = False
        """While the user is answering questions, their own ticks are no news."""
        self.marked.connect(self._mark)
        self.stack_toggled.connect(lambda tile: self._model.toggle_stack(self.tiles, tile))
        self.line_moved.connect(self._move_line)
        workspace.text.highlighted.connect(self.redraw)
        commands.handle(
            {
                "select_matches": self._select_matches,
                "end_here": lambda: (
                    self._move_line(self.selection.current + 1) if self.hasFocus() else None
                ),
                "reset_line": lambda: self._search.set_cut(None),
                "go_to_line": self._go_to_line,
            }
        )

    def show_results(self, from_top: bool) -> None:
        how, self.is_gallery = self._model.arrangement, self._model.is_gallery
        self._bookmark.note()
        self.show_tiles(self._model.results.tiles, from_top=from_top)
        if from_top and self.skips_yeses and (how.show, how.sort) == (Show.ALL, Sort.USUAL):
            self._skip_yeses()

    def find_place(self) -> None:
        """Go back to where the user was browsing, or to the photo that they asked to see."""
        self._bookmark.arrive(self._search.query.scope if self.is_browsing else None)
        sought, self._sought = self._sought, None
        if sought and (row := self.tiles.photos.row_of(sought)) is not None:
            for tile in np.flatnonzero(self.tiles.rows == row).tolist():
                if (panel := self.parentWidget()) and (layout := panel.layout()):
                    layout.activate()  # The grid has grown, now that no questions are asked.
                middle = self.page.rect(tile).center().y() - self.viewport().height() // 2
                self.verticalScrollBar().setValue(middle)
                self.setFocus()
                self.go_to(tile)

    def show_state(self) -> None:
        model, enable = self._model, self._commands.enable
        how, is_ranked = model.arrangement, bool(model.results.outcome)
        self.buttons = tuple(ANSWERS) if is_ranked else (HEART, SIMILAR)
        if model.is_gallery:
            self.buttons = ("no", HEART, SIMILAR)
        self.hints["no"] = "Remove from the album" if model.is_gallery else "No (N)"
        self.shows_yeses = not model.is_gallery
        self.line_is_movable = is_ranked and how.show.has_line and how.sort is Sort.USUAL
        hidden = still_hidden(model.results.outcome)
        self.line_title = hidden and f"  ·  {hidden}"
        enable(is_ranked, "select_matches", "go_to_line")
        enable(self.line_is_movable, "end_here")
        enable(self._search.query.cut, "reset_line")
        if not model.session.asking:  # Or it would paint a list that is about to be replaced.
            self.redraw()

    def show_around(self, path: Path) -> None:
        """Leave any search and filters, and go to this photo's place in time."""
        self._sought = path
        self._search.clear()
        self._model.arrange(sort=Sort.USUAL)

    @property
    def is_browsing(self) -> bool:
        return self._search.query.is_empty and not self._model.is_gallery

    def _mark(self, samples: list[Sample], answer: Answer | None) -> None:
        """While nothing is being sought there is no question, so a yes only selects."""
        if not self.is_browsing:
            self._search.mark(samples, answer, rerank=False)
            return
        tiles, chosen = self.tiles, self.selection.mask.copy()
        rows, _ = tiles.photos.by_hash.find([each.hash for each in samples])
        chosen[np.isin(tiles.rows, rows)] = answer is Answer.YES
        self.select(chosen)

    def _label_of(self, tile: int) -> str:
        results, row = self._model.results, int(self.tiles.rows[tile])
        outcome = results.outcome if results.tiles is self.tiles else None
        if outcome and outcome.described is not None and outcome.described[row]:
            field = outcome.corpus.photos.finder.field_holding(outcome.basis.text, row)
            return field.name.capitalize() if field is not None else ""
        if outcome and outcome.evidence.written is not None and outcome.evidence.written[row]:
            return "Text"
        hash = self.tiles.hash(tile)
        return "Suggested" if hash in results.new else "New" * (hash in results.joined)

    def _move_line(self, tiles_above: int) -> None:
        if self.line_is_movable:
            self._search.set_cut(self._model.results.cut_after(tiles_above, self._search.query))

    def _go_to_line(self) -> None:
        if (line := self.tiles.line) is not None and len(self.tiles):
            self.setFocus(Qt.FocusReason.ShortcutFocusReason)
            self.reveal(self.page.line_rect().adjusted(0, -self.page.pitch, 0, self.page.pitch))
            self.go_to(max(0, line - 1), keep=True)

    def _select_matches(self) -> None:
        self.setFocus()
        self.select(np.isin(self.tiles.rows, self._model.matches, kind="table"))

    def _skip_yeses(self) -> None:
        """Start at the first match that the user has not marked, if there is one."""
        tiles = self.tiles
        first = next((t for t in range(len(tiles)) if not self.answer_of(tiles.hash(t))), 0)
        if self.page.columns <= first < (tiles.line or 0):
            self.selection.current = first
            self.verticalScrollBar().setValue(self.page.rect(first).top() - GAP)
