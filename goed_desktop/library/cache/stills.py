"""The cached previews of a video's frames: its moments, and a few more to scrub through."""

from contextlib import suppress
from pathlib import Path

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.locations import cache_folder
from goed_desktop.library.cache import checksummed
from goed_desktop.library.walk import is_local
from goed_desktop.media.decode import decode
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.preview import PREVIEW_SIDE, encode_preview

STILLS = "stills-2"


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
