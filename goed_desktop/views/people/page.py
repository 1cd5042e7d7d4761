"""The People tab, and the way from each of its pages to the next."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget

from goed_desktop.base.text import counted
from goed_desktop.library.faces.table import Face
from goed_desktop.models.people.one_person import OnePerson
from goed_desktop.models.search.target import Target
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.people.people import Group
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.simple import show_dialog
from goed_desktop.views.handlers.files import FileHandlers
from goed_desktop.views.people.invitation import Invitation
from goed_desktop.views.people.overview import Overview
from goed_desktop.views.people.person import PersonPanel
from goed_desktop.views.people.questions import QuestionsPanel
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import label, set_role

_ERASING = (
    "Every face that was found, every name and every answer goes, from the automatic backups "
    "too, and faces are turned off. This cannot be undone, and it empties the Undo list.\n\n"
    "Your photos, names written to their sidecars, and backups that you saved yourself stay."
)
_Page = Invitation | Overview | PersonPanel | QuestionsPanel


class PeoplePage(QStackedWidget):
    """The invitation while faces are off; then everyone, one person, or the questions."""

    def __init__(
        self, workspace: Workspace, commands: Commands, toast: Toast, files: FileHandlers
    ) -> None:
        super().__init__()
        self._workspace, self._commands, self._toast = workspace, commands, toast
        self._people, self._files = workspace.people, files
        self.model = model = OnePerson(self._people, workspace.history, workspace)
        self.invitation = Invitation(self._people.switch, commands)
        self.overview = Overview(workspace, commands, toast)
        self.person = PersonPanel(workspace, commands, toast, model)
        self.questions = QuestionsPanel(workspace, commands, model)
        self._page: _Page = self.invitation
        self._after_questions: _Page = self.overview
        for page in (self.invitation, self.overview, self.person, self.questions):
            self.addWidget(page)
        self.overview.opened.connect(self._open)
        self.overview.photos_wanted.connect(self._show_photos)
        self.person.left.connect(self._go_back)
        self.person.named.connect(partial(self._ask, self.overview))
        self.person.check_wanted.connect(partial(self._ask, self.person))
        self.person.photos_wanted.connect(lambda: self._show_photos(model.group))
        self.person.sidecars_wanted.connect(self._write_names)
        self.questions.finished.connect(self._end_questions)
        commands.handle({"stop_faces": self._people.switch.turn_off, "erase_faces": self._erase})
        self._people.switch.changed.connect(self._follow)
        model.changed.connect(self._follow)
        self._follow()

    def take_focus(self) -> None:
        self._page.take_focus()

    def set_tile_width(self, width: int) -> None:
        for grid in (self.overview.grid, self.person.grid):
            grid.set_tile_width(width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._go_back()
        else:
            event.ignore()

    def _follow(self) -> None:
        """Leave a page whose subject has gone, by an undo or with its folder."""
        is_on, group = self._people.switch.is_on, self.model.group
        self._commands.enable(is_on, "stop_faces", "write_names")
        if not is_on:
            self._turn_to(self.invitation)
        elif self._page is self.invitation or not group:
            self._turn_to(self.overview)
        elif self._page is self.questions and not group.name:
            self._turn_to(self.person)

    def _turn_to(self, page: _Page) -> None:
        if page is not self._page:
            self._page = page
            if page is self.person:
                self.person.begin()
            self.setCurrentWidget(page)
            if self.isVisible():
                page.take_focus()

    def _go_back(self) -> None:
        if self._page is self.questions:
            self._end_questions(False)
        elif self._page is self.person:
            self._turn_to(self.overview)

    def _open(self, face: Face) -> None:
        self._toast.hide()
        self.model.open(face)
        if self.model.group:
            self._turn_to(self.person)

    def _ask(self, afterwards: _Page) -> None:
        self._after_questions = afterwards
        if self.model.start_asking(unbidden=afterwards is self.overview):
            self._turn_to(self.questions)
        else:
            self._end_questions(True)

    def _end_questions(self, is_settled: bool) -> None:
        self._turn_to(self._after_questions)
        if (group := self.model.group) and group.name:
            found = f"{group.name} is in {counted(group.photos, 'photo')}."
            notice = f"{found} Nothing is left to check." if is_settled else found
            show = partial(self._show_photos, group)
            self._toast.say(notice, "Show photos", show, brief=True)

    def _show_photos(self, group: Group | None) -> None:
        if not group:
            return
        self._toast.hide()
        search = self._workspace.search
        search.start(search.query.blank(scope=self._people.scope_of(group)), group.name or "")
        self._commands["show_search"].trigger()

    def _write_names(self) -> None:
        if (people := self._people.now) and (group := self.model.group):
            hashes = np.unique(people.faces.records["hash"][people.rows_of(group)])
            photos = people.faces.photos
            self._files.write_names(Target(photos, photos.by_hash.find(hashes)[0]))

    def _erase(self) -> None:
        body = label("Erase all face data?", "heading"), label(_ERASING, wrap=True)
        dialog = show_dialog(self.window(), "Erase", *body, verb="Erase", width=560)
        dialog.accepted.connect(self._people.erase)
        for each in dialog.findChildren(QPushButton):  # A stray Enter must not do it.
            each.setDefault(is_cancel := each.text() != "Erase")
            set_role(each, "primary" if is_cancel else "")
            if is_cancel:
                each.setFocus()
