"""One file of a group: its picture, its facts, and whether it is kept."""

import os

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage, QTransform
from PySide6.QtWidgets import QCheckBox, QFrame, QSizePolicy

from goed_desktop.base.text import clock_time, file_size, printable
from goed_desktop.library.copies.judge import Judge
from goed_desktop.models.viewer.picture_model import LoadedPhoto, PictureModel
from goed_desktop.models.worker import Worker
from goed_desktop.organise.clean_up.members import Member
from goed_desktop.organise.clean_up.proposals import Group
from goed_desktop.search.query.sample import Sample
from goed_desktop.views.clean_up.linked_canvas import LinkedCanvas
from goed_desktop.views.widgets import STRETCH, ElidedLabel, button, column, label, row, tooltip

_SIDE, _ZOOMED_SIDE = 1000, 4000


class Card(QFrame):
    """A turned copy is shown the same way up as the best, so that zooming shows the same spot."""

    chosen = Signal(Group)

    def __init__(self, key: int, workers_parent: QObject) -> None:
        super().__init__()
        self._pictures, self._turner = PictureModel(workers_parent), Worker(workers_parent)
        self._shown: tuple[Group, Member] | None = None
        self._turns = 0
        self.canvas, self.keep = LinkedCanvas(), QCheckBox("Keep")
        self.name, self.details = ElidedLabel(mode=Qt.TextElideMode.ElideMiddle), ElidedLabel()
        self.folder = ElidedLabel("hint", Qt.TextElideMode.ElideLeft)
        self.note = label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setFixedHeight(3 * self.note.fontMetrics().lineSpacing())
        self.keep.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.keep.setToolTip(tooltip(f"Keep this file, or let it go ({key})"))
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.only = button("Only this", self._keep_only, "quiet", name="Keep only this one")
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        head = row(self.keep, STRETCH, self.only)
        about = column(self.name, self.details, self.folder, self.note, gap=2)
        self.setLayout(column(head, self.canvas, about, margins=(10, 6, 10, 6), grow=self.canvas))
        self.keep.clicked.connect(self._toggle)
        self._pictures.loaded.connect(self._show_picture)
        self.canvas.zoomed_in.connect(self._load_sharper)

    def show_member(self, group: Group, member: Member) -> None:
        before, self._shown = self._shown, (group, member)
        photos, is_kept = group.photos, member not in group.going
        folder, name = map(printable, os.path.split(member.path))
        self.name.setText(name + " + RAW" * bool(member.raws))
        self.folder.setText(folder)
        self.setToolTip(tooltip(member.path))
        size = f"{photos.width[member.row]:,} × {photos.height[member.row]:,}"
        if photos.video[member.row]:
            size = f"Video, {clock_time(round(photos.duration[member.row]))}  ·  {size}"
        self.details.setText(f"{size}  ·  {file_size(member.size)}")
        self.note.setText(printable(_note(group, member)))
        self.keep.setChecked(is_kept)
        self.keep.setAccessibleName(f"Keep {name}. {self.details.text()}. {self.note.text()}")
        self.keep.setEnabled(bool(group.reason) and group.toggled(member) is not group)
        self.only.setEnabled(bool(group.reason) and group.keeping_only(member).going != group.going)
        self.setProperty("kept", is_kept and bool(group.reason))
        self.style().polish(self)
        if not before or _file(*before) != _file(group, member):
            self.canvas.show_image(QImage())
            self._pictures.stop()
            self._turner.submit(lambda _: _turns(group, member), self._load)

    def _load(self, turns: int) -> None:
        if self._shown:
            self._turns = turns
            self._pictures.load(
                _file(*self._shown), _ZOOMED_SIDE if self.canvas.zoom > 1 else _SIDE
            )

    def _load_sharper(self) -> None:
        if self._shown and self.isVisible():
            self._pictures.load_original(_file(*self._shown), _ZOOMED_SIDE)

    def _show_picture(self, loaded: LoadedPhoto) -> None:
        self.canvas.show_image(loaded.image.transformed(QTransform().rotate(-90 * self._turns)))
        if self._turns and not self.details.text().endswith("turned"):
            self.details.setText(f"{self.details.text()}  ·  turned")

    def _toggle(self) -> None:
        if self._shown:
            self.chosen.emit(self._shown[0].toggled(self._shown[1]))

    def _keep_only(self) -> None:
        if self._shown:
            self.chosen.emit(self._shown[0].keeping_only(self._shown[1]))


def _file(group: Group, member: Member) -> Sample:
    return Sample.at(group.photos, member.row)


def _turns(group: Group, member: Member) -> int:
    try:
        return Judge(group.photos).best_turn(member.row, group.members[0].row)[1]
    except (OSError, ValueError):  # The viewer's own loading says what is wrong.
        return 0


def _note(group: Group, member: Member) -> str:
    if not group.reason:
        return "Measuring sharpness…"
    keeper = group.keeper_of(member)
    if member in group.going:
        flaw = "Your choice" if group.members[0] in group.going else group.flaws[member]
        return f"To the trash. {group.objection(member, keeper) or flaw}."
    if member is group.members[0]:
        return f"{group.reason}."
    objection = member is not keeper and group.objection(member, keeper)
    return f"{objection or 'Your choice'}."
