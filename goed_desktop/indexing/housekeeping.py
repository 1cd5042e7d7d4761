"""Measures and clears what the program has put on the disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from goed_desktop.base.locations import cache_folder, models_folder
from goed_desktop.library.cache import checksummed
from goed_desktop.library.cache.vectors import close_files
from goed_desktop.library.features import FEATURES
from goed_desktop.vision.faces import networks as face_networks

if TYPE_CHECKING:
    from huggingface_hub import DeleteCacheStrategy


def cache_bytes() -> int:
    return _bytes_in(cache_folder())


def clear_cache() -> None:
    close_files()
    shutil.rmtree(cache_folder(), ignore_errors=True)
    for file in cache_folder().glob("vectors/*/*.joblib"):
        checksummed.remove(file)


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
    faces = {model.repository for model in face_networks.MODELS}  # Pinned by their hashes alone.
    ours |= {
        each.commit_hash for repo in cache.repos if repo.repo_id in faces for each in repo.revisions
    }
    there = {revision.commit_hash for repo in cache.repos for revision in repo.revisions}
    return cache.delete_revisions(*(ours & there))


def _bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total
