"""Progress on stderr."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from goed_desktop.base.progress import Progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One line, rewritten in a terminal and repeated in a file; a quick job shows none."""
    from goed_desktop.models.library.index_status import IndexStatus

    status, due, shown = IndexStatus(), time.monotonic() + _QUIET_SECONDS, 0
    is_live = bool(sys.stderr and sys.stderr.isatty())

    def show(stage: str, done: int, total: int) -> None:
        nonlocal due, shown
        status.update(stage, done, total)
        if sys.stderr and time.monotonic() >= due:
            due, line = time.monotonic() + (0.2 if is_live else 5), status.describe(paused=False)
            if is_live:
                shown = shutil.get_terminal_size().columns - 1
                line = f"\r{line[:shown]:{shown}}"
            print(line.replace("·", "-"), end="" if is_live else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{'':{shown}}\r", end="", file=sys.stderr, flush=True)
