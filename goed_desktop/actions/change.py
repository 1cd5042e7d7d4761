"""The unit of an action: some photos and their companions, which change all or not at all."""

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from goed_desktop.actions.steps import STEPS, Step, Trash
from goed_desktop.base.errors import UserError
from goed_desktop.base.locations import data_folder

SystemTrash = Callable[[Path], Path | None]
"""Trashes a file so that it can be restored, or raises. Returns its place, if the system tells."""


class Unplugged(UserError):
    """A folder is not there, or only an empty stand-in for it is."""


class Anchor(NamedTuple):
    """A folder as an action found it, to tell later whether its drive is there.

    Nothing may be written in the empty stand-in for a missing drive.
    """

    folder: str
    mount: str
    """Empty on the system's own disks."""
    inode: int
    parent_inode: int

    @classmethod
    def of(cls, folder: Path) -> Self:
        real = folder.resolve()
        mount = _mount_of(real)
        is_own = mount in (_mount_of(data_folder().resolve()), Path("/"))
        inodes = real.stat().st_ino, real.parent.stat().st_ino
        return cls(str(real), "" if is_own else str(mount), *inodes)

    def require(self) -> None:
        """Raise `Unplugged`, unless the folder is there or was merely deleted."""
        folder, inode = Path(self.folder), self.inode
        if not folder.is_dir():
            folder, inode = folder.parent, self.parent_inode
        if not folder.is_dir():
            is_there = False
        elif self.mount:  # A memory card's inodes change each time that it is plugged in.
            is_there = os.path.ismount(self.mount)
        else:
            is_there = folder.stat().st_ino == inode or any(folder.iterdir())
        if not is_there:
            raise Unplugged(f"{self.folder} is not there. Is its drive plugged in?")


def _mount_of(folder: Path) -> Path:
    return next((path for path in (folder, *folder.parents) if os.path.ismount(path)), folder)


@dataclass
class Change:
    """Steps that belong together, and what their undo needs to know."""

    photos: list[Path]
    steps: list[Step]
    targets: dict[Path, Path] = field(default_factory=dict)
    """Where each photo and companion goes, if it goes anywhere."""
    anchors: list[Anchor] = field(default_factory=list)
    stamps: list[list[int]] = field(default_factory=list)
    """Of each photo, where it has gone."""

    def require_drives(self) -> None:
        for anchor in self.anchors:
            anchor.require()

    def apply(self, trash: SystemTrash) -> None:
        """Take the steps that are left."""
        for step in self.steps:
            _take(step, trash)

    def roll_back(self, trash: SystemTrash) -> None:
        self.require_drives()
        for step in reversed(self.steps):
            # These mean that the step was never taken, or that the file is not ours any more.
            with suppress(FileExistsError, FileNotFoundError, UserError):
                _take(step.inverse(), trash)

    def to_bytes(self) -> bytes:
        steps = [[type(step).__name__, vars(step)] for step in self.steps]
        fields = [self.photos, steps, list(self.targets.items()), self.anchors, self.stamps]
        return zlib.compress(json.dumps(fields, default=lambda path: {"/": str(path)}).encode())

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        photos, steps, targets, anchors, stamps = json.loads(
            zlib.decompress(stored), object_hook=lambda got: Path(got["/"]) if "/" in got else got
        )
        steps = [STEPS[kind](**fields) for kind, fields in steps]
        return cls(photos, steps, dict(targets), [Anchor(*anchor) for anchor in anchors], stamps)


def _take(step: Step, trash: SystemTrash) -> None:
    if not step.is_done():
        step.apply(trash) if isinstance(step, Trash) else step.apply()
