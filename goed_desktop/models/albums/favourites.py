"""The album that the hearts on photos stand for."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from goed_desktop.models.albums.additions import refuse_too_many
from goed_desktop.models.albums.albums_model import AlbumsModel
from goed_desktop.models.albums.saved_model import SavedModel
from goed_desktop.organise.album import BY_HAND, Album
from goed_desktop.search.box.albums import FAVOURITES
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample


class Favourites(QObject):
    """It is known by its name, and the first heart makes it."""

    changed = Signal()

    def __init__(self, albums: AlbumsModel, saved: SavedModel) -> None:
        super().__init__(albums)
        self._albums, self._saved = albums, saved
        self._album: Album | None = albums.named(FAVOURITES)
        albums.changed.connect(self._follow)

    def holds(self, hash: int) -> bool:
        return bool(self._album and self._album.holds([hash]))

    def toggle(self, samples: Sequence[Sample]) -> None:
        """Give them a heart or, if all of them have one, take it away."""
        refuse_too_many(samples)
        if not samples:
            return
        if not (album := self._album):
            self._saved.create(FAVOURITES, BY_HAND.added(samples))
        elif album.holds(each.hash for each in samples):
            self._albums.edit("Remove from Favourites", {album.id: partial(_without, samples)})
        else:
            self._albums.edit("Favourite", {album.id: partial(Query.added, samples=samples)})

    def _follow(self) -> None:
        before, self._album = self._album, self._albums.named(FAVOURITES)
        if before is not self._album:
            self.changed.emit()


def _without(samples: Sequence[Sample], query: Query) -> Query:
    """A heart that is taken back leaves no no behind, unless the photo would be suggested."""
    if query.suggests:
        return query.marked(samples, Answer.NO)
    return query.marked(samples, Answer.YES).marked(samples, None)
