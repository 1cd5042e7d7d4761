"""The hash that the cache and marks know a file by."""

from collections.abc import Callable
from pathlib import Path

import xxhash

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.formats import HEAD_BYTES, is_video

MAX_FILE_BYTES = 4 << 30
"""Of a photo."""

_BLOCK = 64 << 10
_BLOCKS = 32


def hash_of(source: Path | bytes) -> int:
    """Of all of a photo; of a video's length and 2 MB spread from its first byte to its last.

    Two recordings never agree in those, but a damaged copy may: `whole_hash` tells it apart.
    """
    if isinstance(source, bytes):
        return _signed(xxhash.xxh3_64(source))
    with source.open("rb", buffering=0) as file:
        head, length = file.read(HEAD_BYTES), file.seek(0, 2)
        if is_video(source.name, head):
            digest = xxhash.xxh3_64(length.to_bytes(8))
            for block in range(_BLOCKS):
                file.seek(max(0, length - _BLOCK) * block // (_BLOCKS - 1))
                digest.update(file.read(_BLOCK))
            return _signed(digest)
    if length > MAX_FILE_BYTES:
        raise UnreadablePhoto(f"over the limit of {MAX_FILE_BYTES >> 30} GB")
    return whole_hash(source)


def whole_hash(path: Path, pause: Callable[[], object] = lambda: None) -> int:
    digest = xxhash.xxh3_64()
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
            pause()
    return _signed(digest)


def _signed(digest: xxhash.xxh3_64) -> int:
    return int.from_bytes(digest.digest(), signed=True)
