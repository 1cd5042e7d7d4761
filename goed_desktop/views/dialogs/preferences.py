"""Settings: the look, the features, the folders and the disk."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from goed_desktop.base.text import megabytes, printable
from goed_desktop.library.features import FEATURES
from goed_desktop.models.workspace import Workspace
from goed_desktop.views.dialogs.simple import confirm, framed
from goed_desktop.views.theme import THEMES, apply_theme
from goed_desktop.views.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    choice,
    column,
    empty,
    form,
    label,
    row,
    select,
)


class PreferencesDialog(QDialog):
    """Each change takes effect at once."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._store, self._library = workspace.store, workspace.library
        self._disk = workspace.disk
        theme = choice("Appearance", THEMES, self._set_theme)
        select(theme, self._store.preference("theme", "system"))
        titles = {name: each.title for name, each in FEATURES.items() if name != "words"}
        features = choice("Compare photos by", titles, self._library.use_features)
        select(features, self._library.features)
        self._summary, self._folders = label(role="hint", wrap=True), column(gap=0)
        size = megabytes(FEATURES["words"].download_bytes)
        self.words = QCheckBox(f"Search by words (a download of {size}, once)")
        self.words.clicked.connect(self._library.use_words)
        self.text = QCheckBox("Read the text in photos, in the background")
        self.text.setChecked(workspace.text.is_on)
        self.text.clicked.connect(workspace.text.turn_on)
        self.cache_size, self.models_size = label("…"), label("…")
        clear_cache = button("Clear…", self._clear_cache, name="Clear the cache")
        clear_models = button("Remove…", self._clear_models, name="Remove the downloads")
        general = form(
            ("Appearance", row(theme, STRETCH)),
            ("Compare photos by", row(features, STRETCH)),
            ("", self._summary),
            ("", self.words),
            ("", self.text),
        )
        disk = form(
            ("Cache", row(self.cache_size, STRETCH, clear_cache)),
            ("Downloads", row(self.models_size, STRETCH, clear_models)),
        )
        folders, space = label("Folders", "heading"), label("Disk space", "heading")
        framed(self, "Settings", general, folders, self._folders, space, disk)
        self.setMinimumWidth(620)
        self._library.opened.connect(self._show_library)
        self._disk.measured.connect(self._show_sizes)
        self._show_library()
        self._disk.measure()

    def _set_theme(self, theme: str) -> None:
        self._store.prefer("theme", theme)
        apply_theme(theme)

    def _show_sizes(self, cache: int, models: int) -> None:
        self.cache_size.setText(f"{megabytes(cache)} of thumbnails and index")
        self.models_size.setText(megabytes(models))

    def _show_library(self) -> None:
        library = self._library
        self.words.setChecked(library.has_words)
        self._summary.setText(FEATURES[library.features].summary)
        empty(self._folders)
        known = [*library.folders, *(folder for each in library.recent for folder in each)]
        for folder in dict.fromkeys(known):
            self._add_folder(
                folder, "Forget…", partial(confirm_forgetting, self, library.forget, folder)
            )
        for folder in library.excluded:
            self._add_folder(f"{folder} (left out)", "Include", partial(library.include, folder))
        if not self._folders.count():
            self._folders.addWidget(label("None yet.", "hint"))

    def _add_folder(self, text: str, verb: str, act: Callable[[], object]) -> None:
        line, name = QWidget(), ElidedLabel()
        name.setText(printable(text))
        line.setLayout(
            row(name, STRETCH, button(verb, act, name=f"{verb} {text}"), margins=(0, 2, 0, 2))
        )
        self._folders.addWidget(line)

    def _clear_cache(self) -> None:
        detail = "Photos, searches and marks are kept. Open folders will be indexed again."
        confirm(self, "Clear the cache?", detail, "Clear", self._disk.clear_cache)

    def _clear_models(self) -> None:
        detail = "Words and faces are turned off. What is needed later is downloaded again."
        confirm(self, "Remove the downloads?", detail, "Remove", self._disk.clear_models)


def confirm_forgetting(parent: QWidget, forget: Callable[[str], object], folder: str) -> None:
    detail = "Its thumbnails, index and text are removed. The photos and your marks are kept."
    confirm(parent, f"Forget {printable(folder)}?", detail, "Forget", partial(forget, folder))
