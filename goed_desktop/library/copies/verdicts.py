"""What the catalogue remembers of comparisons, and the groups of copies that follow from it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Ints, Lookup, Mask
from goed_desktop.base.progress import Progress
from goed_desktop.library.catalogue import FILE_AT, Connection, catalogue, changing, file_key
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder, stamp_of
from goed_desktop.media.hashing import whole_hash
from goed_desktop.vision.copies.lineage import Lineage

LOSSLESS = {b"PNG", b"BMP"}
BEST_FIRST = "pixels DESC, bytes DESC, digest"
"""The order of pictures in which a copy always comes after its original."""


class Verdict(NamedTuple):
    """Two pictures, by their digests."""

    copy: int
    original: int
    is_copy: Lineage
    """False only for `UNRELATED`."""


def record(db: Connection, verdicts: Sequence[Verdict]) -> None:
    with changing(db):
        db.executemany("INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?)", verdicts)
        db.executemany(
            "UPDATE folders SET revision = random() WHERE id IN"
            " (SELECT folder FROM hashes JOIN files USING (hash) WHERE digest = ?)",
            {(verdict.copy,) for verdict in verdicts if verdict.is_copy},
        )


def lineage_of(db: Connection, copy: int, original: int) -> Lineage:
    stored = "SELECT is_copy FROM verdicts WHERE copy = ? AND original = ?"
    found = db.execute(stored, (copy, original)).fetchone()
    return Lineage(found[0] if found else 0)


def copy_groups(db: Connection, digests: Ints) -> Ints:
    """For each digest, that of the best picture among these which it copies, or else its own.

    Copies join the original itself, never each other, so small differences cannot add up. A file
    that has matched two different originals, at different times, joins neither.
    """
    pairs = db.execute(
        "SELECT copy, original FROM verdicts JOIN pictures ON digest = copy"
        f" WHERE is_copy ORDER BY {BEST_FIRST}"
    )
    links = np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2)
    if not len(links):
        return digests
    rows = Lookup(digests)
    originals: dict[int, int] = {}
    for copy, some in groupby(links[rows.first(links[:, 1]) >= 0].tolist(), itemgetter(0)):
        if len(matches := [key for _, key in some if key not in originals]) == 1:
            originals[copy] = matches[0]
    groups, (copies, places) = digests.copy(), rows.find(list(originals))
    groups[copies] = np.array(list(originals.values()), np.int64)[places]
    return groups


def forget_orphans(db: Connection) -> None:
    """Drop what is known of pictures that no file shows any more."""
    db.execute("DELETE FROM pictures WHERE digest NOT IN (SELECT digest FROM hashes)")
    known = "SELECT digest FROM pictures"
    db.execute(f"DELETE FROM verdicts WHERE copy NOT IN ({known}) OR original NOT IN ({known})")
    db.execute("DELETE FROM compared")


def unconfirmed(photos: Photos) -> Mask:
    """The videos that have not been read in full. Once one has, its digest is of all its bytes."""
    found: Mask = photos.video & (photos.digest == photos.hash)
    return found


def confirm_copies(photos: Photos, progress: Progress) -> None:
    """Read in full, once, the videos that share a hash: copies agree in every byte."""
    rows = np.flatnonzero(photos.video & photos.ready & ~photos.offline)
    _, group, counts = np.unique(photos.hash[rows], return_inverse=True, return_counts=True)
    rows = rows[(counts[group] > 1) & unconfirmed(photos)[rows]]
    for done, path in enumerate(map(photos.path, rows.tolist())):
        with suppress(OSError):
            if is_placeholder(status := path.stat()):
                continue
            hash = whole_hash(path, partial(progress, "Comparing videos", done, len(rows)))
            size, modified, *_ = stamp_of(status)
            with catalogue() as db, changing(db):
                db.execute(
                    f"UPDATE files SET whole_hash = :hash WHERE {FILE_AT}"
                    " AND size = :size AND modified = :modified",
                    file_key(path) | {"hash": hash, "size": size, "modified": modified},
                )
