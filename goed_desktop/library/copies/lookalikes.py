"""Which pictures are near enough to be worth comparing."""

from collections.abc import Iterator

import numpy as np

from goed_desktop.arrays import Floats, Ints, Lookup, Mask
from goed_desktop.library.catalogue import Connection
from goed_desktop.library.copies.verdicts import BEST_FIRST
from goed_desktop.library.photos import Photos
from goed_desktop.vision.copies import descriptors

_NEIGHBOURS = 64
_QUERIES_AT_ONCE = 10_000

Crowd = dict[int, list[int]]
"""Rows that look alike, the best picture first, each with those before it that it may copy."""


def crowds(db: Connection, photos: Photos) -> list[Crowd]:
    rows, points = _pictures(db, photos)
    if not _may_have_neighbours(points):
        return []
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    copies, originals = np.concatenate(list(_pairs(photos, rows, points)), axis=1)
    graph = coo_array((np.ones(len(copies), bool), (copies, originals)), shape=(len(rows),) * 2)
    labels = connected_components(graph, directed=False)[1]
    found: dict[int, Crowd] = {}
    for place in np.union1d(copies, originals):
        start, stop = np.searchsorted(copies, (place, place + 1))
        found.setdefault(labels[place], {})[int(rows[place])] = rows[originals[start:stop]].tolist()
    return list(found.values())


def _pictures(db: Connection, photos: Photos) -> tuple[Ints, Floats]:
    """A row for each digest, online if possible, and its descriptor; the best picture first."""
    ready = np.flatnonzero(photos.ready)
    # Of files with equal pixels, only a JPEG tells how they were compressed.
    ready = ready[np.lexsort((photos.format[ready] != b"JPEG", photos.offline[ready]))]
    table = np.fromiter(
        db.execute(f"SELECT digest, descriptor FROM pictures ORDER BY {BEST_FIRST}"),
        [("digest", "i8"), ("descriptor", f"V{2 * descriptors.SIZE}")],
    )
    places = Lookup(photos.digest[ready]).first(table["digest"])
    here = places >= 0
    return ready[places[here]], descriptors.as_points(table["descriptor"][here].tobytes())


def _may_have_neighbours(points: Floats) -> bool:
    """A small folder is cleared in less time than SciPy takes to load."""
    if len(points) > 300:
        return True
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    return bool(np.count_nonzero(distances < descriptors.RADIUS) > len(points))


def _pairs(photos: Photos, rows: Ints, points: Floats) -> Iterator[Ints]:
    """The places of possible copies, in order, and of their originals."""
    from scipy.spatial import KDTree

    tree = KDTree(points, balanced_tree=False)
    for start in range(0, len(points), _QUERIES_AT_ONCE):
        some = points[start : start + _QUERIES_AT_ONCE]
        near = tree.query(some, _NEIGHBOURS, distance_upper_bound=descriptors.RADIUS)[1]
        copies, ranks = np.nonzero(near < start + np.arange(len(some))[:, None])
        pairs = np.array([start + copies, near[copies, ranks]])
        a, b = rows[pairs]
        yield pairs[:, _same_shape(photos, a, b) & ~_two_exposures(photos, a, b)]


def _same_shape(photos: Photos, copies: Ints, originals: Ints) -> Mask:
    """Turned either way, and allowing for rounding."""
    (short, long), (narrow, wide) = (
        np.sort([photos.width[rows], photos.height[rows]], axis=0) for rows in (copies, originals)
    )
    same: Mask = np.isclose(short, long * (narrow / wide), rtol=0.01, atol=1.5)
    return same


def _two_exposures(photos: Photos, a: Ints, b: Ints) -> Mask:
    """Frames from a tripod may differ in nothing but noise. A copy may lose a second's fraction."""
    first, second = photos.taken[a], photos.taken[b]
    precision = np.where((first % 1 > 0) & (second % 1 > 0), 1e-4, 1)
    by_cameras = (photos.camera[a] != 0) & (photos.camera[b] != 0)
    apart: Mask = by_cameras & (np.abs(first - second) >= precision)
    return apart
