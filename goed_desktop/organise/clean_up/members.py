"""The files of a group as they are on the disk now, with all that removing each would lose."""

import os
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from goed_desktop.base.errors import UserError
from goed_desktop.base.paths import refuse_package
from goed_desktop.library.catalogue import Connection
from goed_desktop.library.companions import companions, fold, is_clip
from goed_desktop.library.facts.index import stored_terms
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.metadata.fields import DateSource

Extra = tuple[str, object]
"""Something that a file has besides its picture: what to call it, and what makes two the same."""

DATE, POSITION, CAMERA = "a date", "a position", "camera details"
RAW, CLIP, SIDECAR, TAKEOUT = "a RAW file", "a Live Photo clip", "a sidecar", "a JSON sidecar"
_TERMS = {
    Field.PERSON: "people’s names",
    Field.KEYWORD: "keywords",
    Field.TITLE: "a title",
    Field.CAPTION: "a caption",
    Field.PLACE: "a place",
}


@dataclass(slots=True, eq=False)
class Member:
    """A real file: never a link, and never on an unplugged drive."""

    row: int
    path: str
    size: int
    extras: set[Extra]
    raws: Sequence[int]
    """The rows of the RAW files that it is paired with."""
    fixed: str
    """Why it cannot be removed, if it cannot."""


class Inspector:
    """Reads each folder and each set of terms once."""

    def __init__(self, db: Connection, photos: Photos) -> None:
        self._db, self._photos = db, photos
        self._folder, self._terms = cache(self._read_folder), cache(self._read_terms)

    def members(self, rows: Sequence[int]) -> list[Member]:
        """One for each distinct file that is still as it was indexed."""
        found: dict[object, Member] = {}
        names = Counter[object]()
        for row in rows:
            with suppress(OSError, UserError):
                prefix, fixed, owners = self._folder(self._photos.folder[row])
                status = os.lstat(path := prefix + (name := os.fsdecode(self._photos.name[row])))
                is_link = stat.S_ISLNK(status.st_mode)
                status = os.stat(path) if is_link else status
                # Some network drives number no files.
                identity = (
                    (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
                )
                names[identity] += 1
                if not is_link and identity not in found and self._is_fresh(row, status):
                    raws = self._raws_beside(row, name)
                    extras = {*self._facts(row), *((RAW, self._photos.hash[n]) for n in raws)}
                    if name in owners:
                        extras |= companion_extras(Path(path), owners[name])
                    found[identity] = Member(row, path, status.st_size, extras, raws, fixed)
        for file, member in found.items():
            if names[file] > 1:
                member.fixed = "A link in the library leads to it"
        return list(found.values())

    def _is_fresh(self, row: int, status: os.stat_result) -> bool:
        photos = self._photos
        is_same = abs(max(0, status.st_mtime) - photos.modified[row]) < 1e-5
        return bool(is_same and photos.has_facts[row] and not photos.offline[row])

    def _facts(self, row: int) -> Iterator[Extra]:
        photos = self._photos
        yield from self._terms(photos.terms[row])
        if photos.dated_by[row] <= DateSource.GPS.value:
            yield DATE, int(photos.date[row])
        if photos.latitude[row] == photos.latitude[row]:  # Not NaN.
            yield POSITION, f"{photos.latitude[row]:.3f} {photos.longitude[row]:.3f}"
        if photos.rating[row]:
            yield "a rating", photos.rating[row]

    def _read_terms(self, term_set: int) -> list[Extra]:
        return [
            (CAMERA, None) if term.field == Field.CAMERA else (_TERMS[term.field], fold(term.text))
            for term in stored_terms(self._db, int(term_set))
        ]

    def _read_folder(self, number: int) -> tuple[str, str, dict[str, list[str]]]:
        """Its path, why its files must stay, and the names that may have companions."""
        folder, fixed = self._photos.folders[number], ""
        try:
            refuse_package(Path(folder))
        except UserError as refusal:
            fixed = str(refusal)
        return os.path.join(folder, ""), fixed, companions(os.listdir(folder))

    def _raws_beside(self, row: int, name: str) -> list[int]:
        if not self._raws or self._photos.format[row] == b"RAW":
            return []
        return self._raws.get((self._photos.folder[row], _stem(name)), [])

    @cached_property
    def _raws(self) -> dict[tuple[int, str], list[int]]:
        photos, raws = self._photos, dict[tuple[int, str], list[int]]()
        for row in np.flatnonzero(photos.format == b"RAW").tolist():
            key = photos.folder[row], _stem(os.fsdecode(photos.name[row]))
            raws.setdefault(key, []).append(row)
        return raws


def companion_extras(photo: Path, names: Sequence[str]) -> set[Extra]:
    """Sidecars are the same if their bytes are. Clips, being large, go by their size."""
    return {
        (CLIP, file.stat().st_size)
        if is_clip(file.name)
        else (TAKEOUT if file.suffix.lower() == ".json" else SIDECAR, hash_of(file))
        for file in filter(Path.is_file, map(photo.with_name, names))
    }


def _stem(name: str) -> str:
    return fold(os.path.splitext(name)[0])
