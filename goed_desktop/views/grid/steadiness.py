"""Keeps photos where they are on screen while the library under them changes."""

from dataclasses import replace

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.grid.geometry import Geometry


def is_indexing_news(old: Tiles, new: Tiles) -> bool:
    """Whether `new` is only what indexing has made of `old`: more files, dates or shapes.

    A ranking needs no such care, since its session holds it back.
    """
    was, now = old.photos, new.photos
    if old.outcome or new.outcome or was is now or not len(old) or len(now) < len(was):
        return False
    return not all(((each.ready & each.has_facts) | each.offline).all() for each in (was, now))


def in_old_order(old: Tiles, new: Tiles) -> Tiles:
    """The old tiles, which know what has been read since, unless files have come or gone."""
    is_same = np.array_equal(old.photos.file, new.photos.file)
    return replace(old, photos=new.photos) if is_same else old


def shift(old: Tiles, before: Geometry, new: Tiles, after: Geometry, shown: range) -> int:
    """How far down the page most of the tiles in view have gone."""
    tiles = np.arange(shown.start, shown.stop)
    moves = [
        after.rect(now).top() - before.rect(was).top()
        for was, now in zip(tiles.tolist(), _places(old, new, tiles).tolist(), strict=True)
        if now >= 0
    ]
    return sorted(moves)[len(moves) // 2] if moves else 0


def _places(old: Tiles, new: Tiles, tiles: Ints) -> Ints:
    """Where these tiles' files are among the new ones, or -1."""
    files = old.photos.file[old.rows[tiles]]
    if (tiles < len(new)).all() and (new.photos.file[new.rows[tiles]] == files).all():
        return tiles
    rows = np.flatnonzero(np.isin(new.photos.file, files))
    found = np.flatnonzero(np.isin(new.rows, rows, kind="table"))
    places = dict(zip(new.photos.file[new.rows[found]].tolist(), found.tolist(), strict=True))
    return np.array([places.get(file, -1) for file in files.tolist()], int)
