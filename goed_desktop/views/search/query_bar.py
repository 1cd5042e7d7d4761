"""What the search is after: words and examples."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QRect, QSize, Signal
from PySide6.QtGui import QGuiApplication, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QMenu, QWidget

from goed_desktop.base.errors import UserError
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.sample import Box, Sample
from goed_desktop.storage.exchange import SUFFIX
from goed_desktop.views.box.search_box import SearchBox
from goed_desktop.views.commands import Commands
from goed_desktop.views.dialogs.box import BoxDialog
from goed_desktop.views.dialogs.filters import FilterDialog
from goed_desktop.views.dialogs.method_settings import SearchSettingsDialog
from goed_desktop.views.dialogs.simple import (
    choose_files,
    present,
)
from goed_desktop.views.icons import icon
from goed_desktop.views.widgets import action_button, button, empty, row

_CHIPS_SHOWN = 3
_CHIP = QSize(40, 30)


class QueryBar(QWidget):
    """The bar above the photos. It also takes whatever is dropped or pasted on the window."""

    words_entered = Signal()

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace, self._commands = workspace, commands
        self._search = search = workspace.search
        self.words = SearchBox(workspace, commands)
        self.words.setMinimumWidth(180)
        self.words.textEdited.connect(workspace.box.note_typing)
        self.words.returnPressed.connect(self.enter)
        self.words.finished.connect(self.words_entered)
        self._chips, self._shown = row(gap=2), Query()
        self._settings = action_button(commands["method_settings"], "", "quiet", "settings")
        self._save = action_button(commands["save"], "", symbol="saved")
        from_file = action_button(commands["example_file"], "", "quiet", "photo")
        close = action_button(commands["close_search"], "", "quiet", "no")
        tools = from_file, self._settings, self._save, close
        self.setLayout(row(self.words, self._chips, *tools, gap=5))
        self.setMinimumHeight(_CHIP.height() + 6)
        choose = partial(choose_files, self, then=self._take_paths)
        commands.handle(
            {
                "words": self.words.select_everything,
                "paste": lambda: self.take(QGuiApplication.clipboard().mimeData()),
                "example_file": lambda: choose("Search from a Photo", ""),
                "import_search": lambda: choose("Import Search", f"Searches (*{SUFFIX})"),
                "filter": lambda: present(FilterDialog(self, search)),
                "method_settings": self._change_settings,
                "close_search": search.clear,
            }
        )
        search.changed.connect(self._show_query)
        workspace.saved.changed.connect(self._show_saved)
        self._show_query()
        self._show_saved()

    def enter(self, then: Callable[[Query], None] | None = None) -> None:
        self._workspace.box.enter(self.words.take_draft(), then)

    def show_settings(self, is_shown: bool) -> None:
        self._settings.setVisible(is_shown)

    def take(self, data: QMimeData | None) -> None:
        """Whatever was dropped or pasted: folders, photos, a picture or an exported search."""
        urls = data.urls() if data else []
        paths = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
        if paths:
            self._take_paths(paths)
        elif data and data.hasImage():
            self._take_photos([QImage(data.imageData())])
        else:
            raise UserError("That is not a photo or a folder on this computer")

    def _take_paths(self, paths: list[Path]) -> None:
        if folders := [str(path) for path in paths if path.is_dir()]:
            self._workspace.library.add(folders)
        for path in paths:
            if path.suffix == SUFFIX:
                self._workspace.saved.import_from(path)
        if photos := [path for path in paths if path.suffix != SUFFIX and not path.is_dir()]:
            self._take_photos(photos)

    def _take_photos(self, photos: list[Path] | list[QImage]) -> None:
        if not self._workspace.library.folders:
            raise UserError("Choose a folder of photos to search in first")
        # A search that has been answered or named is finished work; a new photo starts another.
        search = self._search
        search.search_like(
            photos, add=not (search.query.is_empty or search.query.marks or search.name)
        )

    def _choose_part(self, example: Sample) -> None:
        def use(box: Box | None) -> None:
            self._search.box_example(example, box)

        present(BoxDialog(self, self._workspace.pictures, example, use))

    def _change_settings(self) -> None:
        present(SearchSettingsDialog(self, self._search.query, self._search.set_method))

    def _show_saved(self) -> None:
        self._save.setText("Saved" if self._search.name else "Save as album")

    def _show_query(self) -> None:
        before, query = self._shown, self._search.query
        self._shown = query
        if query.examples != before.examples:
            self._show_examples(query.examples)
        self._commands.enable(self._search.id, "export_search")
        self._commands.enable(self._search.id or query.scope.has_filters, "save", "close_search")

    def _show_examples(self, examples: tuple[Sample, ...]) -> None:
        empty(self._chips)
        for example in examples[:_CHIPS_SHOWN]:
            name = f"Example: {example.path.name or 'a pasted or imported photo'}"
            chip = button("", menu := QMenu(), "quiet", name=name)
            menu.setParent(chip, menu.windowFlags())
            self._fill(menu, example)
            chip.setStyleSheet("QPushButton { padding: 1px 19px 1px 1px; }")
            chip.setIcon(_picture(example))
            chip.setIconSize(_CHIP)
            self._chips.addWidget(chip)
        if rest := examples[_CHIPS_SHOWN:]:
            more = button(f"+{len(rest)}", menu := QMenu(), name="More examples")
            menu.setParent(more, menu.windowFlags())
            for number, example in enumerate(rest, _CHIPS_SHOWN + 1):
                self._fill(menu.addMenu(_picture(example), f"Example {number}"), example)
            self._chips.addWidget(more)

    def _fill(self, menu: QMenu, example: Sample) -> None:
        part = menu.addAction("Choose a Part…", partial(self._choose_part, example))
        part.setEnabled(bool(example.preview))
        menu.addAction("Remove Example", lambda: self._search.remove_example(example))


def _picture(example: Sample) -> QIcon:
    pixmap = QPixmap()
    if not (example.preview and pixmap.loadFromData(example.preview)):
        return icon("photo")
    if box := example.box:
        if not example.is_cropped:  # A click: show what is around it.
            x, y = (min(max(each - 0.15, 0), 0.7) for each in box[:2])
            box = x, y, x + 0.3, y + 0.3
        sides = pixmap.width(), pixmap.height()
        left, top, right, bottom = (int(a * b) for a, b in zip(box, sides * 2, strict=True))
        pixmap = pixmap.copy(QRect(left, top, right - left + 1, bottom - top + 1))
    return QIcon(pixmap)
