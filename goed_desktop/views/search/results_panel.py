"""What stands above the results: their heading, their filters and the tools for them."""

from functools import partial
from typing import cast

import numpy as np
from PySide6.QtWidgets import QListView, QMenu, QWidget

from goed_desktop.arrays import Ints
from goed_desktop.base.text import counted
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.box.chips import chips_of
from goed_desktop.search.display.results import Show
from goed_desktop.search.display.tiles import Sort
from goed_desktop.views.albums.gallery import AlbumHeading, ReviewStrip
from goed_desktop.views.commands import Commands
from goed_desktop.views.grid.scrubber import Scrubber
from goed_desktop.views.search.captions import heading_and_hint, why_empty
from goed_desktop.views.search.filter_chips import FilterChips
from goed_desktop.views.search.results_grid import ResultsGrid
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    action_button,
    button,
    choice,
    column,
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
        self._search = workspace.search
        self._workspace, self._model, self._commands = workspace, workspace.results, commands
        self.grid = grid = ResultsGrid(workspace, commands)
        self.scrubber, self._chips = Scrubber(grid), FilterChips(self._search)
        self.heading, self.hint = label(role="heading"), ElidedLabel("hint")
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
        grid.selection_changed.connect(self._show_selection)
        commands.handle({"update": self._model.update, "improve": self._model.improve})
        self._model.changed.connect(self._show_results)
        self._model.state_changed.connect(self._show_state)
        workspace.library.status_changed.connect(self._show_words)
        workspace.text.status_changed.connect(self._show_words)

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

    @property
    def _is_exact_list(self) -> bool:
        return self._search.query.is_empty and bool(chips_of(self._search.query.scope))

    def _show_results(self, from_top: bool) -> None:
        self.grid.show_results(from_top)
        self.scrubber.show_years()
        self._show_state()
        self.grid.find_place()

    def _show_state(self) -> None:
        model, query, how = self._model, self._search.query, self._model.arrangement
        cast(QListView, self.sort.view()).setRowHidden(0, query.is_empty)  # Nothing is best.
        select(self.view, Show.ALL if model.is_gallery else how.show)
        select(self.sort, Sort.NEWEST if query.is_empty and how.sort is Sort.USUAL else how.sort)
        self.view.setVisible(not (query.is_empty or model.is_gallery))
        self._show_gallery(model.is_gallery)
        self._update.setVisible(model.outdated)
        joined = len(model.results.joined)
        self._joined.setText(f"{joined:,} new")
        self._joined.setVisible(joined > 0 and how.show is Show.ALL and not model.outdated)
        self._chips.show_scope()
        self._show_selection()
        self.grid.show_state()

    def _show_gallery(self, is_gallery: bool) -> None:
        query = self._search.query
        can_learn = is_gallery and not (query.is_empty or query.is_list)
        self.album.setVisible(is_gallery)
        self.heading.setHidden(is_gallery)
        self._improve.setVisible(can_learn)
        self._commands.enable(can_learn, "improve")
        self._improve.setText("Improve" if query.suggests else "Suggest more")
        self._commands.enable(is_gallery or query.members is not None, "remove_from_album")

    def _show_selection(self) -> None:
        selected, is_browsing = len(self.grid.selection), self.grid.is_browsing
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
