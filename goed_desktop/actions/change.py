"""The unit of an action: some photos and their companions, which change all or not at all."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from goed_desktop.actions.folders import Anchor
from goed_desktop.actions.steps import STEPS, Step, Trash
from goed_desktop.base.errors import UserError

SystemTrash = Callable[[Path], Path | None]
"""Trashes a file so that it can be restored, or raises. Returns its place, if the system tells."""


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
