"""Telling a folder from the empty stand-in for a missing drive, where nothing may be written."""

import os
from pathlib import Path
from typing import NamedTuple, Self

from goed_desktop.base.errors import UserError
from goed_desktop.base.locations import data_folder


class Unplugged(UserError):
    """A folder is not there, or only an empty stand-in for it is."""


class Anchor(NamedTuple):
    """A folder as an action found it, to tell later whether its drive is there."""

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
