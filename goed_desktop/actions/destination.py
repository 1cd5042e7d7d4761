"""Naming files in the folder that they go to, and finding those that are there already."""

import os
from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path

from goed_desktop.actions import files
from goed_desktop.actions.sidecars import Companion
from goed_desktop.library.companions import NameIndex, renamed
from goed_desktop.library.companions import companions as companions_by_name
from goed_desktop.media.hashing import whole_hash

Targets = dict[Path, Path]
"""Where each file goes."""


class Destination:
    """Lists the folder once, so whoever puts a file in it must call `add`."""

    def __init__(self, folder: Path, *, links_count: bool = False) -> None:
        self.folder, self._links_count = folder, links_count
        self._unsized = os.listdir(folder) if folder.is_dir() else []
        self._names = NameIndex(self._unsized)
        self._unread: dict[int, list[Path]] = defaultdict(list)
        self._by_bytes: dict[int, list[Path]] = defaultdict(list)
        self._last_numbers: dict[str, int] = {}  # Or many files of one name take quadratic time.

    def add(self, path: Path) -> None:
        self._names.add(path.name)
        self._unsized.append(path.name)

    def copy_of(self, photo: Path) -> Path | None:
        """A file here with the same bytes, under any name. Only those of its size are read."""
        while self._unsized:
            path = self.folder / self._unsized.pop()
            with suppress(OSError):
                if path.is_file() and (self._links_count or not path.is_symlink()):
                    self._unread[path.stat().st_size].append(path)
        size = photo.stat().st_size
        if size not in self._unread:
            return None
        while self._unread[size]:
            with suppress(OSError):
                path = self._unread[size].pop()
                self._by_bytes[whole_hash(path)].append(path)
        copies = self._by_bytes.get(whole_hash(photo), [])
        return min(copies, key=lambda path: (path.name != photo.name, path), default=None)

    def targets(self, photos: list[Path], companions: dict[Path, Companion], stem: str) -> Targets:
        """The names of a family and its companions, given its stem."""
        targets = {photo: self.folder / (stem + photo.suffix) for photo in photos}
        for file, (owner, _) in companions.items():
            targets[file] = self.folder / renamed(file.name, owner.name, targets[owner].stem)
        return targets

    def free_targets(
        self, photos: list[Path], companions: dict[Path, Companion], stem: str
    ) -> Targets:
        """Under this stem or, where that would clash, under a numbered one."""
        wanted = stem + photos[0].suffix
        tails = [path.name[1:] for path in self.targets(photos, companions, "_").values()]
        for number in count(self._last_numbers.get(wanted, 1)):
            targets = self.targets(
                photos, companions, files.numbered(stem, number, max(tails, key=len))
            )
            if self.are_free(photos, targets) and not self._would_mix(photos, targets, number):
                break
        self._last_numbers[wanted] = number
        return targets

    def are_free(self, photos: list[Path], targets: Targets) -> bool:
        """A companion may be there already, if the other half of a pair has brought it."""
        return all(
            file not in photos and self._holds(target, file)
            for file, target in targets.items()
            if os.path.lexists(target)
        )

    def _holds(self, target: Path, file: Path) -> bool:
        return files.is_copy(target, file) or (
            self._links_count and target.resolve() == file.resolve()
        )

    def _would_mix(self, photos: list[Path], targets: Targets, number: int) -> bool:
        """Whether a photo would get a stranger's companion, or a stranger one of ours."""
        ours, stem = set(targets.values()), targets[photos[0]].stem
        for photo in photos:
            for name in self._names.companions_of(targets[photo].name):
                # No number escapes a Takeout file whose name is cut short before it.
                is_escapable = number == 1 or f"({number})" in name
                if is_escapable and self.folder / name not in ours:
                    return True
        brought = {path.name for path in ours if not os.path.lexists(path)}
        relatives = self._names.relatives_of(stem)
        theirs = [name for relative in relatives for name in self._names.companions_of(relative)]
        after = companions_by_name({*brought, *relatives, *theirs}) if relatives else {}
        return any(brought.intersection(after.get(relative, ())) for relative in relatives)
