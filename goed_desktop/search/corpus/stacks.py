"""Which files share a tile: copies, RAW+JPEG pairs and bursts.

Only copies show the same picture; `Photos.copy_group` tells those. Pairs and bursts are proposed
by sorting the catalogue's columns, never by comparing all pairs. A member then joins only if it
resembles its group's *leader*, so a slow drift cannot chain unlike photos together. Only leaders
go on to the next stage.
"""

from collections.abc import Callable

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.library.photos import Photos
from goed_desktop.vision.fingerprint import bits_apart, is_page

_BURST_BITS, _BURST_COSINE, _BURST_SECONDS = 22, 0.9, 2
_PAIR_COSINE = 0.7
_LEADERS_A_GROUP = 8

_Grouped = tuple[Ints, Ints]
"""Rows, each group's side by side with its leader first, and every row's group number."""


def find_stacks(photos: Photos, vectors: Floats) -> Ints:
    """For each row, the lowest row of its stack."""
    rows = np.arange(len(vectors))
    leaders: Ints = rows.copy()

    def join(grouped: _Grouped, alike: Callable[[Photos, Floats, Ints, Ints], Mask]) -> Ints:
        """Point members at their leaders, and return the rows that still lead."""
        members, groups = grouped
        for _ in range(_LEADERS_A_GROUP):  # Those unlike the leader get a leader of their own.
            first = _starts(groups)
            leading = members[first][np.cumsum(first) - 1][~first]
            members, groups = members[~first], groups[~first]
            if not len(members):
                break
            joined = alike(photos, vectors, members, leading)
            leaders[members[joined]] = leading[joined]
            waiting = ~joined & _worth_another_round(groups, joined)
            members, groups = members[waiting], groups[waiting]
        return np.flatnonzero(leaders == rows)

    left = join(_by_copy_group(photos), _always)
    left = join(_by_stem(photos, left), _are_pair)
    join(_by_moment(photos, left), _are_burst)

    leaders = leaders[leaders[leaders]]  # A step for each stage.
    lowest = rows.copy()
    np.minimum.at(lowest, leaders, rows)
    return lowest[leaders]


def _by_key(rows: Ints, keys: Ints) -> _Grouped:
    order = np.argsort(keys)
    groups = np.cumsum(_starts(keys[order]), dtype=np.int64)
    shared = np.bincount(groups)[groups] > 1
    rows, groups = rows[order[shared]], groups[shared]
    order = np.argsort(groups << 32 | rows)
    return rows[order], groups[order]


def _by_copy_group(photos: Photos) -> _Grouped:
    """The camera's own file leads, so that it can join its RAW and its burst."""
    rows, groups = _by_key(np.arange(len(photos)), photos.copy_group)
    is_stripped, is_apart = np.isnan(photos.taken[rows]), ~_is_beside_raw(photos, rows)
    is_changed = photos.digest[rows] != photos.copy_group[rows]
    order = np.argsort(groups * 8 + is_stripped * 4 + is_apart * 2 + is_changed, kind="stable")
    return rows[order], groups


def _is_beside_raw(photos: Photos, rows: Ints) -> Mask:
    return np.isin(photos.folder[rows], photos.folder[photos.format == b"RAW"])


def _by_stem(photos: Photos, rows: Ints) -> _Grouped:
    """Files of one folder whose names differ only in the extension."""
    rows = rows[_is_beside_raw(photos, rows)]
    if not len(rows):
        return rows, rows
    stems = np.strings.rpartition(photos.name[rows], b".")[0]
    words = stems.astype(f"S{stems.itemsize // 8 * 8 + 8}").view(np.int64).reshape(len(rows), -1)
    keys = photos.folder[rows].astype(np.int64)
    for column in words.T:  # A hash, since numbers sort far faster than names.
        keys = (keys ^ keys >> 29) * 0x5851F42D4C957F2D + column
    return _by_key(rows, keys)


def _by_moment(photos: Photos, rows: Ints) -> _Grouped:
    """Runs of shots from one camera with no pause between them.

    An edit keeps its original's time, or that less the fraction of a second. So each time counts
    once, for its oldest file.
    """
    rows = rows[(photos.camera[rows] != 0) & ~np.isnan(photos.taken[rows])]
    rows = rows[np.lexsort((photos.modified[rows], photos.taken[rows], photos.camera[rows]))]
    rows = rows[_starts(photos.taken[rows]) | _starts(photos.camera[rows])]
    taken = photos.taken[rows]
    rows = rows[(taken != np.floor(np.roll(taken, -1))) | np.roll(_starts(photos.camera[rows]), -1)]
    paused = np.diff(photos.taken[rows], prepend=-np.inf) > _BURST_SECONDS
    return rows, np.cumsum(paused | _starts(photos.camera[rows]), dtype=np.int64)


def _always(photos: Photos, vectors: Floats, a: Ints, b: Ints) -> Mask:
    return np.ones(len(a), bool)


def _are_pair(photos: Photos, vectors: Floats, a: Ints, b: Ints) -> Mask:
    possible = (photos.format[a] == b"RAW") | (photos.format[b] == b"RAW")
    apart = np.abs(photos.taken[a] - photos.taken[b])
    undated = cosines(possible & np.isnan(apart), vectors, a, b) > _PAIR_COSINE
    paired: Mask = possible & (apart <= _BURST_SECONDS) | undated
    return paired


def _are_burst(photos: Photos, vectors: Floats, a: Ints, b: Ints) -> Mask:
    prints = photos.fingerprint
    possible = (bits_apart(prints[a], prints[b]) <= _BURST_BITS) & ~is_page(prints[a] | prints[b])
    return cosines(possible, vectors, a, b) > _BURST_COSINE


def cosines(possible: Mask, vectors: Floats, a: Ints, b: Ints) -> Floats:
    """How close the possible pairs' vectors are; zero for the other pairs."""
    found = np.zeros(len(a))
    pairs = np.flatnonzero(possible)
    for start in range(0, len(pairs), 128):  # Few enough rows to stay in the processor's cache.
        chunk = pairs[start : start + 128]
        x, y = vectors[a[chunk]], vectors[b[chunk]]
        found[chunk] = np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y) + 1e-12)
    return found


def _worth_another_round(groups: Ints, joined: Mask) -> Mask:
    """A crowd in which nobody resembled the leader is a crowd of mere look-alikes."""
    return (np.bincount(groups) < 16)[groups] | (np.bincount(groups, joined) > 0)[groups]


def _starts(values: Ints) -> Mask:
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts
