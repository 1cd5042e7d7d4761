"""Questions above results; while there is no search, the photos alone."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from goed_desktop.models.workspace import Workspace
from goed_desktop.search.session import Need
from goed_desktop.views.commands import Commands
from goed_desktop.views.search.questions_panel import QuestionsPanel
from goed_desktop.views.search.results_panel import ResultsPanel


class SearchPage(QSplitter):
    """The Search tab. It holds the results still while the user works among them."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._workspace = workspace
        self._is_pointing = self._is_viewing = False
        self.questions = QuestionsPanel(workspace, commands)
        self.results = ResultsPanel(workspace, commands)
        self.addWidget(self.questions)
        self.addWidget(self.results)
        self.setSizes([4700, 5300])
        self._show_questions()
        self.results.grid.pointed_at.connect(self._set_pointing)
        self.results.grid.selection_changed.connect(self._hold)
        workspace.search.changed.connect(self._query_changed)
        workspace.results.state_changed.connect(self._show_questions)
        self.results.review.emptied.connect(self.take_focus)

    def take_focus(self) -> None:
        if self.isVisible() or not self.window().isVisible():
            (self.results if self.questions.isHidden() else self.questions).grid.setFocus()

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
        workspace = self._workspace
        is_hidden = workspace.search.query.is_empty or workspace.results.is_gallery
        if is_hidden != self.questions.isHidden():
            had_focus = self.isAncestorOf(self.window().focusWidget())
            self.questions.setHidden(is_hidden)
            if had_focus:
                self.take_focus()

    def _query_changed(self, need: Need) -> None:
        self._show_questions()
        if Need.ANOTHER_SEARCH in need:
            self.take_focus()
