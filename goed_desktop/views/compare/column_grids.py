"""One column's questions and results."""

from functools import partial

from PySide6.QtWidgets import QWidget

from goed_desktop.base.text import counted
from goed_desktop.models.compare.columns import Column, titles_of
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.search.display.results import Results, Show
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.compare.header import MARGIN
from goed_desktop.views.grid.painting import ANSWERS
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.widgets import ElidedLabel, column, label, row

_ROOMY = 110


class ColumnGrids:
    """The two grids of the column in a given place; hidden while there is none."""

    def __init__(self, comparison: Comparison, place: int) -> None:
        workspace, self._place = comparison.workspace, place
        self._model, self._columns_model = comparison.by_hand, comparison.columns_model
        self._corpora = comparison.corpora
        self._pointed: int | None = None
        self._explained: int | None = None
        grid = partial(PhotoGrid, workspace.thumbnails, answer_of=workspace.search.answer_to)
        self.questions = grid(f"Questions of column {place + 1}", asks=True)
        self.results = grid(f"Results of column {place + 1}")
        self.questions.marked.connect(self._model.answer)
        self.results.marked.connect(self._model.mark)
        self.results.stack_toggled.connect(
            lambda t: self._model.toggle_stack(self.results.tiles, t)
        )
        self.questions.label_of = self._key_of
        self.questions.hovered.connect(self._fit_buttons)
        self.results.label_of = self._label
        for each in (self.questions, self.results):
            each.note_of = partial(self._ranks, each)
        self.reason, self.above = label(role="hint", wrap=True), QWidget()
        self.reason.setFixedHeight(2 * self.reason.fontMetrics().lineSpacing() + 2)  # No jumps.
        reason = row(self.reason, margins=(MARGIN, 0, MARGIN, 2))
        self.above.setLayout(column(self.questions, reason, gap=0, grow=self.questions))
        self.summary, self.below = ElidedLabel("section"), QWidget()
        heading = row(self.summary, margins=(MARGIN, 6, MARGIN, 0))
        self.below.setLayout(column(heading, self.results, gap=0))

    @property
    def _is_used(self) -> bool:
        return self._place < len(self._columns_model.columns)

    @property
    def _column(self) -> Column:
        return self._columns_model.columns[self._place]

    @property
    def _shows_differences(self) -> bool:
        return self._model.arrangement.show is Show.LONE

    @property
    def shown(self) -> Results | None:
        return self._model.ranked.get(self._column) if self._is_used else None

    def show_results(self, *, from_top: bool) -> None:
        shown = self.shown
        self.above.setVisible(self._is_used)
        self.below.setVisible(self._is_used)
        questions = shown.questions if shown else Tiles()
        self.questions.show_tiles(questions, from_top=from_top)
        self.results.show_tiles(shown.tiles if shown else Tiles(), from_top=from_top)
        self.point_at(None)
        self.explain(self._explained if not from_top else None)

    def show_state(self) -> None:
        if self._is_used:
            self.questions.message, self.results.message = self._why_empty()
            self.questions.redraw()
            self.results.redraw()

    def explain(self, tile: int | None) -> None:
        """Say why one of its questions was picked."""
        self._explained, tiles = tile, self.questions.tiles
        if tile is not None and tile < len(tiles):
            text = self._model.reason_for(self._column, tiles.hash(tile))
        else:
            text = "Point at a question to see why it was picked." if len(tiles) else ""
        self.reason.setText(text)
        self.questions.setAccessibleDescription(text)

    def point_at(self, photo: int | None) -> None:
        """Say where this column ranks the photo of a row, or with none, what it has found."""
        self._pointed, shown = photo, self.shown
        if not (shown and shown.outcome):
            text = " "
        elif photo is not None:
            text = f"That photo: {_place_in(shown, photo)}"
        else:
            text = f"Guesses {counted(shown.outcome.matches, 'match', 'matches')}"
            lone = 0 if shown.lone is None else int(shown.lone.sum())
            text += f", {lone:,} only here" if lone else ""
            titles = titles_of(self._columns_model.columns)
            if self._shows_differences and len(shown.tiles) and len(titles) == 2:  # Else no room.
                text += f". Ranks these higher than {titles[1 - self._place]} does:"
        self.summary.setText(text)
        self.results.redraw()

    def _why_empty(self) -> tuple[str, str]:
        features, corpora = self._column.features, self._corpora
        if self.shown:
            asked_all = "No questions left\nEvery photo here has been asked about."
            if self._shows_differences:
                return asked_all, "Nothing of its own\nAnother method ranks its best just as high."
            return asked_all, "No results\nEvery photo is marked or filtered out."
        if problem := self._model.session.shown.get(self._column.key, Results()).problem:
            return f"Cannot start\n{problem}", ""
        if corpora.download_for(features):
            return "No model yet\nPress Download, or choose other features.", ""
        if features in corpora.stopped:
            return "Not indexed yet\nPress Resume, or choose other features.", ""
        if corpora.is_indexing(features):
            return "Getting ready\nThe other methods can be used meanwhile.", ""
        if features in corpora.ready and not corpora.ready[features]:
            return "No photos yet\nThey will appear as they are indexed.", ""
        return "Choosing questions…" if self._model.busy else "", ""

    def _fit_buttons(self) -> None:
        """On a small question they would catch the click that is meant as a yes."""
        self.questions.buttons = tuple(ANSWERS) if self.questions.page.width >= _ROOMY else ()

    def _key_of(self, tile: int) -> str:
        return str((tile + 1) % 10) if tile < 10 and self.questions.hasFocus() else ""

    def _label(self, tile: int) -> str:
        photo, shown = self.results.tiles.rows[tile], self.shown
        is_roomy = self.results.page.rect(tile).width() >= _ROOMY
        if shown and photo == self._pointed and not self.results.underMouse():
            return f"#{shown.ranks[photo]:,}"
        if shown and shown.lone is not None and shown.lone[photo]:
            return "Only here" if is_roomy else "Only"
        others = [each.ranks[photo] for each in self._model.ranked.values() if each is not shown]
        if shown and others and self._shows_differences:
            lead = int(min(others) - shown.ranks[photo])
            return f"{lead:,} places up" if is_roomy else f"{lead:,} up"
        return ""

    def _ranks(self, grid: PhotoGrid, tile: int) -> str:
        columns, ranked = self._columns_model.columns, self._model.ranked
        return "\n".join(
            f"{title}: {_place_in(ranked[each], int(grid.tiles.rows[tile]))}"
            for title, each in zip(titles_of(columns), columns, strict=True)
            if each in ranked
        )


def _place_in(shown: Results, photo: int) -> str:
    verdict = "a match" if shown.outcome and shown.outcome.is_match[photo] else "not a match"
    return f"#{shown.ranks[photo]:,}, {verdict}"
