"""Progress of indexing and of file jobs, what was skipped, and the thumbnails' size."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSlider, QStatusBar, QWidget

from goed_desktop.base.text import counted, photos_and_videos
from goed_desktop.models.workspace import Workspace
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.lists import show_problems
from goed_desktop.views.widgets import STRETCH, ElidedLabel, action_button, button, label, row

_STEPS = 1000


class StatusBar(QStatusBar):
    """The foot of the window."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(sizeGripEnabled=False)
        self._library, self._files = workspace.library, workspace.files
        self.text, self.job, self.others = ElidedLabel("hint"), label(), label(role="hint")
        self._bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self._bar.setFixedWidth(130)
        self._bar.setAccessibleName("Indexing progress")
        self.pause = action_button(commands["pause"], "Pause", "quiet")
        self.cancel = button("Cancel", self._files.cancel)
        self.skipped = action_button(commands["skipped"], "", "quiet", "warning")
        self.tile_width = QSlider(Qt.Orientation.Horizontal)
        self.tile_width.setRange(90, 480)
        self.tile_width.setSingleStep(10)
        self.tile_width.setPageStep(40)
        self.tile_width.setFixedWidth(110)
        self.tile_width.setAccessibleName("Thumbnail size")
        self.tile_width.setToolTip("Thumbnail size")
        self.tile_width.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        left, right = (
            (self._bar, self.text, self.pause),
            (self.others, self.skipped, self.tile_width),
        )
        content = QWidget()
        content.setLayout(
            row(*left, STRETCH, self.job, self.cancel, *right, margins=(10, 0, 10, 0), gap=10)
        )
        content.setFixedHeight(self.pause.sizeHint().height() + 2)
        self.addWidget(content, 1)
        commands.handle({"pause": self._toggle_pause, "skipped": self._show_skipped})
        self._library.status_changed.connect(self._show_library)
        self._library.changed.connect(self._show_library)
        self._files.worker.progressed.connect(self._show_job)
        self._files.worker.busy_changed.connect(self._show_working)
        self._show_library()
        self._show_working(False)

    def _toggle_pause(self) -> None:
        self._library.set_paused(not self._library.paused)

    def _show_skipped(self) -> None:
        files = [(each.path, each.reason) for each in self._library.inventory.skipped]
        note = "These could not be read. Each is tried again when it changes."
        show_problems(self.window(), "Skipped files", note, files)

    def _show_library(self) -> None:
        library = self._library
        inventory, status = library.inventory, library.status
        photos, is_working = inventory.photos, bool(status.stage) or library.paused
        self._bar.setVisible(bool(status.total))
        self._bar.setValue(round(_STEPS * status.share))
        self.pause.setVisible(is_working)
        self.pause.setText("Resume" if library.paused else "Pause")
        if is_working:
            self.text.setText(
                status.describe(paused=library.paused) if status.stage else "Indexing is paused"
            )
        elif not len(photos):
            self.text.setText("")
        elif not library.working:
            self.text.setText(f"{photos_and_videos(*photos.counts())} indexed")
        elif not self.text.text().endswith("indexed"):  # A routine rescan need not show.
            self.text.setText("Indexing")
        offline = int(photos.offline.sum())
        self.others.setText(f"{counted(offline, 'photo')} offline" if offline else "")
        self.skipped.setVisible(bool(inventory.skipped))
        self.skipped.setText(f"{counted(len(inventory.skipped), 'file')} skipped")

    def _show_job(self, stage: str, done: int, total: int) -> None:
        self.job.setText(f"{stage} {done:,} of {total:,}")

    def _show_working(self, is_working: bool) -> None:
        self.job.setText("Working…" if is_working else "")
        self.cancel.setVisible(is_working)
