"""Measures and clears what the program has put on the disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np

from goed_desktop.library.catalogue import catalogue, changing, folders_within
from goed_desktop.library.features import FEATURES
from goed_desktop.library.previews import PreviewCache
from goed_desktop.library.vectors import VectorCache
from goed_desktop.places import cache_folder


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def forget(root: str) -> None:
    """Drop a folder's names, pictures and vectors, but for photos that are elsewhere too."""
    with catalogue() as db, changing(db):
        held: set[tuple[int]] = set()
        for folder in folders_within(db, [root]).values():
            key = (folder["id"],)
            held.update(db.execute("SELECT content FROM files WHERE folder = ?", key))
            db.execute("DELETE FROM files WHERE folder = ?", key)
            db.execute("DELETE FROM folders WHERE id = ?", key)
        elsewhere = "SELECT 1 FROM files WHERE content IS ?"
        orphans = [key for key in held - {(None,)} if not db.execute(elsewhere, key).fetchone()]
        db.executemany("DELETE FROM contents WHERE content = ?", orphans)
    previews = PreviewCache()
    for (content,) in orphans:
        previews.discard(content)
    for feature in FEATURES.values():
        VectorCache(feature).discard(np.array(orphans, np.int64).ravel())
    clear(cache_folder() / "inventories-1")
