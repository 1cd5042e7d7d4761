"""The folders, and the saved and recent searches."""

from PySide6.QtWidgets import QFrame

from goed_desktop.models.workspace import Workspace
from goed_desktop.views.commands import Commands
from goed_desktop.views.library.folder_list import FolderList
from goed_desktop.views.search.search_list import SearchList
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import STRETCH, action_button, column, label, row


class Sidebar(QFrame):
    """The folders above the searches."""

    def __init__(self, workspace: Workspace, commands: Commands, toast: Toast) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.folders, self.searches = FolderList(workspace), SearchList(workspace, commands, toast)
        add = action_button(commands["add_folder"], "", "quiet", "add")
        sort = action_button(commands["sort_into_albums"], "", "quiet", "add")
        layout = column(
            row(label("Library", "section"), STRETCH, add, margins=(12, 6, 6, 0)),
            self.folders,
            row(label("Albums and searches", "section"), STRETCH, sort, margins=(12, 6, 6, 0)),
            row(self.searches.hint, margins=(12, 0, 6, 0)),
            self.searches,
            gap=2,
        )
        layout.setStretchFactor(self.folders, 3)
        layout.setStretchFactor(self.searches, 2)
        self.setLayout(layout)
        self.searches.show_entries()
