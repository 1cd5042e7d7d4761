"""What users do with the photos they found. Nothing here ever overwrites a file."""

from goed_desktop.actions.desktop import open_photo, show_in_file_manager
from goed_desktop.actions.export import write_csv, write_new, write_path_list
from goed_desktop.actions.keywords import write_keyword
from goed_desktop.actions.report import Report
from goed_desktop.actions.transfer import copy_photos, link_photos, move_photos, undo_move
from goed_desktop.actions.trash import trash_photos

__all__ = [
    "Report",
    "copy_photos",
    "link_photos",
    "move_photos",
    "open_photo",
    "show_in_file_manager",
    "trash_photos",
    "undo_move",
    "write_csv",
    "write_keyword",
    "write_new",
    "write_path_list",
]
