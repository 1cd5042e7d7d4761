"""Making albums, and adding files to them. Files are read on a worker."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.base.text import counted
from goed_desktop.library.photos import Photos
from goed_desktop.models.albums.albums_model import AlbumsModel
from goed_desktop.models.albums.saved_model import SavedModel
from goed_desktop.models.library.library_model import LibraryModel
from goed_desktop.models.search.history import History
from goed_desktop.models.search.search_model import MOST_EXAMPLES
from goed_desktop.models.worker import Worker
from goed_desktop.organise.album import BY_HAND, Album
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample

MOST_ADDED = 5000


class Wanted(NamedTuple):
    """An album by name, which need not exist yet, and photos that belong in it."""

    name: str
    photos: Sequence[Path] = ()


class Additions(QObject):
    """A photo in the library joins as a yes. One from outside can only be an example."""

    done = Signal(str)
    """A sentence about the history's latest step."""

    def __init__(
        self, history: History, library: LibraryModel, saved: SavedModel, albums: AlbumsModel
    ) -> None:
        super().__init__(albums)
        self._history, self._library, self._saved, self._albums = history, library, saved, albums
        self.worker = Worker(self)

    def remove(self, album: Album, samples: Sequence[Sample]) -> None:
        refuse_too_many(samples)
        edit = partial(Query.marked, samples=samples, answer=Answer.NO)
        self._albums.edit("Remove from Album", {album.id: edit})
        self.done.emit(f"Took {counted(len(samples), 'photo')} out of “{album.name}”.")

    def add(self, name: str, paths: Sequence[Path]) -> None:
        def report(_: list[int]) -> None:
            outside = sum(photos.row_of(path) is None for path in paths)
            parts = [f"Added {counted(len(paths) - outside, 'photo')} to “{name}”."]
            if outside:
                parts = parts[: outside < len(paths)]
                parts.append(
                    f"“{name}” has learnt from {counted(outside, 'photo')} outside your folders."
                )
            self.done.emit(" ".join(parts))

        photos = self._library.inventory.photos
        self.provide("Add to Album", [Wanted(name, paths)], report)

    def provide(
        self,
        title: str,
        wanted: Sequence[Wanted],
        then: Callable[[list[int]], object],
        *,
        blank: Query = BY_HAND,
        by_name: bool = False,
    ) -> None:
        """A new album starts as `blank`. With `by_name` and no photos, it looks for its name."""
        photos = self._library.inventory.photos

        def apply(read: list[tuple[list[Sample], list[Sample]]]) -> None:
            ids, edits = [], dict[int, Callable[[Query], Query]]()
            with self._history.as_one(title):
                for (name, paths), samples in zip(wanted, read, strict=True):
                    if known := self._albums.named(name):
                        ids.append(known.id)
                        edits |= {known.id: partial(_with, *samples)} if paths else {}
                    else:
                        query = replace(blank, text=name if by_name and not paths else "")
                        ids.append(self._saved.create(name, _with(*samples, query)))
                if edits:
                    self._albums.edit(title, edits)
            then(ids)

        self.worker.submit(lambda go: [_read(each.photos, photos, go) for each in wanted], apply)


def refuse_too_many(photos: Sequence[object]) -> None:
    if len(photos) > MOST_ADDED:
        raise UserError(f"Up to {MOST_ADDED:,} photos can go in or out of an album at once")


def _read(
    paths: Sequence[Path], photos: Photos, progress: Progress
) -> tuple[list[Sample], list[Sample]]:
    """Those in the library, and those outside it."""
    refuse_too_many(paths)
    rows = list(map(photos.row_of, paths))
    if rows.count(None) > MOST_EXAMPLES:
        raise UserError("These photos are outside your folders. Choose File › Add Folder first")
    inside, outside = [], []
    for path, row in zip(paths, rows, strict=True):
        progress("Reading", 0, 0)
        if row is None:
            outside.append(Sample.of(path))
        else:
            is_read = photos.ready[row]
            inside.append(
                Sample.at(photos, row) if is_read else replace(Sample.of(path), preview=None)
            )
    return inside, outside


def _with(inside: list[Sample], outside: list[Sample], query: Query) -> Query:
    if outside and query.is_list:
        raise UserError("This album lists photos in your folders, and these are outside them")
    fresh = {sample.hash: sample for sample in outside if not query.answer_to(sample.hash)}
    return replace(query.added(inside), examples=(*query.examples, *fresh.values()))
