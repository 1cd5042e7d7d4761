"""The page shown before any folder is open."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from goed_desktop.base.locations import resource
from goed_desktop.base.text import megabytes
from goed_desktop.library.features import FEATURES
from goed_desktop.views.commands import Commands
from goed_desktop.views.widgets import STRETCH, action_button, column, label, row


class Welcome(QWidget):
    """What the program does, and a button to choose a folder."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        logo = QLabel(pixmap=QIcon(str(resource("icon.svg"))).pixmap(112))
        choose = action_button(commands["open_folder"], "Choose a photo folder…", "primary")
        promise = "Your photos are only read, and never leave this computer."
        if not (visual := FEATURES["visual"]).is_ready():
            promise += f"\nTo get started, the app downloads {megabytes(visual.download_bytes)}."
        lines = [
            logo,
            label("Find every photo you mean", "title"),
            label(
                "Start from a photo or a few words, say yes or no to a few, and keep the whole set."
            ),
            label("or drop one on this window", "hint"),
            label(promise, "hint"),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        call = row(STRETCH, choose, STRETCH, margins=(0, 18, 0, 0))
        self.setLayout(
            column(STRETCH, *lines[:3], call, lines[3], STRETCH, lines[4], margins=(20, 20, 20, 24))
        )
        self.setFocusProxy(choose)
