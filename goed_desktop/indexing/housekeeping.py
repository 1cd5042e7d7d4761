"""Measures and clears what the program has put on the disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from goed_desktop.base.locations import cache_folder, models_folder
from goed_desktop.library.cache import mapped
from goed_desktop.library.cache.previews import PreviewCache
from goed_desktop.library.cache.storyboard import moment_hash, read_storyboards
from goed_desktop.library.cache.vectors import VectorCache, close_files
from goed_desktop.library.catalogue import CATALOGUE, SNAPSHOTS, catalogue, changing, folders_within
from goed_desktop.library.copies.verdicts import forget_orphans
from goed_desktop.library.facts.index import forget_unused_terms
from goed_desktop.library.features import FEATURES
from goed_desktop.library.walk import is_within
from goed_desktop.library.written.cache import TEXT_CACHE, forget_departed

if TYPE_CHECKING:
    from huggingface_hub import DeleteCacheStrategy


def cache_bytes() -> int:
    return _bytes_in(cache_folder())


def drop_outdated() -> None:
    """What earlier versions of the program and of its features have cached."""
    for path in (*cache_folder().glob("catalogue-*"), *cache_folder().glob("text-*")):
        if not path.name.startswith((CATALOGUE, TEXT_CACHE)):
            with suppress(OSError):
                path.unlink()
    for folder in {*cache_folder().glob("inventories-*")} - {cache_folder() / SNAPSHOTS}:
        shutil.rmtree(folder, ignore_errors=True)
    for feature in FEATURES.values():
        mapped.finish_removing(current := VectorCache(feature).folder)
        for folder in {*current.parent.glob(f"{feature.name}-*")} - {current}:
            shutil.rmtree(folder, ignore_errors=True)


def clear_cache() -> None:
    close_files()
    shutil.rmtree(cache_folder(), ignore_errors=True)
    for file in cache_folder().glob("vectors/*/*.joblib"):
        mapped.remove(file)


def model_bytes() -> int:
    downloads = _downloaded_weights()
    return _bytes_in(models_folder()) + (downloads.expected_freed_size if downloads else 0)


def clear_models() -> None:
    shutil.rmtree(models_folder(), ignore_errors=True)
    if downloads := _downloaded_weights():
        downloads.execute()


def _downloaded_weights() -> "DeleteCacheStrategy | None":
    """Our own pinned revisions in Hugging Face's cache, which other programs use too."""
    from huggingface_hub import scan_cache_dir
    from huggingface_hub.errors import CacheNotFound

    try:
        cache = scan_cache_dir()
    except CacheNotFound:
        return None
    ours = {feature.model.revision for feature in FEATURES.values() if feature.model}
    there = {revision.commit_hash for repo in cache.repos for revision in repo.revisions}
    return cache.delete_revisions(*(ours & there))


def _bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def forget(root: str) -> None:
    """Drop a folder's names, pictures, text and vectors, but for photos that are elsewhere too."""
    with catalogue() as db, changing(db):
        held: set[tuple[int]] = set()
        for folder in folders_within(db, [root]).values():
            key = (folder["id"],)
            held.update(db.execute("SELECT hash FROM files WHERE folder = ?", key))
            db.execute("DELETE FROM files WHERE folder = ?", key)
            db.execute("DELETE FROM folders WHERE id = ?", key)
        for (path,) in db.execute("SELECT DISTINCT folder FROM departures").fetchall():
            if is_within(os.fsdecode(path), [root]):
                held.update(db.execute("SELECT hash FROM departures WHERE folder = ?", (path,)))
                db.execute("DELETE FROM departures WHERE folder = ?", (path,))
        elsewhere = "SELECT 1 FROM files WHERE hash IS ?"
        orphans = [key for key in held - {(None,)} if not db.execute(elsewhere, key).fetchone()]
        storyboards = read_storyboards(db, [hash for (hash,) in orphans])
        db.executemany("DELETE FROM hashes WHERE hash = ?", orphans)
        db.executemany("DELETE FROM edits WHERE before = ?", orphans)
        forget_orphans(db)
        forget_unused_terms(db)
    forget_departed()
    previews = PreviewCache()
    for (hash,) in orphans:
        previews.discard(hash)
    orphans += [
        (moment_hash(video, at),) for video, each in storyboards.items() for at in each.times
    ]
    close_files()
    for feature in FEATURES.values():
        VectorCache(feature).discard(np.array(orphans, np.int64).ravel())
    shutil.rmtree(cache_folder() / SNAPSHOTS, ignore_errors=True)
