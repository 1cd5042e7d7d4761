"""Which files show one and the same picture: copies, RAW+JPEG pairs and bursts.

Each stage proposes groups from the catalogue's columns by sorting, never by comparing all pairs.
A member then joins only if it resembles its group's *leader*, so a slow drift cannot chain
unlike photos together. Only leaders go on to the next stage.
"""

from collections.abc import Callable

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.library.fingerprint import BLANK, bits_apart, is_page
from goed_desktop.library.photos import Photos

# Nearly all copies are within 2 bits. Beyond that lie look-alikes too, such as two playing cards.
_CLOSE_BITS, _CLOSE_COSINE = 2, 0.9
_COPY_BITS, _COPY_COSINE = 6, 0.975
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

    left = join(_by_key(rows, photos.content), _always)
    left = join(_by_layout(photos, left), _are_copies)
    left = join(_by_stem(photos, left), _are_pair)
    join(_by_moment(photos, left), _are_burst)

    leaders = _roots(leaders)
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


def _by_layout(photos: Photos, rows: Ints) -> _Grouped:
    """Fingerprints a few bits apart sort side by side when some rotation puts those bits last."""
    rows = rows[photos.fingerprint[rows] != BLANK]
    prints = photos.fingerprint[rows].view(np.uint64)
    places = np.arange(len(rows), dtype=np.uint64)
    low_bits = np.uint64((1 << len(rows).bit_length()) - 1)
    groups: Ints = np.arange(len(rows))
    for turn in range(1, 64, 8):
        turned = prints << turn | prints >> (64 - turn)
        # Carrying each place in its key's lowest bits is much faster than an argsort.
        order = (np.sort(turned & ~low_bits | places) & low_bits).astype(np.intp)
        ordered = prints[order]
        near = np.flatnonzero(bits_apart(ordered[1:], ordered[:-1]) <= _COPY_BITS)
        groups = _merged(groups, order[near], order[near + 1])
    members, groups = _by_key(np.arange(len(rows)), groups)
    rows = rows[members]
    # The original leads, rather than a stripped or shrunken copy, so that it can join its burst.
    return rows[np.lexsort((-photos.width[rows], np.isnan(photos.taken[rows]), groups))], groups


def _by_stem(photos: Photos, rows: Ints) -> _Grouped:
    """Files of one folder whose names differ only in the extension."""
    rows = rows[np.isin(photos.folder[rows], photos.folder[photos.format == b"RAW"])]
    if not len(rows):
        return rows, rows
    stems = np.strings.rpartition(photos.name[rows], b".")[0]
    words = stems.astype(f"S{stems.itemsize // 8 * 8 + 8}").view(np.int64).reshape(len(rows), -1)
    keys = photos.folder[rows].astype(np.int64)
    for column in words.T:  # A hash, since numbers sort far faster than names.
        keys = (keys ^ keys >> 29) * 0x5851F42D4C957F2D + column
    return _by_key(rows, keys)


def _by_moment(photos: Photos, rows: Ints) -> _Grouped:
    """Runs of shots from one camera with no pause between them."""
    rows = rows[(photos.camera[rows] != 0) & ~np.isnan(photos.taken[rows])]
    rows = rows[np.lexsort((photos.taken[rows], photos.camera[rows]))]
    paused = np.diff(photos.taken[rows], prepend=-np.inf) > _BURST_SECONDS
    return rows, np.cumsum(paused | _starts(photos.camera[rows]), dtype=np.int64)


def _always(photos: Photos, vectors: Floats, a: Ints, b: Ints) -> Mask:
    return np.ones(len(a), bool)


def _are_copies(photos: Photos, vectors: Floats, a: Ints, b: Ints) -> Mask:
    prints, width, height = photos.fingerprint, photos.width, photos.height
    bits = bits_apart(prints[a], prints[b])
    possible = bits <= _COPY_BITS
    possible &= ~(np.abs(photos.taken[a] - photos.taken[b]) > _BURST_SECONDS)
    possible &= np.isclose(1.0 * width[a] * height[b], 1.0 * width[b] * height[a], rtol=0.02)
    # Two screenshots or scans may differ in one digit, which no summary shows. So a copy of one
    # must be close, and prove itself by another size or by the same date.
    lossless = (photos.format[a] == b"PNG") & (photos.format[b] == b"PNG")
    proven = ~np.isclose(width[a], width[b], rtol=0.1) | (photos.taken[a] == photos.taken[b])
    possible &= proven & (bits <= _CLOSE_BITS) | ~(is_page(prints[a] | prints[b]) | lossless)
    needed = np.where(bits <= _CLOSE_BITS, _CLOSE_COSINE, _COPY_COSINE)
    return _cosines(possible, vectors, a, b) > needed


def _are_pair(photos: Photos, vectors: Floats, a: Ints, b: Ints) -> Mask:
    possible = (photos.format[a] == b"RAW") | (photos.format[b] == b"RAW")
    apart = np.abs(photos.taken[a] - photos.taken[b])
    undated = _cosines(possible & np.isnan(apart), vectors, a, b) > _PAIR_COSINE
    paired: Mask = possible & (apart <= _BURST_SECONDS) | undated
    return paired


def _are_burst(photos: Photos, vectors: Floats, a: Ints, b: Ints) -> Mask:
    prints = photos.fingerprint
    possible = (bits_apart(prints[a], prints[b]) <= _BURST_BITS) & ~is_page(prints[a] | prints[b])
    return _cosines(possible, vectors, a, b) > _BURST_COSINE


def _cosines(possible: Mask, vectors: Floats, a: Ints, b: Ints) -> Floats:
    """How close the possible pairs' vectors are; zero for the other pairs."""
    cosines = np.zeros(len(a))
    pairs = np.flatnonzero(possible)
    for start in range(0, len(pairs), 128):  # Few enough rows to stay in the processor's cache.
        chunk = pairs[start : start + 128]
        x, y = vectors[a[chunk]], vectors[b[chunk]]
        cosines[chunk] = np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y) + 1e-12)
    return cosines


def _worth_another_round(groups: Ints, joined: Mask) -> Mask:
    """A crowd in which nobody resembled the leader is a crowd of mere look-alikes."""
    return (np.bincount(groups) < 16)[groups] | (np.bincount(groups, joined) > 0)[groups]


def _starts(values: Ints) -> Mask:
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def _merged(groups: Ints, a: Ints, b: Ints) -> Ints:
    """Union-find on arrays: `groups` after linking every a with its b."""
    while (apart := groups[a] != groups[b]).any():
        a, b = groups[a[apart]], groups[b[apart]]
        np.minimum.at(groups, np.maximum(a, b), np.minimum(a, b))
        groups = _roots(groups)
    return groups


def _roots(parents: Ints) -> Ints:
    while not np.array_equal(above := parents[parents], parents):
        parents = above
    return parents
