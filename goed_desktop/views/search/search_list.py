"""The sidebar's albums and recent searches. Photos can be dropped on an album."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QSize, Qt
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeySequence,
    QShortcut,
)
from PySide6.QtWidgets import QTreeWidgetItem

from goed_desktop.base.errors import UserError
from goed_desktop.models.workspace import Workspace
from goed_desktop.storage.exchange import SUFFIX
from goed_desktop.storage.store import Entry
from goed_desktop.views.albums.covers import count_of, cover_icon
from goed_desktop.views.commands import Commands, Handlers
from goed_desktop.views.dialogs.simple import ask_text, choose_target
from goed_desktop.views.icons import padded_icon
from goed_desktop.views.name_list import NameList
from goed_desktop.views.toast import Toast
from goed_desktop.views.widgets import label

_COVER = 26


class SearchList(NameList):
    """Keys are the searches' ids."""

    def __init__(self, workspace: Workspace, commands: Commands, toast: Toast) -> None:
        super().__init__("Albums and searches")
        self._workspace, self._saved, self._toast = workspace, workspace.saved, toast
        self._search = search = workspace.search
        self._drop_target: QTreeWidgetItem | None = None
        self.hint = label("Your searches and albums will be listed here.", "hint", wrap=True)
        self.setObjectName("searches")
        self.setRootIsDecorated(False)
        self.setIconSize(QSize(_COVER, _COVER))
        self.setAcceptDrops(True)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda item: workspace.open_album(self.key_of(item)))
        shortcut = QShortcut(
            QKeySequence("Delete"), self, context=Qt.ShortcutContext.WidgetShortcut
        )
        shortcut.activated.connect(self._delete_current)
        commands.handle({"save": self._save, "rename_album": self._rename_current})
        commands.handle({"export_search": lambda: self._export(search.id)})
        self._saved.changed.connect(self.show_entries)
        workspace.albums.changed.connect(self._show_albums)
        workspace.thumbnails.loaded.connect(self._show_arrivals)
        workspace.additions.done.connect(self._offer_undo)

    def show_entries(self) -> None:
        entries, position = self._saved.entries(), self.verticalScrollBar().value()
        self.hint.setVisible(not entries)
        self.clear()
        self._keys, self._drop_target = [], None
        saved = sorted((e for e in entries if e.name), key=lambda each: str(each.name).casefold())
        for entry in (*saved, *(each for each in entries if not each.name)):
            when = QDateTime.fromSecsSinceEpoch(int(entry.changed)).toString("d MMM, HH:mm")
            like = entry.example.name and f"Like {entry.example.name}"
            name = entry.name or entry.text[:100] or like or self._unnamed(entry)
            hint = f"{name}\n{'Album' if entry.name else 'Recent search'}, last changed {when}"
            self.addTopLevelItem(item := self._item(entry.id, "recent", name, "", hint))
            item.setIcon(0, padded_icon("recent", _COVER, self.devicePixelRatioF()))
            if entry.id == self._search.id:
                self.setCurrentItem(item)
        self._show_albums()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def _unnamed(self, entry: Entry) -> str:
        """For a search with no words to look for, and no example that has a file name."""
        if avoid := self._workspace.store.load(entry.id).avoid[:100]:
            return f"Without {avoid}"
        return "Like the photos you chose" if entry.marks else "Like a pasted photo"

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(
            url.isLocalFile() and not Path(url.toLocalFile()).is_dir()
            for url in event.mimeData().urls()
        ):
            event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # It scrolls near the edges.
        item = self.itemAt(event.position().toPoint())
        self._aim_at(item if item and self._workspace.albums.get(self.key_of(item)) else None)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(self._drop_target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._aim_at(None)

    def dropEvent(self, event: QDropEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        self.dragLeaveEvent(QDragLeaveEvent())
        if item and (album := self._workspace.albums.get(self.key_of(item))):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            paths = [
                Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()
            ]
            self._workspace.additions.add(album.name, paths)

    def _aim_at(self, item: QTreeWidgetItem | None) -> None:
        self._drop_target = item
        self.viewport().update()

    def _ringed(self) -> QTreeWidgetItem | None:
        return self._drop_target or super()._ringed()

    def _show_arrivals(self, files: set[int]) -> None:
        shown = (album.matches for album in self._workspace.albums.all if album.matches)
        if any(matches.photos.file[matches.rows[0]] in files for matches in shown):
            self._show_albums()

    def _show_albums(self) -> None:
        thumbnails, ratio = self._workspace.thumbnails, self.devicePixelRatioF()
        for place, key in enumerate(self._keys):
            if (album := self._workspace.albums.get(key)) and (item := self.topLevelItem(place)):
                count = "" if album.matches is None else f"{album.count:,}"
                item.setIcon(0, cover_icon(thumbnails, album.matches, _COVER, ratio))
                waiting = album.waiting
                item.setText(1, f"{count} •" if waiting else count)
                item.setToolTip(1, count_of(album) + f", and {waiting:,} suggested" * bool(waiting))
                font = self.font()
                font.setBold(bool(waiting))
                item.setFont(1, font)

    def _menu_of(self, key: int, name: str) -> list[Handlers]:
        keep = {
            "Rename…": partial(self._rename, key),
            "Duplicate": partial(self._saved.duplicate, key),
            "Export the Search…": partial(self._export, key),
        }
        return [keep, {f"Delete {name}": partial(self._delete, key)}]

    def _save(self) -> None:
        """An album that still waits for its first list takes what is on show."""
        if self._search.name and not self._search.query.is_exact:
            self._workspace.results.keep_matches()
        else:
            self._rename(self._search.id)

    def _rename_current(self) -> None:
        """Wherever the focus is: a click on an album hands it to the photos."""
        item = self.currentItem() if self.hasFocus() else None
        if not (search := self.key_of(item) if item else self._search.id):
            raise UserError("Open the album that you want to rename")
        self._rename(search)

    def _rename(self, search: int | None) -> None:
        detail = "The album holds these matches, and suggests others that fit. No file is moved."
        if entry := self._workspace.store.entry(search):
            save = partial(self._saved.rename, entry.id)
            detail = "Its photos stay as they are." if entry.name else detail
        else:
            detail, save = (
                "It will hold every photo that fits these filters.",
                partial(self._saved.save_list),
            )
        name = self._search.proposed_name(search)
        ask_text(self.window(), "Name this album", detail, name, "Save", save)

    def _delete_current(self) -> None:
        if item := self.currentItem():
            self._delete(self.key_of(item))

    def _delete(self, search: int) -> None:
        is_album = self._workspace.albums.get(search)
        self._saved.delete(search)
        self._offer_undo(
            "The album is deleted. Its photos stay where they are."
            if is_album
            else "The search is deleted."
        )

    def _offer_undo(self, text: str) -> None:
        self._toast.say(text, "Undo", self._workspace.history.undoer(), brief=True)

    def _export(self, search: int | None) -> None:
        if entry := self._workspace.store.entry(search):
            name, export = (
                f"{entry.name or 'search'}{SUFFIX}",
                partial(self._saved.export_to, entry.id),
            )
            choose_target(self.window(), "Export Search", name, export)
