"""Videos are copies only if every byte agrees, which their hash alone does not show."""

from contextlib import suppress
from functools import partial

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.base.progress import Progress
from goed_desktop.library.catalogue import FILE_AT, catalogue, changing, file_key
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder, stamp_of
from goed_desktop.media.hashing import whole_hash


def unconfirmed(photos: Photos) -> Mask:
    """The videos that have not been read in full. Once one has, its digest is of all its bytes."""
    found: Mask = photos.video & (photos.digest == photos.hash)
    return found


def confirm_copies(photos: Photos, progress: Progress) -> None:
    """Read in full, once, the videos that share a hash."""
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
