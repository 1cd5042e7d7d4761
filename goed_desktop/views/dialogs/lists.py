"""Dialogs that only tell: files and reasons, shortcuts, and what the program is."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QWidget

from goed_desktop.base.text import printable
from goed_desktop.views.commands import MENUS, OTHER_KEYS
from goed_desktop.views.dialogs.simple import show_dialog
from goed_desktop.views.widgets import STRETCH, column, label, row


def show_problems(
    parent: QWidget, title: str, note: str, files: Sequence[tuple[Path, str]]
) -> None:
    text = "\n".join(f"{printable(str(path))}\n    {printable(reason)}" for path, reason in files)
    listing = QPlainTextEdit(text, readOnly=True, placeholderText="None.")
    listing.setAccessibleName(title)
    body = label(title, "heading"), label(note, "hint", wrap=True), listing
    show_dialog(parent, title, *body).resize(720, 440)


def show_shortcuts(parent: QWidget) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    groups = {
        title.lstrip("&"): {
            command.title.rstrip("…"): QKeySequence(command.keys[0]).toString(native)
            for command in commands
            if command and command.keys
        }
        for title, commands in MENUS.items()
    } | {"Also": OTHER_KEYS}

    def table(*titles: str) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setHorizontalSpacing(18)
        for title in titles:
            grid.addWidget(label(title, "heading"), grid.rowCount(), 0)
            for meaning, keys in groups[title].items():
                grid.addWidget(label(meaning), line := grid.rowCount(), 0)
                grid.addWidget(label(keys, "hint"), line, 1, Qt.AlignmentFlag.AlignRight)
            grid.setRowMinimumHeight(grid.rowCount(), 8)
        return grid

    pages = ("Search", "Also"), ("Photos", "Albums", "Edit"), ("File", "View", "Help")
    columns = (column(table(*titles), STRETCH) for titles in pages)
    show_dialog(parent, "Keyboard Shortcuts", row(*columns, gap=36), width=0)


def show_about(parent: QWidget) -> None:
    text = (
        "Finds every photo you mean by learning from a few answers. Your photos never leave "
        "this computer.\n\nFree software under the GNU General Public License, version 3 or "
        "later, with no warranty. It uses Qt, and the networks DINOv2 (Meta) and SigLIP (Google). "
        "Places are from GeoNames (geonames.org), under CC BY 4.0."
    )
    heading = label(f"GOED Desktop {version('goed-desktop')}", "heading")
    show_dialog(parent, "About GOED Desktop", heading, label(text, wrap=True), width=440)
