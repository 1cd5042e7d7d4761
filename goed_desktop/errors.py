"""The errors that users are meant to see."""


class UserError(ValueError):
    """A problem that the user can mend. Its message is one line that names the cause."""


class UnreadablePhoto(UserError):
    """A file that does not decode. The message gives the reason, without the path."""


class ModelUnavailable(UserError):
    """A network's weights are not on disk and could not be fetched."""


def reason_for(error: Exception) -> str:
    """An error's cause in words, without the number and path that an OSError adds."""
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)
