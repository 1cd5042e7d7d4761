"""The folders that a user names, and the files in them."""

import os
import time
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from threading import Lock

from goed_desktop.base.crashes import culprits
from goed_desktop.base.errors import UserError
from goed_desktop.base.locations import cache_folder, data_folder
from goed_desktop.base.paths import absolute
from goed_desktop.base.progress import Progress, silent
from goed_desktop.library.catalogue import (
    FILE_AT,
    State,
    catalogue,
    file_key,
    repairing,
    state_of_folders,
)
from goed_desktop.library.inventory import read_inventory, save_snapshot
from goed_desktop.library.photos import Inventory
from goed_desktop.library.scan import scan
from goed_desktop.library.walk import KnownFiles, is_clutter_folder, is_within

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


class Folders:
    """Some top folders, less the subfolders that are left out. Any thread may use it."""

    def __init__(
        self,
        roots: Paths,
        excluded: Paths = (),
        known_files: Mapping[str, KnownFiles] | None = None,
    ) -> None:
        self.roots = _outermost(_absolute(roots))
        self.excluded = [each for path in _listed(excluded) for each in self._inside(path)]
        self._known_files, self._inventory, self._lock = known_files or {}, Inventory(), Lock()
        self._state: object = None
        self.scan_seconds: float | None = None
        """How long the last scan took, if there has been one."""
        self.renamed: list[str] = []
        """The new names that it found for left-out folders."""
        for path in culprits():  # Before anything can read it again.
            repairing(partial(_skip, path))

    def scan(self, progress: Progress = silent) -> None:
        """List the files."""
        started = time.monotonic()
        excluded = [*self.excluded, str(cache_folder()), str(data_folder())]
        self.renamed = repairing(lambda: scan(self.roots, excluded, self._known_files, progress))
        self.scan_seconds = time.monotonic() - started

    def inventory(self) -> Inventory:
        """The files found so far, indexed or not."""

        def renewed() -> Inventory:
            with catalogue() as db:
                state = state_of_folders(db)
            if state != self._state:
                self._inventory = read_inventory(self.roots, self.excluded, self._inventory)
                self._state = state
            return self._inventory

        with self._lock:
            return repairing(renewed)

    def save_snapshot(self) -> None:
        save_snapshot(self.roots, self.excluded, self.inventory())

    def check(self) -> None:
        for root in self.roots:
            if os.path.isdir(root):
                continue
            if os.path.exists(root):
                raise UserError(f"Not a folder: {root}")
            if not self.inventory().photos.within(root).any():  # Else its drive is unplugged.
                raise UserError(f"No such folder: {root}")

    def why_empty(self) -> UserError:
        inventory, where = self.inventory(), ", ".join(self.roots)
        if offline := int(inventory.photos.offline.sum()):
            advice = f"is its drive connected? {offline} photos are offline"
            return UserError(f"{where} is missing or empty; {advice}")
        if first := next(iter(inventory.skipped), None):
            return UserError(
                f"No photos in {where} can be read ({first.path.name}: {first.reason})"
            )
        return UserError(f"No photos in {where}")

    def _inside(self, path: PathLike) -> list[str]:
        """A path may be relative to the working folder or to a top folder."""
        readings = _absolute([path, *(Path(root, path) for root in self.roots)])
        inside = [each for each in readings if is_within(each, self.roots)]
        if found := [each for each in inside if os.path.isabs(path) or os.path.isdir(each)]:
            return found
        raise UserError(f"Cannot exclude {path}: it is not a folder inside {', '.join(self.roots)}")


def _skip(path: Path) -> None:
    with catalogue() as db:
        db.execute(
            f"UPDATE files SET state = {State.UNREADABLE:d}, problem = :problem WHERE {FILE_AT}",
            file_key(path) | {"problem": "reading it crashed the program"},
        )


def _listed(paths: Paths) -> Iterable[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def _absolute(paths: Paths) -> list[str]:
    return list(dict.fromkeys(absolute(os.path.expanduser(path)) for path in _listed(paths)))


def _outermost(folders: list[str]) -> list[str]:
    """Without the folders that a scan of another would reach."""

    def is_reached(folder: str, root: str) -> bool:
        between = [folder, *(str(up) for up in Path(folder).parents if is_within(str(up), [root]))]
        hidden = any(is_clutter_folder(step) for step in between if step != root)
        return folder != root and is_within(folder, [root]) and not hidden

    return [each for each in folders if not any(is_reached(each, root) for root in folders)]
