"""The errors that users are meant to see."""

from pathlib import Path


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


def reason_for(error: Exception) -> str:
    """An error's cause in words, without the number and path that an OSError adds."""
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)
