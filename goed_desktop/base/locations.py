"""Where the program keeps its files."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from goed_desktop.base.errors import UserError, reason_for

_SYSTEM = platformdirs.PlatformDirs("goed-desktop", appauthor=False)


def cache_folder() -> Path:
    """The catalogue, previews and vectors: all of it can be computed again."""
    return _private("cache", _SYSTEM.user_cache_path / "library")


def data_folder() -> Path:
    """Searches, marks, settings and the log."""
    return _private("data", _SYSTEM.user_data_path)


def log_file() -> Path:
    path = data_folder() / "log.txt"
    path.touch(mode=0o600)
    return path


def models_folder() -> Path:
    """Converted networks, shared by every home. It may not exist yet."""
    return _SYSTEM.user_cache_path / "models"


def resource(name: str) -> Path:
    """A shipped file: inside the package once built, beside it in a clone."""
    package = Path(__file__).parents[1]
    built = package / "resources"
    return (built if built.is_dir() else package.parent / "resources") / name


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield an owner-only scratch file that becomes `path` only if the block succeeds."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, scratch = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
    os.close(handle)
    try:
        yield Path(scratch)
        os.replace(scratch, path)
    finally:
        Path(scratch).unlink(missing_ok=True)


def _private(name: str, usual: Path) -> Path:
    home = os.environ.get("GOED_DESKTOP_HOME")
    folder = Path(home).expanduser().absolute() / name if home else usual
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot create the folder {folder}: {reason_for(error)}") from error
    return folder
