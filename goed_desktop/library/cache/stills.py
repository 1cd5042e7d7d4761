"""What the cache holds of a video: when its moments are, and the previews of its frames.

Each moment is described as a photo is, under a hash of its own. A few more stills serve scrubbing.
"""

import json
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

import xxhash

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.locations import cache_folder
from goed_desktop.library.cache import checksummed
from goed_desktop.library.catalogue import Connection
from goed_desktop.library.walk import is_local
from goed_desktop.media.decode import decode
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.preview import PREVIEW_SIDE, Storyboard, encode_preview

STILLS = "stills-2"


def moment_hash(video: int, time: float) -> int:
    key = f"{video} {round(time * 1000)}".encode()
    return int.from_bytes(xxhash.xxh3_64_digest(key), signed=True)


def read_storyboards(db: Connection, videos: list[int]) -> dict[int, Storyboard]:
    """By the video's hash, for those that have one."""
    found = {}
    for video, text in db.execute(
        "SELECT hash, storyboard FROM storyboards WHERE hash IN (SELECT value FROM json_each(?))",
        (json.dumps(videos),),
    ):
        times, spans, *progress = json.loads(text)
        found[video] = Storyboard(tuple(times), tuple(map(tuple, spans)), *progress)
    return found


def record_storyboard(db: Connection, video: int, storyboard: Storyboard) -> None:
    db.execute("REPLACE INTO storyboards VALUES (?, ?)", (video, json.dumps(astuple(storyboard))))
    db.execute(
        "UPDATE folders SET revision = random()"
        " WHERE id IN (SELECT folder FROM files WHERE hash = ?)",
        (video,),
    )


class Stills:
    """One folder a video, and in it one file a frame, named by its millisecond."""

    def __init__(self, video: int) -> None:
        self._video = video
        self._folder = cache_folder() / STILLS / video.to_bytes(8, signed=True).hex()

    def times(self) -> list[float]:
        names = (path.name for path in self._folder.glob("*"))
        return sorted(int(name) / 1000 for name in names if name.isdigit())

    def put(self, time: float, preview: bytes) -> None:
        checksummed.write_bytes(self._path(time), preview)

    def get(self, time: float, path: Path) -> bytes | None:
        """From the cache, or else from the video, if that is still at `path`."""
        if preview := checksummed.read_bytes(self._path(time)):
            return preview
        with suppress(OSError, UnreadablePhoto):
            if is_local(path) and hash_of(path) == self._video:
                preview = encode_preview(decode(path, PREVIEW_SIDE, time).image)
                self.put(time, preview)
        return preview

    def _path(self, time: float) -> Path:
        return self._folder / str(round(time * 1000))
