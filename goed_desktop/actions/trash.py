"""Sending photos to the system's trash."""

import ctypes
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from goed_desktop.actions.report import Report, act_on, distinct
from goed_desktop.actions.sidecars import Sidecars
from goed_desktop.errors import UserError
from goed_desktop.progress import Progress, silent


def trash_photos(paths: Iterable[Path], progress: Progress = silent) -> Report:
    """A sidecar goes too, once no photo that stays is using it."""
    from send2trash import send2trash

    sidecars = Sidecars()

    def trash(photos: list[Path]) -> list[Path]:
        if not _has_trash(photos[0]):
            raise UserError("this drive has no Recycle Bin")
        own, _ = sidecars.of(photos)
        send2trash(photos)
        for sidecar in own:
            with suppress(OSError):  # The photo has gone, and a sidecar that stays loses nothing.
                send2trash(sidecar)
        return photos

    groups = [[photo] for photo in distinct(paths)]
    return act_on(groups, trash, progress, stage="Sending to the trash", verb="Trashed")


def _has_trash(path: Path) -> bool:
    """Asked to recycle a file on a memory card or a network share, Windows deletes it for good."""
    if sys.platform == "win32":
        fixed_drive = 3
        return bool(ctypes.windll.kernel32.GetDriveTypeW(path.resolve().anchor) == fixed_drive)
    return True
