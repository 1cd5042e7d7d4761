"""Choosing where and how to export all albums. It remembers, so that topping up is one click."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from goed_desktop.base.text import counted, printable
from goed_desktop.library.walk import is_within
from goed_desktop.models.albums.export import export_albums
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.album import Album
from goed_desktop.views.albums.covers import count_of
from goed_desktop.views.dialogs.simple import choose_folder, framed
from goed_desktop.views.widgets import ElidedLabel, button, choice, form, label, row, select

_KINDS = {False: "Copies", True: "Links, which take no space"}
_ADVICE = (
    "Each album gets a folder. Exporting again adds only what is new, and never removes a file."
)


class ExportDialog(QDialog):
    """The albums to export, each with a tick."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setMinimumWidth(520)
        self._workspace, self._listed = workspace, workspace.albums.all
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.HomeLocation)
        usual = {"folder": str(Path(documents, "Albums")), "links": False, "left out": []}
        last = usual | workspace.store.preference("album export", {})
        self.folder, self._path = (
            Path(last["folder"]),
            ElidedLabel(mode=Qt.TextElideMode.ElideMiddle),
        )
        self.kind = choice("Export as", _KINDS)
        select(self.kind, last["links"])
        self.list = QListWidget()
        self.list.setObjectName("ticks")
        self.list.setAccessibleName("Albums to export")
        for album in self._listed:
            item = QListWidgetItem(self.list)
            is_out = album.id in last["left out"]
            item.setCheckState(Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked)
        self._note = label(role="hint", wrap=True)
        place = row(self._path, button("Choose…", self._choose), grow=self._path)
        heading, advice = label("Export albums", "heading"), label(_ADVICE, "hint", wrap=True)
        body = (
            heading,
            advice,
            self.list,
            form(("To", place), ("As", self.kind)),
            self._note,
        )
        buttons = framed(self, "Export Albums", *body, verb="Export")
        [self.export] = [each for each in buttons.buttons() if each.property("role")]
        self._show()
        self.list.itemChanged.connect(self._show)
        workspace.albums.changed.connect(self._show)
        workspace.albums.worker.busy_changed.connect(self._show)
        self.accepted.connect(self._export)

    def _ticked(self) -> list[Album]:
        ticks = (self.list.item(place).checkState() for place in range(self.list.count()))
        ids = [
            a.id
            for a, tick in zip(self._listed, ticks, strict=True)
            if tick == Qt.CheckState.Checked
        ]
        return [album for album in self._workspace.albums.all if album.id in ids]

    def _choose(self) -> None:
        def use(folder: Path) -> None:
            self.folder = folder
            self._show()

        start = self.folder if self.folder.is_dir() else self.folder.parent
        choose_folder(self, "Export Albums to…", str(start), use)

    def _show(self) -> None:
        albums, library = self._workspace.albums, self._workspace.library
        for place, listed in enumerate(self._listed):
            album = albums.get(listed.id) or listed
            self.list.item(place).setText(f"{printable(album.name)}  ·  {count_of(album)}")
        self._path.setText(printable(str(self.folder)))
        notes = []
        if waiting := sum(album.waiting for album in self._ticked()):
            notes.append(f"Left out until you keep them: {counted(waiting, 'suggestion')}.")
        if is_within(str(self.folder), library.folders):
            notes.append(
                "The new folders will be left out of your library, so that no photo shows twice."
            )
        if (library.indexing and not library.complete) or library.status.lacks():
            notes.append("Not all photos are indexed yet. Export again later to add the rest.")
        self._note.setText(" ".join(notes))
        self._note.setVisible(bool(notes))
        self.export.setEnabled(albums.is_counted and any(album.count for album in self._ticked()))

    def _export(self) -> None:
        ticked, links = self._ticked(), bool(self.kind.currentData())
        left_out = sorted({album.id for album in self._listed} - {album.id for album in ticked})
        chosen = {"folder": str(self.folder), "links": links, "left out": left_out}
        self._workspace.store.prefer("album export", chosen)
        export_albums(self._workspace, ticked, self.folder, links=links)
