"""How long jobs report, pause and stop."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called often with (stage, done, total); total is 0 when unknown.

It pauses the job by blocking, and stops it by raising `Cancelled`.
"""


class Cancelled(Exception):
    """The user no longer wants the job's result."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback that does nothing."""
