"""The errors that users are meant to see."""

import errno
from pathlib import Path

# SQLite words these as "disk I/O error", and Python does not pass on the system's own reason.
_FAILED_WRITES = {
    f"SQLITE_IOERR_{step}" for step in ("WRITE", "FSYNC", "TRUNCATE", "SHMOPEN", "SHMSIZE")
}


class UserError(ValueError):
    """A problem that the user can mend. Its message is one line that names the cause."""


class UnreadablePhoto(UserError):
    """A file that does not decode. The message gives the reason, without the path."""


class ModelUnavailable(UserError):
    """A network's weights are not on disk and could not be fetched."""


class StoreDamaged(UserError):
    """The file of searches and marks cannot be read. A backup can take its place."""

    def __init__(self, path: Path, reason: object) -> None:
        self.reason = str(reason)
        super().__init__(
            f"Your saved searches in {path} are damaged ({reason}). Open the window to restore a "
            "backup, or run: goed-desktop saved --restore"
        )


def is_failed_write(error: BaseException) -> bool:
    """Whether the disk is to blame, and neither the data nor the program."""
    return _is_full_disk(error) or getattr(error, "sqlite_errorname", None) in _FAILED_WRITES


def _is_full_disk(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"


def reason_for(error: BaseException) -> str:
    """An error's cause in words, without the number and path that an OSError adds."""
    if _is_full_disk(error):
        return "the disk is full"
    if is_failed_write(error):
        return "the disk is full, or cannot be written to"
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)
