"""One spelling for each path that a user gives, and what its names tell."""

import os
import re
from pathlib import Path

from goed_desktop.base.errors import UserError

# Folders that macOS shows as one file, and whose programs keep a database of what is inside.
_PACKAGES = (
    *(".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary"),
    *(".migratedaplibrary", ".lrlibrary", ".lrdata", ".cocatalog", ".imovielibrary", ".fcpbundle"),
    *("iphoto library", "photo booth library"),
)
_AS_COPY = re.compile(r"((\b|_)(copy|copie|kopie|copia)( \d+)?\)?|\(\d+\))\.\w+$", re.IGNORECASE)


def absolute(path: str | os.PathLike[str]) -> str:
    """With links and drive letters as they were given but, on Windows, in the disk's letter case.

    The real path would not do: a mapped drive has another, and only while it is connected.
    """
    path = os.path.abspath(path)
    return _in_true_case(path) if os.name == "nt" else path


def refuse_package(folder: Path) -> None:
    for name in Path(os.path.realpath(folder)).parts:
        if name.lower().endswith(_PACKAGES):
            raise UserError(f"{name} is another program’s library, and is only read")


def is_named_as_copy(path: str) -> bool:
    return bool(_AS_COPY.search(path))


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
