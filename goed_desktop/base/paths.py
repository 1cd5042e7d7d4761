"""One spelling for each path that a user gives."""

import os


def absolute(path: str | os.PathLike[str]) -> str:
    """With links and drive letters as they were given but, on Windows, in the disk's letter case.

    The real path would not do: a mapped drive has another, and only while it is connected.
    """
    path = os.path.abspath(path)
    return _in_true_case(path) if os.name == "nt" else path


def _in_true_case(path: str) -> str:
    parent, name = os.path.split(path)
    if not name:
        return path.upper() if path[1] == ":" else path
    real = os.path.realpath(path)
    if real.lower() == path.lower():
        return real
    if os.path.basename(real).lower() == name.lower():
        name = os.path.basename(real)
    return os.path.join(_in_true_case(parent), name)
