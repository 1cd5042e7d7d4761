"""What actions are made of. Each step has an inverse, and can tell whether it is done."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from goed_desktop.actions import files, system_trash
from goed_desktop.base.errors import UserError

_CHANGED = "the file has changed since"


@dataclass
class Move:
    """Take a file from `source` to `path`."""

    path: Path
    source: Path

    def is_done(self) -> bool:
        return os.path.lexists(self.path) and not os.path.lexists(self.source)

    def apply(self) -> None:
        files.move_new(self.source, self.path)

    def inverse(self) -> Step:
        return Move(self.source, self.path)


class Merge(Move):
    """A move onto a copy that is there already, and so stays when the move is taken back."""

    def inverse(self) -> Step:
        return Copy(self.source, self.path)


@dataclass
class Copy:
    """Give `path` the bytes of `source`."""

    path: Path
    source: Path

    def is_done(self) -> bool:
        return files.is_copy(self.path, self.source)

    def apply(self) -> None:
        files.copy_new(self.source, self.path)

    def inverse(self) -> Step:
        return Merge(self.source, self.path)


@dataclass
class Write:
    """Change a text file from `old` to `new`. None stands for no file."""

    path: Path
    old: str | None
    new: str | None

    def is_done(self) -> bool:
        return self._holds(self.new)

    def apply(self) -> None:
        with files.scratch_beside(self.path) as scratch:
            if self.new is not None:
                self._make(scratch, self.new)
            if not self._holds(self.old):
                raise UserError(f"{self.path.name} has changed since")
            if self.new is None:
                self.path.unlink()
            else:
                (files.rename_new if self.old is None else os.replace)(scratch, self.path)

    def inverse(self) -> Step:
        return type(self)(self.path, self.new, self.old)

    def _holds(self, text: str | None) -> bool:
        if text is None:
            return not os.path.lexists(self.path)
        return self.path.is_file() and self.path.read_bytes() == text.encode()

    def _make(self, scratch: Path, text: str) -> None:
        files.write_durably(scratch, text.encode())
        with suppress(OSError):
            shutil.copymode(self.path, scratch)


class Link(Write):
    """Change a link that leads to `old` into one that leads to `new`."""

    def _holds(self, text: str | None) -> bool:
        if text is None:
            return not os.path.lexists(self.path)
        if self.path.is_symlink() and os.readlink(self.path) == text:
            return True
        target = self.path.parent / text
        return (
            os.name == "nt"
            and self.path.exists()
            and target.exists()
            and target.samefile(self.path)
        )

    def _make(self, scratch: Path, text: str) -> None:
        try:
            scratch.symlink_to(text)
        except OSError:
            if os.name != "nt":
                raise
            scratch.hardlink_to(scratch.parent / text)  # Symbolic ones are for administrators.


@dataclass
class Trash:
    """Send the file at `path` to the system's trash, if it is still the one that was stamped."""

    path: Path
    stamp: list[int]
    inode: int
    place: Path | None = None
    """Where it lies in the trash, once that is known."""
    kept: list[Path] = field(default_factory=list)
    """The files that it goes in favour of. They must outlast it untouched."""

    def is_done(self) -> bool:
        return not os.path.lexists(self.path)

    def apply(self, trash: Callable[[Path], Path | None]) -> None:
        if not files.has_stamp(self.path, self.stamp):
            raise UserError(_CHANGED)
        before = list(map(_state, self.kept))
        if None in before:
            raise UserError("the file to be kept has gone or changed")
        self.place = trash(self.path)
        if list(map(_state, self.kept)) != before:  # One disk may be mounted in two places.
            raise UserError("it is the very file that was to be kept, seen in another place")

    def inverse(self) -> Step:
        return Restore(self.path, self.stamp, self.inode, self.place, self.kept)


@dataclass
class Restore:
    """Bring a file back from its `place` in the trash, which another may have taken since."""

    path: Path
    stamp: list[int]
    inode: int
    place: Path | None
    kept: list[Path] = field(default_factory=list)

    def is_possible(self) -> bool:
        return self.place is not None and files.has_stamp(self.place, self.stamp)

    def is_done(self) -> bool:
        return files.has_stamp(self.path, self.stamp) and not self.is_possible()

    def apply(self) -> None:
        if not (self.place and self.is_possible()):
            raise UserError("it is no longer in the trash")
        files.move_new(self.place, self.path)
        system_trash.remove_record(self.place)

    def inverse(self) -> Step:
        return Trash(self.path, self.stamp, self.inode, kept=self.kept)


Step = Move | Copy | Write | Trash | Restore
STEPS = {kind.__name__: kind for kind in (Move, Merge, Copy, Write, Link, Trash, Restore)}


def _state(path: Path) -> tuple[int, int] | None:
    """Opened, and with the time of its last move, since a mount may still list what has gone."""
    with suppress(OSError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        return status.st_size, status.st_ctime_ns
    return None


def written_by(step: Step) -> list[Path]:
    return [step.path, step.source] if isinstance(step, Move) else [step.path]


def tidy(step: Step) -> None:
    """Clear away what a kill in the middle of this step, or of its inverse, may have left."""
    for path in written_by(step):
        files.remove_scratch(path)
    if isinstance(step, Trash):
        step.place = system_trash.settle(step.path, step.stamp, step.inode)
    elif isinstance(step, Restore) and step.place and not os.path.lexists(step.place):
        system_trash.remove_record(step.place)
