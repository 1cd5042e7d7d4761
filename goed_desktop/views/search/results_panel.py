"""The ranking, or the folder's photos while there is no search."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListView, QMenu, QWidget

from goed_desktop.arrays import Ints
from goed_desktop.base.text import counted, shortened
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.box.chips import chips_of
from goed_desktop.search.display.results import Show
from goed_desktop.search.display.tiles import Sort
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.query.scope import Scope
from goed_desktop.views.albums.gallery import AlbumHeading, ReviewStrip
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.filters import DISTANCES
from goed_desktop.views.grid.bookmark import Bookmark
from goed_desktop.views.grid.geometry import GAP
from goed_desktop.views.grid.painting import ANSWERS, HEART, SIMILAR
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.grid.scrubber import Scrubber
from goed_desktop.views.search.captions import heading_and_hint, still_hidden, why_empty
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    action_button,
    button,
    choice,
    column,
    empty,
    label,
    row,
    select,
)

_EXPORTS = (
    "copy_to",
    "link_to",
    "copy",
    "-",
    "export_csv",
    "export_list",
    "keyword",
    "-",
    "select_matches",
    "move_to",
    "trash",
)


class ResultsPanel(QWidget):
    """The grid of results, under its count, filters and tools."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._library, self._search = workspace.library, workspace.search
        self._workspace, self._model, self._commands = workspace, workspace.results, commands
        self.grid = grid = PhotoGrid(workspace.thumbnails, "Results", self._search.answer_to)
        grid.label_of, self.scrubber = self._label_of, Scrubber(grid)
        self._text, grid.highlight_of = workspace.text, workspace.text.highlight
        self._sought: Path | None = None
        self._bookmark = Bookmark(grid)
        self.skips_yeses = False
        """While the user is answering questions, their own ticks are no news."""
        self.heading, self.hint = label(role="heading"), ElidedLabel("hint")
        self._scope, self._chips = Scope(), row(gap=6)
        self._update = action_button(commands["update"], "Update results", "chip", "refresh")
        self.view = choice(
            "Show",
            {s: s.value for s in Show if s not in (Show.LONE, Show.ALBUM)},
            lambda show: self._model.arrange(show=show),
        )
        self.sort = choice(
            "Sort", {s: s.value for s in Sort}, lambda sort: self._model.arrange(sort=sort)
        )
        self._similar = action_button(commands["similar"], "Find more like this", "primary")
        self.export = button("Export", commands.fill(QMenu(self), *_EXPORTS))
        filters = action_button(commands["filter"], "", "quiet", "filter")
        self.album, self.review = AlbumHeading(workspace), ReviewStrip(workspace)
        self._improve = action_button(commands["improve"], "Improve", "primary")
        name = "Show the matches that the last round added"
        self._joined = button("", partial(self._model.arrange, show=Show.NEW), "chip", name=name)
        tools = (
            self._joined,
            self._update,
            self._similar,
            filters,
            self.view,
            self.sort,
            self.export,
            self._improve,
        )
        header = row(
            self.album, self.heading, self.hint, STRETCH, *tools, margins=(14, 8, 14, 2), gap=6
        )
        self.hint.setIndent(4)
        chips = row(self._chips, STRETCH, margins=(14, 0, 14, 0))
        self.setLayout(column(header, chips, self.review, row(grid, self.scrubber, gap=0), gap=0))
        grid.marked.connect(self._mark)
        grid.stack_toggled.connect(lambda tile: self._model.toggle_stack(grid.tiles, tile))
        grid.line_moved.connect(self._move_line)
        grid.selection_changed.connect(self._show_selection)
        commands.handle(
            {
                "update": self._model.update,
                "improve": self._model.improve,
                "select_matches": self._select_matches,
                "end_here": lambda: (
                    self._move_line(grid.selection.current + 1) if grid.hasFocus() else None
                ),
                "reset_line": lambda: self._search.set_cut(None),
                "go_to_line": self._go_to_line,
            }
        )
        self._model.changed.connect(self._show_results)
        self._model.state_changed.connect(self._show_state)
        self._library.status_changed.connect(self._show_words)
        self._text.status_changed.connect(self._show_words)
        self._text.highlighted.connect(grid.redraw)

    @property
    def matches(self) -> Ints:
        return self._model.matches

    def unselected_target(self) -> Ints:
        """The rows that an action is for while nothing is selected: only ever ones on show."""
        show, tiles = self._model.arrangement.show, self.grid.tiles
        if self._is_exact_list and show is not Show.ALBUM:
            return tiles.rows
        if show in (Show.ALL, Show.ALBUM):
            return self.matches
        shown = tiles.rows_in(np.arange(len(tiles)))
        return self.matches[np.isin(self.matches, shown, kind="table")] if show.has_line else shown

    def show_around(self, path: Path) -> None:
        """Leave any search and filters, and go to this photo's place in time."""
        self._sought = path
        self._search.clear()
        self._model.arrange(sort=Sort.USUAL)

    @property
    def _is_exact_list(self) -> bool:
        return self._search.query.is_empty and bool(chips_of(self._search.query.scope))

    @property
    def _is_browsing(self) -> bool:
        return self._search.query.is_empty and not self._model.is_gallery

    def _mark(self, samples: list[Sample], answer: Answer | None) -> None:
        """While nothing is being sought there is no question, so a yes only selects."""
        if not self._is_browsing:
            self._search.mark(samples, answer, rerank=False)
            return
        tiles, chosen = self.grid.tiles, self.grid.selection.mask.copy()
        rows, _ = tiles.photos.by_hash.find([each.hash for each in samples])
        chosen[np.isin(tiles.rows, rows)] = answer is Answer.YES
        self.grid.select(chosen)

    def _label_of(self, tile: int) -> str:
        results, row = self._model.results, int(self.grid.tiles.rows[tile])
        outcome = results.outcome if results.tiles is self.grid.tiles else None
        if outcome and outcome.described is not None and outcome.described[row]:
            field = outcome.corpus.photos.finder.field_holding(outcome.basis.text, row)
            return field.name.capitalize() if field is not None else ""
        if outcome and outcome.evidence.written is not None and outcome.evidence.written[row]:
            return "Text"
        hash = self.grid.tiles.hash(tile)
        return "Suggested" if hash in results.new else "New" * (hash in results.joined)

    def _move_line(self, tiles_above: int) -> None:
        if self.grid.line_is_movable:
            self._search.set_cut(self._model.results.cut_after(tiles_above, self._search.query))

    def _go_to_line(self) -> None:
        if (line := self.grid.tiles.line) is not None and len(self.grid.tiles):
            self.grid.setFocus(Qt.FocusReason.ShortcutFocusReason)
            self.grid.reveal(
                self.grid.page.line_rect().adjusted(
                    0, -self.grid.page.pitch, 0, self.grid.page.pitch
                )
            )
            self.grid.go_to(max(0, line - 1), keep=True)

    def _select_matches(self) -> None:
        self.grid.setFocus()
        self.grid.select(np.isin(self.grid.tiles.rows, self.matches, kind="table"))

    def _skip_yeses(self) -> None:
        """Start at the first photo that the user has not marked."""
        grid, tiles = self.grid, self.grid.tiles
        first = next((t for t in range(len(tiles)) if not grid.answer_of(tiles.hash(t))), 0)
        if first >= grid.page.columns:
            grid.selection.current = first
            grid.verticalScrollBar().setValue(grid.page.rect(first).top() - GAP)

    def _show_results(self, from_top: bool) -> None:
        how = self._model.arrangement
        self._bookmark.note()
        self.grid.show_tiles(self._model.results.tiles, from_top=from_top)
        if from_top and self.skips_yeses and (how.show, how.sort) == (Show.ALL, Sort.USUAL):
            self._skip_yeses()
        self.scrubber.show_years()
        self._show_state()
        self._bookmark.arrive(self._search.query.scope if self._is_browsing else None)
        sought, self._sought, grid = self._sought, None, self.grid
        if sought and (row := grid.tiles.photos.row_of(sought)) is not None:
            for tile in np.flatnonzero(grid.tiles.rows == row).tolist():
                if layout := self.layout():  # The grid has grown, now that no questions are asked.
                    layout.activate()
                middle = grid.page.rect(tile).center().y() - grid.viewport().height() // 2
                grid.verticalScrollBar().setValue(middle)
                grid.setFocus()
                grid.go_to(tile)

    def _show_state(self) -> None:
        model, query = self._model, self._search.query
        how, is_ranked = model.arrangement, bool(model.results.outcome)
        self.grid.buttons = tuple(ANSWERS) if is_ranked else (HEART, SIMILAR)
        self.grid.line_is_movable = is_ranked and how.show.has_line and how.sort is Sort.USUAL
        cast(QListView, self.sort.view()).setRowHidden(0, query.is_empty)  # Nothing is best.
        select(self.view, Show.ALL if model.is_gallery else how.show)
        select(self.sort, Sort.NEWEST if query.is_empty and how.sort is Sort.USUAL else how.sort)
        self.view.setVisible(not (query.is_empty or model.is_gallery))
        self._show_gallery(model.is_gallery)
        self._update.setVisible(model.outdated)
        joined, hidden = len(model.results.joined), still_hidden(model.results.outcome)
        self._joined.setText(f"{joined:,} new")
        self._joined.setVisible(joined > 0 and how.show is Show.ALL and not model.outdated)
        self.grid.line_title = hidden and f"  ·  {hidden}"
        self._commands.enable(is_ranked, "select_matches", "go_to_line")
        self._commands.enable(self.grid.line_is_movable, "end_here")
        self._commands.enable(query.cut, "reset_line")
        if query.scope != self._scope:
            self._show_scope(query.scope)
        self._show_selection()
        if not model.session.asking:  # Or it would paint a list that is about to be replaced.
            self.grid.redraw()

    def _show_gallery(self, is_gallery: bool) -> None:
        query = self._search.query
        can_learn = is_gallery and not (query.is_empty or query.is_list)
        self.album.setVisible(is_gallery)
        self.heading.setHidden(is_gallery)
        self._improve.setVisible(can_learn)
        self._commands.enable(can_learn, "improve")
        self._improve.setText("Improve" if query.suggests else "Suggest more")
        self._commands.enable(is_gallery or query.members is not None, "remove_from_album")
        self.grid.hints["no"] = "Remove from the album" if is_gallery else "No (N)"
        self.grid.shows_yeses = not is_gallery
        if is_gallery:
            self.grid.buttons = ("no", HEART, SIMILAR)

    def _show_selection(self) -> None:
        selected = len(self.grid.selection)
        is_browsing = self._is_browsing
        self._similar.setVisible(is_browsing and selected > 0)
        self._similar.setText("Find more like these" if selected > 1 else "Find more like this")
        is_all = not is_browsing and self._model.arrangement.show is Show.ALL
        matches = counted(len(self.matches), "match", "matches")
        whole = "Export album" if self._search.query.is_exact else f"Export {matches}"
        unselected = whole if is_all else "Export"
        if is_all and not len(self.matches):
            unselected = "Export"
        self.export.setText(f"Export {selected:,} selected" if selected else unselected)
        has_target = len(self.grid.tiles) and (self._is_exact_list or not is_browsing)
        self.export.setEnabled(bool(selected or has_target))
        self._show_words()

    def _show_words(self) -> None:
        heading, hint = heading_and_hint(self._workspace)
        self.heading.setText(heading)
        self.hint.setText(hint)
        if not len(self.grid.tiles):
            self.grid.message = why_empty(self._workspace)
            self.grid.redraw()

    def _show_scope(self, scope: Scope) -> None:
        self._scope = scope
        empty(self._chips)
        for title, cleared in _filters(scope):
            remove = partial(self._search.narrow, **cleared)
            self._chips.addWidget(
                button(f"{title}  ✕", remove, "chip", name=f"Remove the filter {title}")
            )


def _filters(scope: Scope) -> Iterator[tuple[str, dict[str, Any]]]:
    if scope.folder:
        yield f"In {os.path.basename(scope.folder)[:40]}", {"folder": None}
    if scope.formats:
        yield ", ".join(scope.formats), {"formats": ()}
    if scope.within:
        yield f"Within “{shortened(scope.within.title, 40)}”", {"within": None}
    if scope.near:
        yield f"Within {DISTANCES[scope.near[2]]} of a photo", {"near": None}
