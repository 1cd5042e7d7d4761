"""Removing cache files that some process may have memory-mapped.

Windows refuses to delete those. A marker beside such a file hides it until it can go.
"""

from contextlib import suppress
from pathlib import Path

_MARKER = ".removed"


def remove(file: Path) -> None:
    try:
        file.unlink(missing_ok=True)
    except OSError:
        with suppress(OSError):
            Path(f"{file}{_MARKER}").touch(mode=0o600)


def finish_removing(folder: Path) -> set[Path]:
    """Returns the removed files that are still mapped."""
    left = set()
    for marker in folder.glob(f"*{_MARKER}"):
        try:
            marker.with_suffix("").unlink(missing_ok=True)
            marker.unlink(missing_ok=True)
        except OSError:
            left.add(marker.with_suffix(""))
    return left
