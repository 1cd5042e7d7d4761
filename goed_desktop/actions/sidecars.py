"""Which small files belong to which photos.

`a.jpg.xmp` is the sidecar of `a.jpg` alone; `a.xmp` is shared by `a.jpg`, `a.cr2` and so on.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

# Beside XMP: the edits of Apple Photos, DxO and RawTherapee.
_SUFFIXES = {".xmp", ".aae", ".dop", ".pp3"}
_DARKTABLE_VERSION = re.compile(r"_\d{2,3}(?=\.\w+$)")  # a_01.jpg.xmp is a second edit of a.jpg.


def families(photos: Iterable[Path]) -> list[list[Path]]:
    """Photos grouped by folder and stem, as a RAW+JPEG pair is."""
    grouped = defaultdict(list)
    for photo in photos:
        grouped[photo.parent, photo.stem].append(photo)
    return list(grouped.values())


class Sidecars:
    """Lists each folder once, so whoever puts a file in one must call `add`."""

    def __init__(self) -> None:
        self._listings: dict[Path, defaultdict[str, set[str]]] = {}

    def of(self, photos: list[Path]) -> tuple[list[Path], list[Path]]:
        """A family's sidecars: those that only it uses, and those that another file uses too."""
        folder, stem = photos[0].parent, photos[0].stem
        names = [photo.name for photo in photos if photo.name != stem]
        own = [path for name in names for path in self._filed_under(folder, name)]
        common = self._filed_under(folder, stem)
        own, common = list(filter(is_sidecar, own)), list(filter(is_sidecar, common))
        if set(self.namesakes(photos[0])) <= set(photos):
            return own + common, []
        return own, common

    def namesakes(self, photo: Path) -> list[Path]:
        """The files with this photo's stem, other than sidecars."""
        paths = self._filed_under(photo.parent, photo.stem)
        return [path for path in paths if not is_sidecar(path)]

    def add(self, path: Path) -> None:
        self._listing(path.parent)[path.stem].add(path.name)

    def _filed_under(self, folder: Path, stem: str) -> list[Path]:
        paths = (folder / name for name in sorted(self._listing(folder).get(stem, ())))
        return [path for path in paths if os.path.isfile(path)]  # Some have been moved since.

    def _listing(self, folder: Path) -> defaultdict[str, set[str]]:
        if folder not in self._listings:
            names = set(os.listdir(folder))
            listing = self._listings.setdefault(folder, defaultdict(set))
            for name in names:
                stem, suffix = os.path.splitext(name)
                if suffix.lower() == ".xmp" and stem not in names:
                    stem = _DARKTABLE_VERSION.sub("", stem)
                listing[stem].add(name)
        return self._listings[folder]


def is_sidecar(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES
