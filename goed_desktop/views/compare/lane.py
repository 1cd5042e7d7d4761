"""One column's questions and results."""

from functools import partial

from PySide6.QtWidgets import QWidget

from goed_desktop.models.compare.board import Listing, Standing
from goed_desktop.models.compare.comparison import Comparison
from goed_desktop.models.compare.lineup import Column, titles_of
from goed_desktop.models.tiles import Tiles
from goed_desktop.text import counted
from goed_desktop.views.compare.layout import MARGIN
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.widgets import ElidedLabel, column, row

_ROOM_FOR_TWO_WORDS = 110


class Lane:
    def __init__(self, comparison: Comparison, place: int) -> None:
        workspace, self._place = comparison.workspace, place
        self._model, self._lineup = comparison.by_hand, comparison.lineup
        self._pointed: int | None = None
        grid = partial(PhotoGrid, workspace.thumbnails, answer_of=workspace.search.answer_to)
        self.questions = grid(f"Questions of column {place + 1}", asks=True)
        self.results = grid(f"Results of column {place + 1}")
        self.questions.marked.connect(partial(self._model.mark, rerank=True))
        self.results.marked.connect(partial(self._model.mark, rerank=False))
        self.results.stack_toggled.connect(lambda t: self._model.toggle_stack(self._column, t))
        self.questions.label_of = lambda tile: str((tile + 1) % 10) if tile < 10 else ""
        self.results.label_of = self._label
        for each in (self.questions, self.results):
            each.note_of = partial(self._ranks, each)
        self.summary, self.below = ElidedLabel("section"), QWidget()
        heading = row(self.summary, margins=(MARGIN, 6, MARGIN, 0))
        self.below.setLayout(column(heading, self.results, gap=0))

    @property
    def _column(self) -> Column:
        return self._lineup.columns[self._place]

    @property
    def standing(self) -> Standing | None:
        is_used = self._place < len(self._lineup.columns)
        return self._model.board.standings.get(self._column) if is_used else None

    def show_standing(self, *, from_top: bool) -> None:
        standing, model = self.standing, self._model
        is_used = self._place < len(self._lineup.columns)
        self.questions.setVisible(is_used)
        self.below.setVisible(is_used)
        problem = model.board.problems.get(self._column) if is_used else None
        self.questions.message = f"Cannot start\n{problem}" if problem else ""
        self.results.message = ""
        if standing:
            self.questions.message = "No questions left\nEvery photo has been asked about."
            self.results.message = (
                "No differences\nOther columns found its matches too."
                if model.listing is Listing.LONE
                else "No results\nEvery photo is marked or filtered out."
            )
        questions = standing.questions if standing else Tiles()
        self.questions.show_tiles(questions, from_top=from_top)
        self.results.show_tiles(standing.results if standing else Tiles(), from_top=from_top)
        self.point_at(None)

    def point_at(self, photo: int | None) -> None:
        """Say where this column ranks the photo of a row, or with none, what it has found."""
        self._pointed, standing = photo, self.standing
        if not standing:
            text = " "
        elif photo is not None:
            text = f"That photo: {_place_in(standing, photo)}"
        else:
            text = counted(standing.matches, "match", "matches")
            text += f"  ·  {standing.lone_matches:,} only here" if standing.lone_matches else ""
        self.summary.setText(text)
        self.results.redraw()

    def _label(self, tile: int) -> str:
        photo, standing = self.results.tiles.rows[tile], self.standing
        if standing and photo == self._pointed:
            return f"No. {standing.ranks[photo]:,}"
        if standing and standing.lone[photo]:
            return "Only here" if self.results.page.width >= _ROOM_FOR_TWO_WORDS else "Only"
        return ""

    def _ranks(self, grid: PhotoGrid, tile: int) -> str:
        columns, standings = self._lineup.columns, self._model.board.standings
        return "\n".join(
            f"{title}: {_place_in(standings[each], int(grid.tiles.rows[tile]))}"
            for title, each in zip(titles_of(columns), columns, strict=True)
            if each in standings
        )


def _place_in(standing: Standing, photo: int) -> str:
    verdict = "a match" if standing.turn.outcome.is_match[photo] else "not a match"
    return f"no. {standing.ranks[photo]:,}, {verdict}"
