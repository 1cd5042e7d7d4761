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
from goed_desktop.models.library.index_status import text_read
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.box.chips import chips_of
from goed_desktop.search.box.nothing import why_nothing
from goed_desktop.search.display.results import Show
from goed_desktop.search.display.tiles import Sort
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.scope import Scope
from goed_desktop.views.albums.gallery import AlbumHeading, ReviewStrip
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.filters import DISTANCES
from goed_desktop.views.grid.geometry import GAP
from goed_desktop.views.grid.painting import ANSWERS, HEART, SIMILAR
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.grid.scrubber import Scrubber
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
    "move_to",
    "copy",
    "-",
    "export_csv",
    "export_list",
    "keyword",
    "-",
    "trash",
)


class ResultsPanel(QWidget):
    """The grid of results, under its count, filters and tools."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._library, self._search = workspace.library, workspace.search
        self._model, self._commands = workspace.results, commands
        self.grid = grid = PhotoGrid(workspace.thumbnails, "Results", self._search.answer_to)
        grid.label_of, self.scrubber = self._label_of, Scrubber(grid)
        self._text, grid.highlight_of = workspace.text, workspace.text.highlight
        self._sought: Path | None = None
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
        self._select = action_button(commands["select_matches"], "Select matches")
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
            self._select,
            self.export,
            self._improve,
        )
        header = row(
            self.album, self.heading, self.hint, STRETCH, *tools, margins=(14, 8, 14, 2), gap=6
        )
        self.hint.setIndent(4)
        chips = row(self._chips, STRETCH, margins=(14, 0, 14, 0))
        self.setLayout(column(header, chips, self.review, row(grid, self.scrubber, gap=0), gap=0))
        grid.marked.connect(partial(self._search.mark, rerank=False))
        grid.is_favourite = workspace.favourites.holds
        grid.favoured.connect(workspace.favourites.toggle)
        workspace.favourites.changed.connect(grid.redraw)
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
        """Start at the first photo that the user has not marked: their own ticks are no news."""
        grid, tiles = self.grid, self.grid.tiles
        first = next((t for t in range(len(tiles)) if not grid.answer_of(tiles.hash(t))), 0)
        if first >= grid.page.columns:
            grid.selection.current = first
            grid.verticalScrollBar().setValue(grid.page.rect(first).top() - GAP)

    def _show_results(self, from_top: bool) -> None:
        how = self._model.arrangement
        self.grid.show_tiles(self._model.results.tiles, from_top=from_top)
        if from_top and (how.show, how.sort) == (Show.ALL, Sort.USUAL):
            self._skip_yeses()
        self.scrubber.show_years()
        self._show_state()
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
        for widget in (self.view, self._select):
            widget.setVisible(not (query.is_empty or model.is_gallery))
        self._show_gallery(model.is_gallery)
        self._update.setVisible(model.outdated)
        joined, hidden = len(model.results.joined), _hidden(model.results.outcome)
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
        self._commands.enable(is_gallery, "remove_from_album")
        self.grid.hints["no"] = "Remove from the album" if is_gallery else "No (N)"
        self.grid.shows_yeses = not is_gallery
        if is_gallery:
            self.grid.buttons = ("no", HEART, SIMILAR)

    def _show_selection(self) -> None:
        selected = len(self.grid.selection)
        is_browsing = self._search.query.is_empty and not self._model.is_gallery
        self._similar.setVisible(is_browsing and selected > 0)
        self._similar.setText("Find more like these" if selected > 1 else "Find more like this")
        is_all = not is_browsing and self._model.arrangement.show is Show.ALL
        whole = "Export album" if self._search.query.is_exact else "Export matches"
        unselected = whole if is_all else "Export"
        self.export.setText(f"Export {selected:,} selected" if selected else unselected)
        has_target = len(self.grid.tiles) and (self._is_exact_list or not is_browsing)
        self.export.setEnabled(bool(selected or has_target))
        self._show_words()

    def _show_words(self) -> None:
        heading, hint = self._words()
        self.heading.setText(heading)
        self.hint.setText(hint)
        if not len(self.grid.tiles):
            self.grid.message = self._why_empty()
            self.grid.redraw()

    def _words(self) -> tuple[str, str]:
        query, results, show = self._search.query, self._model.results, self._model.arrangement.show
        text = self._text.coverage
        wants_text = self._text.sought and (self._text.is_on or query.scope.mentions)
        unread = text_read(text) if wants_text and text.read < text.photos else ""
        if query.is_empty and not self._model.is_gallery:
            hint = "Pick one to find more like it, or describe what you want."
            if self._is_exact_list:
                is_whole = (results.tiles.photos.has_facts | results.tiles.photos.offline).all()
                known = "Some may be unconfirmed." if query.scope.people else "An exact list."
                hint = known if is_whole else "More may come as photos are read."
            return results.tiles.photos.counted(results.tiles.rows), unread or hint
        if not results.outcome:
            return "Results", ""
        notes = (
            [f"{len(results.new):,} suggested"] if results.new and show is not Show.ALBUM else []
        )
        if show is Show.ALBUM and not query.is_exact:
            notes.append("It may change until all its photos are here and indexed, or you save it")
        if mute := len(results.outcome.cannot_teach):
            notes.append(f"{counted(mute, 'marked photo')} cannot teach: not in this library")
        known = len(self._library.inventory.photos)
        if results.waiting_for_words and not self._library.has_words:
            notes.append("Search by words is off, so your words do not count")
        elif results.waiting_for_words:
            notes.append("Your words will count once photos are indexed for them")
        elif (searched := len(results.tiles.photos)) < known:
            notes.append(f"Among the {searched:,} of {known:,} photos indexed so far")
        if estimated := results.outcome.estimated:
            notes.append(f"Words are estimated for {counted(estimated, 'photo')}")
        hint = "  ·  ".join(filter(None, [*notes, unread]))
        if not show.has_line:
            return f"{show.value}: {results.files:,}", hint
        if query.members is not None:
            return f"{len(self.matches):,} in the album", hint
        count = counted(len(self.matches), "match", "matches")
        if results.outcome.absent and results.files and not len(self.matches):
            found = any(mark.answer == Answer.YES for mark in query.marks.values())
            heading = "No more found" if found else "Nothing like that found"
            hint = "  ·  ".join(filter(None, [*(notes or ["These are the closest."]), unread]))
            return heading + " yet" * bool(estimated), hint
        if query.cut or query.is_list or not results.files:
            return count, hint
        if (likely := results.outcome.count_range) is None:
            return "Best photos first", hint or "Answer a round to learn how many there are."
        hint = "  ·  ".join(filter(None, [_hidden(results.outcome), hint]))
        least, most = map(_rounded, likely)
        if likely[0] == likely[1] == len(self.matches):
            return count, hint
        if results.outcome.settled or least == most:
            return f"About {count}", hint
        return f"Probably {least:,} to {counted(most, 'match', 'matches')}", hint

    def _why_empty(self) -> str:
        library, query, results = self._library, self._search.query, self._model.results
        if results.waiting_for_words and not library.has_words:
            return (
                "This search uses words\nPress Enter in the search box to turn on search by words."
            )
        if results.waiting_for_words:
            return "Getting ready to search by words\nResults follow once all photos are read."
        if not len(library.inventory.photos):
            if library.indexing and not library.complete:
                return "Looking for photos…"
            if not any(map(os.path.isdir, library.folders)):
                return "The folder is missing\nConnect its drive, or choose File › Open Folder."
            return "No photos in this folder\nDrop another here, or choose File › Add Folder."
        if self._model.busy:
            return ""
        if not (results.outcome or query.is_empty or query.is_exact):
            return "No results yet\nThey will appear here as photos are indexed."
        if self._model.is_gallery:
            return "Nothing here yet\nDrag photos onto this album in the sidebar."
        if self._model.arrangement.show is not Show.ALL:
            return "None\nChoose All results to go back."
        return why_nothing(query.on_any_drive().scope, library.inventory.photos)

    def _show_scope(self, scope: Scope) -> None:
        self._scope = scope
        empty(self._chips)
        for title, cleared in _filters(scope):
            remove = partial(self._search.narrow, **cleared)
            self._chips.addWidget(
                button(f"{title}  ✕", remove, "chip", name=f"Remove the filter {title}")
            )


def _rounded(count: float) -> int:
    return round(float(f"{count:.2g}"))


def _hidden(outcome: Outcome | None) -> str:
    if not outcome or outcome.hidden is None:
        return ""
    count = _rounded(outcome.hidden)
    return f"About {count:,} more may be hiding" if count else "Probably no more are hiding"


def _filters(scope: Scope) -> Iterator[tuple[str, dict[str, Any]]]:
    if scope.folder:
        yield f"In {os.path.basename(scope.folder)[:40]}", {"folder": None}
    if scope.formats:
        yield ", ".join(scope.formats), {"formats": ()}
    if scope.within:
        yield f"Within “{shortened(scope.within.title, 40)}”", {"within": None}
    if scope.near:
        yield f"Within {DISTANCES[scope.near[2]]} of a photo", {"near": None}
