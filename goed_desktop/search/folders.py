"""Makes sense of the folders that a user names."""

import os
from collections.abc import Iterable
from pathlib import Path

from goed_desktop.errors import UserError
from goed_desktop.library.walk import is_clutter_folder, is_within
from goed_desktop.search.query import PathLike


def absolute_paths(paths: PathLike | Iterable[PathLike]) -> list[str]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    # On Windows one folder has many spellings, and only the real path has its true letter case.
    absolute = os.path.realpath if os.name == "nt" else os.path.abspath
    return list(dict.fromkeys(absolute(os.path.expanduser(path)) for path in given))


def exclusions(paths: PathLike | Iterable[PathLike], roots: list[str]) -> list[str]:
    """Each may be relative to the working folder or to the library's own."""
    excluded = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        readings = absolute_paths([path, *(Path(root, path) for root in roots)])
        inside = [each for each in readings if is_within(each, roots)]
        found = [each for each in inside if os.path.isabs(path) or os.path.isdir(each)]
        if not found:
            raise UserError(f"Cannot exclude {path}: it is not a folder inside {', '.join(roots)}")
        excluded += found
    return excluded


def outermost(folders: list[str]) -> list[str]:
    """Without the folders that a scan of another would reach."""

    def is_reached(folder: str, root: str) -> bool:
        between = [folder, *(str(up) for up in Path(folder).parents if is_within(str(up), [root]))]
        hidden = any(is_clutter_folder(step) for step in between if step != root)
        return folder != root and is_within(folder, [root]) and not hidden

    return [each for each in folders if not any(is_reached(each, root) for root in folders)]
