"""The People tab while faces are off: what they are for, what it takes, and the button."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from goed_desktop.base.text import megabytes, printable
from goed_desktop.models.people.faces_switch import FacesSwitch
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.simple import choose_folder
from goed_desktop.views.icons import icon
from goed_desktop.views.widgets import STRETCH, action_button, button, column, label, row, set_role
from goed_desktop.vision.faces.networks import MODELS

_WIDTH = 560
_PROMISE = (
    "Nothing leaves this computer: faces are found and kept here, and your photos are only read. "
    "One button erases all face data, whenever you like."
)


class Invitation(QWidget):
    """Pressing its button is the consent, so the button names the download."""

    def __init__(self, switch: FacesSwitch, commands: Commands) -> None:
        super().__init__()
        self._switch, self._bar = switch, QProgressBar(textVisible=False)
        self.start = button("", switch.turn_on, "primary")
        self._folder = button("Use models from a folder…", self._choose_folder)
        self._cancel = button("Cancel", switch.worker.cancel)
        self._erase = action_button(commands["erase_faces"], "Erase all face data…", "quiet")
        self.note = label(role="hint", wrap=True)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        lines = [
            QLabel(pixmap=icon("person").pixmap(72)),
            label("Find every photo of someone", "title"),
            label("Name a face once, answer a few questions, and see all their photos."),
            label(_PROMISE, wrap=True),
        ]
        for line in (*lines, self.note):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            line.setFixedWidth(_WIDTH)
        self._bar.setAccessibleName("Download")
        call = row(STRETCH, self.start, self._folder, self._cancel, STRETCH, margins=(0, 12, 0, 4))
        erase = row(STRETCH, self._erase, STRETCH)
        body = column(STRETCH, *lines, call, self._bar, self.note, STRETCH, erase, gap=10)
        self.setLayout(row(STRETCH, body, STRETCH, margins=(20, 20, 20, 16)))
        switch.changed.connect(self._show_state)
        switch.worker.progressed.connect(self._show_progress)

    def take_focus(self) -> None:
        self.start.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_state()

    def _choose_folder(self) -> None:
        title = "Choose the Folder with the Two Face Models"
        choose_folder(self.window(), title, str(Path.home()), self._switch.turn_on)

    def _show_progress(self, _: str, done: int, total: int) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _show_state(self) -> None:
        switch, size = self._switch, self._switch.download_bytes
        is_busy = switch.worker.busy or switch.is_erasing
        self.start.setText(f"Download {megabytes(size)} and find faces" if size else "Find faces")
        self.start.setVisible(not is_busy)
        self._folder.setVisible(bool(size or switch.problem) and not is_busy)
        self._cancel.setVisible(switch.worker.busy)
        self._erase.setVisible(switch.has_data and not is_busy)
        self._bar.setVisible(is_busy)
        self._bar.setRange(0, 0)
        if is_busy:
            note = "Erasing…" if switch.is_erasing else "Getting the face models ready…"
        elif switch.problem:
            files = (f"{each.sources[0].name} from {each.repository}" for each in MODELS)
            advice = "You can fetch these from huggingface.co yourself, and choose their folder:"
            note = "\n".join([printable(switch.problem), "", advice, *files])
        else:
            note = "The download is two models from Hugging Face, needed once." if size else ""
        self.note.setText(note)
        set_role(self.note, "" if switch.problem else "hint")
