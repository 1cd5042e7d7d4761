"""The files of a group as they are on the disk now, with all that removing each would lose."""

import os
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from goed_desktop.base.errors import UserError
from goed_desktop.base.paths import refuse_package
from goed_desktop.library.catalogue import Connection
from goed_desktop.library.companions import fold
from goed_desktop.library.facts.index import stored_terms
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos
from goed_desktop.media.contents.tags import CAMERA, DATE, OTHER, POSITION, Item
from goed_desktop.media.formats import is_raw_name
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.organise.clean_up.listing import Listing
from goed_desktop.organise.clean_up.names import (
    anywhere_in,
    said_by_date,
    said_by_folder,
    said_by_name,
)

RAW = "a RAW file"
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
    fixed: str
    """Why it cannot be removed, if it cannot."""
    attached: set[Item]
    """Its companion files and extended attributes."""
    extras: set[Item]
    """Those, the facts that the app knows and, once they are needed, the items inside it."""
    name_says: set[str]
    folder_says: set[str]
    says: set[str]
    """All that its path and its date say."""
    raws: Sequence[int]
    """The rows of the RAW files that it is paired with."""
    stills: Sequence[int]
    """Of a RAW file: the rows of the pictures that it is paired with."""
    doubts: dict["Member", str] = field(default_factory=dict)
    """Why another's picture may not do in place of its own."""
    sources: set["Member"] = field(default_factory=set)
    """Those that it was made from."""


class Inspector:
    """Reads each folder and each set of terms once."""

    def __init__(self, db: Connection, photos: Photos) -> None:
        self._db, self._photos, self._library = db, photos, set(photos.folders)
        self._folder, self._terms = cache(self._read_folder), cache(self._read_terms)

    def members(self, rows: Sequence[int]) -> list[Member]:
        """One for each distinct file that is still as it was indexed."""
        found: dict[object, Member] = {}
        names, seen = Counter[object](), dict[object, os.stat_result]()
        for row in rows:
            with suppress(OSError, UserError):
                listing = self._folder(self._photos.folder[row])[0]
                name = os.fsdecode(self._photos.name[row])
                status = os.lstat(path := listing.prefix + name)
                is_link = stat.S_ISLNK(status.st_mode)
                status = os.stat(path) if is_link else status
                identity = _identity(path, status, seen)
                names[identity] += 1
                if not is_link and identity not in found and self._is_fresh(row, status):
                    found[identity] = self._member(row, name, status.st_size)
        for file, member in found.items():
            if names[file] > 1:
                member.fixed = "The same file also shows in another place, through a link or mount"
        return list(found.values())

    def _member(self, row: int, name: str, size: int) -> Member:
        photos = self._photos
        listing, fixed, folder_says, path_says = self._folder(photos.folder[row])
        is_raw = is_raw_name(name)
        paired = (each for each in listing.namesakes(name) if is_raw_name(each) != is_raw)
        rows = (photos.row_of(listing.prefix + each) for each in paired)
        partners = [each for each in rows if each is not None and not photos.video[each]]
        raws, stills = ([], partners) if is_raw else (partners, [])
        attached, name_says = listing.attached_to(name), said_by_name(name)
        extras = {*attached, *self._facts(row), *((RAW, photos.hash[each]) for each in raws)}
        says = name_says | path_says
        if photos.dated_by[row] <= DateSource.GPS.value:
            extras.add((DATE, int(photos.date[row])))
            says |= said_by_date(photos.date[row])
        path = listing.prefix + name
        return Member(
            row, path, size, fixed, attached, extras, name_says, folder_says, says, raws, stills
        )

    def _is_fresh(self, row: int, status: os.stat_result) -> bool:
        photos = self._photos
        is_same = abs(max(0, status.st_mtime) - photos.modified[row]) < 1e-5
        return bool(is_same and photos.has_facts[row] and not photos.offline[row])

    def _facts(self, row: int) -> Iterator[Item]:
        photos = self._photos
        yield from self._terms(photos.terms[row])
        if photos.latitude[row] == photos.latitude[row]:  # Not NaN.
            yield POSITION, f"{photos.latitude[row]:.3f} {photos.longitude[row]:.3f}"
        if photos.rating[row]:
            yield "a rating", photos.rating[row]

    def _read_terms(self, term_set: int) -> list[Item]:
        return [
            (CAMERA, None)
            if term.field == Field.CAMERA
            else (_TERMS.get(term.field, OTHER), fold(term.text))
            for term in stored_terms(self._db, int(term_set))
        ]

    def _read_folder(self, number: int) -> tuple[Listing, str, set[str], set[str]]:
        """Its files, why they must stay, what it says of them, and all words in its path."""
        folder, fixed = self._photos.folders[number], ""
        try:
            refuse_package(Path(folder))
        except UserError as refusal:
            fixed = str(refusal)
        return Listing(folder), fixed, said_by_folder(folder, self._library), anywhere_in(folder)


def _identity(path: str, status: os.stat_result, seen: dict[object, os.stat_result]) -> object:
    """A pooled or overlaid disk gives a file a second device and number, but no copy can have its
    time of last change, where that is kept finely."""
    if os.name != "nt" and status.st_ctime_ns % 10**7:
        key = os.path.basename(path), status.st_ctime_ns, status.st_mtime_ns
        if (first := seen.setdefault(key, status)).st_dev != status.st_dev:
            status = first
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
