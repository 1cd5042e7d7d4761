"""The results, under a bar that can unfold questions; while there is no search, the photos."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from goed_desktop.models.workspace import Workspace
from goed_desktop.search.session import Need
from goed_desktop.views.commands import Commands
from goed_desktop.views.search.question_bar import QuestionBar
from goed_desktop.views.search.results_panel import ResultsPanel
from goed_desktop.views.widgets import column


class SearchPage(QWidget):
    """The Search tab. It holds the results still while the user works among them."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self._is_pointing = self._is_viewing = False
        self.questions = QuestionBar(workspace, commands)
        self.results = ResultsPanel(workspace, commands)
        self.split = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self.split.addWidget(self.questions.grid)
        self.split.addWidget(self.results)
        self.split.setSizes([4300, 5700])
        self.setLayout(column(self.questions, self.split, gap=0, grow=self.split))
        self._show_questions()
        self.results.grid.pointed_at.connect(self._set_pointing)
        self.results.grid.selection_changed.connect(self._hold)
        self.questions.folded.connect(self._show_questions)
        self.questions.folded.connect(self.take_focus)
        workspace.search.changed.connect(self._query_changed)
        workspace.results.state_changed.connect(self._show_questions)
        self.results.review.emptied.connect(self.take_focus)

    def take_focus(self) -> None:
        if self.isVisible() or not self.window().isVisible():
            (self.results if self.questions.grid.isHidden() else self.questions).grid.setFocus()

    def set_viewing(self, is_viewing: bool) -> None:
        self._is_viewing = is_viewing
        self._hold()

    def _set_pointing(self, is_pointing: bool) -> None:
        self._is_pointing = is_pointing
        self._hold()

    def _hold(self) -> None:
        is_selecting = len(self.results.grid.selection) > 0
        self._workspace.results.hold(self._is_pointing or self._is_viewing or is_selecting)

    def _show_questions(self) -> None:
        workspace, bar = self._workspace, self.questions
        is_searching = not (workspace.search.query.is_empty or workspace.results.is_gallery)
        had_focus = self.isAncestorOf(self.window().focusWidget())
        results = workspace.results.results
        is_waiting = results.waiting_for_words and not results.outcome  # Nothing to improve yet.
        bar.setVisible(is_searching and (bar.is_open or not is_waiting))
        self.results.grid.skips_yeses = bar.is_open
        if (is_asking := is_searching and bar.is_open) == bar.grid.isHidden():
            bar.grid.setVisible(is_asking)
            if had_focus:
                self.take_focus()

    def _query_changed(self, need: Need) -> None:
        self._show_questions()
        if Need.ANOTHER_SEARCH in need:
            self.take_focus()
