"""The table of commands. Menus, shortcuts and the shortcut sheet are all made from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget


@dataclass(frozen=True)
class Command:
    """One menu item."""

    name: str
    title: str
    keys: tuple[str, ...] = ()
    in_grid: bool = False
    """Its keys work only while a grid of photos has the focus, so that buttons keep theirs."""


def _anywhere(name: str, title: str, *keys: str) -> Command:
    return Command(name, title, keys)


def _in_grid(name: str, title: str, *keys: str) -> Command:
    return Command(name, title, keys, in_grid=True)


MENUS: dict[str, list[Command | None]] = {
    "&File": [
        _anywhere("open_folder", "Open Folder…", "Ctrl+O"),
        _anywhere("add_folder", "Add Folder…", "Ctrl+Shift+O"),
        _anywhere("rescan", "Look for New or Changed Photos", "Ctrl+R"),
        _anywhere("pause", "Pause or Resume Indexing", "Ctrl+P"),
        None,
        _anywhere("import_search", "Import Search…"),
        _anywhere("export_search", "Export Search…"),
        _anywhere("back_up", "Back Up Searches…"),
        _anywhere("restore", "Restore Searches…"),
        None,
        _anywhere("stop_faces", "Turn Faces Off"),
        _anywhere("erase_faces", "Erase All Face Data…"),
        None,
        _anywhere("settings", "Settings…", "Ctrl+,"),
        _anywhere("quit", "Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        _anywhere("undo", "Undo", "Ctrl+Z"),
        _anywhere("redo", "Redo", "Ctrl+Shift+Z", "Ctrl+Y"),
        None,
        _in_grid("copy", "Copy", "Ctrl+C"),
        _anywhere("paste", "Search from Pasted Photo", "Ctrl+V"),
        None,
        _in_grid("select_all", "Select All", "Ctrl+A"),
        _anywhere("select_matches", "Select Matches", "Ctrl+Shift+A"),
        _in_grid("toggle_selected", "Select or Deselect Photo", "X"),
        _in_grid("deselect", "Deselect All", "Esc"),
    ],
    "&Search": [
        _anywhere("words", "Type a Search", "Ctrl+F"),
        _anywhere("within", "Search Within the Matches", "Ctrl+Return"),
        _anywhere("reword", "Change Words, Keeping Answers", "Alt+Return"),
        _in_grid("similar", "Find More Like This", "F"),
        _in_grid("add_example", "Also Look for Photos Like This", "Shift+F"),
        _anywhere("example_file", "Search from a Photo File…", "Ctrl+L"),
        None,
        _in_grid("yes", "Yes", "Y"),
        _in_grid("no", "No", "N"),
        _in_grid("unsure", "Not Sure", "U"),
        _in_grid("unmark", "Take Back the Answer", "Backspace"),
        None,
        _anywhere("questions", "Show or Hide the Questions", "Ctrl+T"),
        _in_grid("rest_are_no", "No to the Rest", "R"),
        _in_grid("rest_are_yes", "Yes to the Rest", "Shift+Y"),
        _in_grid("next_round", "Skip the Rest", "Return", "Enter"),
        _anywhere("update", "Update Results", "F5"),
        None,
        _in_grid("end_here", "Matches End with This Photo", "L"),
        _anywhere("reset_line", "Reset Where Matches End"),
        None,
        _anywhere("filter", "Filter…", "Ctrl+Shift+F"),
        _in_grid("around", "Show the Photos Around This One", "A"),
        _in_grid("near", "Only Photos Taken Near This", "G"),
        _anywhere("method_settings", "Search Settings…"),
        None,
        _anywhere("save", "Save as Album…", "Ctrl+S"),
        _anywhere("close_search", "Close Search", "Ctrl+W"),
    ],
    "&Albums": [
        _anywhere("sort_into_albums", "Sort into Albums…", "Ctrl+N"),
        _in_grid("add_to_album", "Add to Album…", "Shift+A"),
        _in_grid("favourite", "Favourite", "."),
        _in_grid("remove_from_album", "Remove from Album", "Ctrl+Delete"),
        None,
        _anywhere("rename_album", "Rename Album…", "F2"),
        _anywhere("improve", "Improve This Album", "Ctrl+I"),
        _anywhere("gallery", "Back to the Album", "Ctrl+Shift+I"),
        None,
        _anywhere("export_albums", "Export All Albums…", "Ctrl+Shift+E"),
    ],
    "&Photos": [
        _in_grid("view", "View", "Space"),
        _in_grid("slideshow", "Slideshow", "Shift+Space"),
        _in_grid("open", "Open in Another App", "O"),
        _in_grid("reveal", "Show in File Manager", "Shift+O"),
        _in_grid("stack", "Open or Close Stack", "S"),
        None,
        _anywhere("copy_to", "Copy to Folder…", "Ctrl+E"),
        _anywhere("link_to", "Put Links in a Folder…"),
        _anywhere("move_to", "Move to Folder…", "Ctrl+Shift+M"),
        None,
        _anywhere("export_csv", "Export a Spreadsheet (CSV)…"),
        _anywhere("export_list", "Export a List of the Files…"),
        _anywhere("keyword", "Add a Keyword…", "Ctrl+K"),
        _anywhere("write_names", "Save Names for Other Programs…"),
        _anywhere("set_date", "Change Date…", "Ctrl+D"),
        None,
        _in_grid("trash", "Move to Trash…", "Delete", "Ctrl+Backspace"),
    ],
    "&View": [
        _anywhere("show_search", "Search", "Ctrl+1"),
        _anywhere("show_compare", "Compare", "Ctrl+2"),
        _anywhere("show_albums", "Albums", "Ctrl+3"),
        _anywhere("show_clean_up", "Clean Up", "Ctrl+4"),
        _anywhere("show_people", "People", "Ctrl+5"),
        None,
        _anywhere("next_area", "Go to Next Area", "F6"),
        _anywhere("go_to_line", "Go to Where Matches End", "Ctrl+G"),
        None,
        _anywhere("larger", "Larger Thumbnails", "Ctrl++", "Ctrl+="),
        _anywhere("smaller", "Smaller Thumbnails", "Ctrl+-"),
    ],
    "&Help": [
        _anywhere("shortcuts", "Keyboard Shortcuts", "F1", "Ctrl+/"),
        _anywhere("skipped", "Skipped Files"),
        _anywhere("log", "Open the Log"),
        _anywhere("about", "About GOED Desktop"),
    ],
}
OTHER_KEYS = {
    "Yes to the question with that number": "1 … 9, 0",
    "Find more of the thing under the pointer": "Alt+Click",
    "Move among photos; with Shift, select": "Arrows",
    "Zoom in the viewer and in Clean up": "+, −, Z",
    "In the viewer: details; outline; full screen": "I; W; F11",
    "In a video: back, pause, on, mute": "J, K, L, M",
    "In Clean up, keep a file or let it go": "1 … 4",
    "While sorting, tick an album; none; next photo": "1 … 9; 0; Enter",
    "In People: rename, merge, hide, check, someone else": "F2, M, H, C, S",
    "In the viewer, the people in the photo": "P",
}
COMMANDS = {command.name: command for menu in MENUS.values() for command in menu if command}
Handlers = Mapping[str, Callable[[], object]]


class Commands(dict[str, QAction]):
    """The window's actions by name, each in its menu."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        for title, commands in MENUS.items():
            menu = self.menus[title] = window.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                action = self[command.name] = menu.addAction(command.title)
                action.setShortcuts([QKeySequence(keys) for keys in command.keys])
                action.setAutoRepeat(command.name in ("undo", "redo", "larger", "smaller"))
                if command.in_grid:
                    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def handle(self, handlers: Handlers) -> None:
        for name, handler in handlers.items():
            self[name].triggered.connect(lambda _=False, run=handler: run())

    def enable(self, enabled: object, *names: str) -> None:
        for name in names:
            self[name].setEnabled(bool(enabled))

    def lend_to(self, grid: QWidget) -> None:
        grid.addActions([self[name] for name, command in COMMANDS.items() if command.in_grid])

    def fill(self, menu: QMenu, *names: str) -> QMenu:
        """Add these commands to a menu; "-" is a separator."""
        for name in names:
            if name == "-":
                menu.addSeparator()
            else:
                menu.addAction(self[name])
        return menu
