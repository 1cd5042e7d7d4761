"""How long jobs report, pause and stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

Progress = Callable[[str, int, int], None]
"""Called often with (stage, done, total); total is 0 when unknown.

It pauses the job by blocking, and stops it by raising `Cancelled`.
"""


class Cancelled(Exception):
    """The user no longer wants the job's result."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback that does nothing."""


@contextmanager
def locked(path: Path, progress: Progress, waiting: str) -> Iterator[None]:
    """Hold a lock among processes. The wait for it is reported, and so can be cancelled."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=0.1, mode=0o600)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            progress(waiting, 0, 0)
    try:
        yield
    finally:
        lock.release()
