"""What users do with the photos they found. Nothing here ever overwrites a photo.

An action plans a `Change` for each family of photos, and a `Runner` takes it through the journal.
"""

from goed_desktop.actions.albums import album_folders
from goed_desktop.actions.desktop import open_photo, show_in_file_manager
from goed_desktop.actions.export import write_csv, write_new, write_path_list
from goed_desktop.actions.keywords import write_keyword
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner, exclusive_runner
from goed_desktop.actions.transfer import copy_photos, link_photos, move_photos
from goed_desktop.actions.trash import Preview, preview, trash_photos
from goed_desktop.actions.undo import is_unfinished, recover, undo, undoable_actions
from goed_desktop.base.paths import refuse_package

__all__ = [
    "ActionResult",
    "Preview",
    "Runner",
    "Verb",
    "album_folders",
    "copy_photos",
    "exclusive_runner",
    "is_unfinished",
    "link_photos",
    "move_photos",
    "open_photo",
    "preview",
    "recover",
    "refuse_package",
    "show_in_file_manager",
    "trash_photos",
    "undo",
    "undoable_actions",
    "write_csv",
    "write_keyword",
    "write_new",
    "write_path_list",
]
