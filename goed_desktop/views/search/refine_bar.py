"""Typed words start a new search. This offers the other things that they might mean."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from goed_desktop.base.text import counted, megabytes, shortened
from goed_desktop.library.features import FEATURES
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.box.offers import Suggestion
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.simple import confirm
from goed_desktop.views.search.query_bar import QueryBar
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    action_button,
    button,
    empty,
    literal,
    row,
)


class RefineBar(QWidget):
    """One line under the search box, about the search that the words would replace."""

    def __init__(
        self, workspace: Workspace, commands: Commands, bar: QueryBar, toast: Toast
    ) -> None:
        super().__init__()
        self._box, self._commands, self._hint = workspace.box, commands, ElidedLabel("hint")
        self._within = action_button(commands["within"], "", "chip")
        self._reword = action_button(commands["reword"], "", "chip")
        self._meanings, self._pick = row(gap=6), bar.words.pick
        offers = self._hint, self._meanings, self._within, self._reword
        self.setLayout(row(*offers, STRETCH, margins=(6, 4, 0, 0)))
        self._is_beside_results = True
        self._box.other_meanings.connect(self._show_meanings)
        commands.handle({"within": partial(bar.enter, self._box.search_within)})
        commands.handle({"reword": partial(bar.enter, self._box.reword)})
        self._box.offered.connect(self._show_offer)
        self._box.understood.connect(toast.hide)
        self._box.needs_model.connect(self._offer_download)
        self._show_offer(False)

    def set_beside_results(self, is_beside: bool) -> None:
        """What it offers after Enter is about the results, so other pages do without it."""
        self._is_beside_results = is_beside
        self._show_offer(self._entered)

    def _show_offer(self, entered: bool) -> None:
        earlier, self._entered = self._box.earlier, entered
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
            keeping = f", keeping its {counted(marks, 'answer')}" if marks else ""
            self._reword.setText(literal(f"Use these words for “{title}”{keeping}"))
        else:
            self._hint.setText("Or show only photos:")
            self._within.hide()
        self._reword.setVisible(bool(earlier))
        is_typing = bool(earlier) and not entered
        has_offers = bool(earlier or self._meanings.count())
        self.setVisible(is_typing or (has_offers and self._is_beside_results))

    def _show_meanings(self, offers: list[Suggestion]) -> None:
        empty(self._meanings)
        for offer in offers:
            where = "In the folder" if offer.kind == "Folder" else "With the written words"
            title = f"{where} “{shortened(offer.label, 24)}” ({offer.amount})"
            self._meanings.addWidget(button(title, partial(self._pick, offer), "chip"))
        self._show_offer(self._entered)

    def _offer_download(self, go_on: Callable[[], None]) -> None:
        detail = (
            f"It needs a download of {megabytes(FEATURES['words'].download_bytes)}, "
            "fetched once from huggingface.co. Your photos and words never leave this computer."
        )
        confirm(self, "Turn on search by words?", detail, "Download", go_on)
