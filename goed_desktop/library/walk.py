"""Lists the files under some folders, without opening any."""

import os
import stat
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

Stamp = tuple[int, int, int, int]
"""Size, modification time and change time, which vouch for the bytes; and the inode.

On Windows the third is the creation time, and a folder's listing gives 0 for every inode.
"""

KnownFiles = Mapping[str, int]
"""A few files' sizes, by their paths inside a folder: they reveal it under another name."""

IN_THE_CLOUD = -1
"""The change time in a placeholder's stamp, so that downloading it counts as a change."""

_CLUTTER_FOLDERS = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "$recycle.bin"}
    | {"recycler", "recycled", "system volume information", "lost+found", "__macosx"}
    | {"network trash folder", "@__thumb"}
)
_CLUTTER_FOLDER_ENDINGS = (".lrdata",)
_CLUTTER_FILE_ENDINGS = (
    *("~", "_original", ".bak", ".thm"),
    *(".tmp", ".part", ".partial", ".crdownload", ".download"),
)
_WINDOWS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000  # Offline, recall on open, recall on access.
_MACOS_DATALESS = 0x40000000
_INT63 = (1 << 63) - 1
# From Python 3.12 on, a listing and a stat on Windows need not agree on `st_ctime`.
_CHANGE_TIME = "st_birthtime_ns" if os.name == "nt" else "st_ctime_ns"


@dataclass
class Listing:
    """One folder's files."""

    path: str
    device: int = 0
    inode: int = 0
    files: dict[str, Stamp] = field(default_factory=dict)
    has_folders: bool = False
    broken_links: list[str] = field(default_factory=list)
    problem: str | None = None


def is_within(path: str, folders: Iterable[str]) -> bool:
    return any(path == folder or path.startswith(os.path.join(folder, "")) for folder in folders)


def is_local(path: Path) -> bool:
    """Whether it is a file that can be read without downloading it."""
    return path.is_file() and not is_placeholder(path.stat())


def is_placeholder(status: os.stat_result) -> bool:
    """Whether reading the file would make a sync tool download it."""
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_PLACEHOLDER
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
    )


def stamp_of(status: os.stat_result) -> Stamp:
    # The change time catches tools that edit a tag and then put the modification time back.
    changed = getattr(status, _CHANGE_TIME, status.st_ctime_ns) & _INT63
    if is_placeholder(status):
        changed = IN_THE_CLOUD
    modified = max(0, min(status.st_mtime_ns, _INT63))
    return status.st_size, modified, changed, status.st_ino & _INT63


def walk(roots: Sequence[str], is_excluded: Callable[[str], bool]) -> Iterator[Listing]:
    """Each folder once, by its real path where a link leads to it too."""
    folders, links = deque(roots), deque[str]()
    real_roots = [os.path.realpath(root) for root in roots]
    seen: set[str] = set()
    while folders or links:
        path = (folders or links).popleft()
        real = os.path.realpath(path)
        leads_up = any(root != real and is_within(root, [real]) for root in real_roots)
        if real in seen or (leads_up and path not in roots) or is_excluded(path):
            continue
        seen.add(real)
        listing = Listing(path)
        try:
            _list(listing, folders, links)
        except OSError as error:
            listing.problem = error.strerror
        yield listing


def _list(listing: Listing, folders: deque[str], links: deque[str]) -> None:
    status = os.stat(listing.path)
    listing.device, listing.inode = status.st_dev & _INT63, status.st_ino & _INT63
    with os.scandir(listing.path) as entries:
        for entry in entries:
            name = entry.name
            if name.startswith("."):
                if name.endswith(".icloud"):  # iCloud's stand-in for a file that it has evicted.
                    listing.files[name[1:].removesuffix(".icloud")] = (0, 0, IN_THE_CLOUD, 0)
                    continue
                if name.startswith(("._", ".trashed-", ".pending-")):
                    continue
            try:
                status = entry.stat()
            except OSError:
                if entry.is_symlink():
                    listing.broken_links.append(entry.path)
                elif os.path.lexists(entry.path) or not os.access(listing.path, os.X_OK):
                    raise
                continue
            if stat.S_ISREG(status.st_mode):
                if not name.lower().endswith(_CLUTTER_FILE_ENDINGS):
                    listing.files[name] = stamp_of(status)
            elif stat.S_ISDIR(status.st_mode) and not (
                _is_hidden(status) or is_clutter_folder(entry.path)
            ):
                listing.has_folders = True
                (links if entry.is_symlink() else folders).append(entry.path)


def _is_hidden(status: os.stat_result) -> bool:
    """Such as AppData on Windows and Library on macOS."""
    return bool(
        getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )


def is_clutter_folder(path: str) -> bool:
    parent, name = os.path.split(path.lower())
    return (
        name.startswith(".")
        or name in _CLUTTER_FOLDERS
        or name.endswith(_CLUTTER_FOLDER_ENDINGS)
        # Apple Photos keeps several renderings of each photo beside its originals.
        or (parent.endswith(".photoslibrary") and name not in ("originals", "masters"))
    )


def known_files_in(folder: str) -> KnownFiles:
    files = (
        (os.path.relpath(os.path.join(listing.path, name), folder), stamp[0])
        for listing in walk([folder], lambda path: False)
        for name, stamp in sorted(listing.files.items())
        if not name.startswith(".")
    )
    return dict(islice(files, 7))


def holds(folder: str, known_files: KnownFiles) -> bool:
    """Whether most of the files are there."""
    found = 0
    for name, size in known_files.items():
        with suppress(OSError):
            found += os.stat(os.path.join(folder, name)).st_size == size
    return found > len(known_files) / 2
