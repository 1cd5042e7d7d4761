"""Each original is decoded once, into a small picture that thumbnails and features share."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from goed_desktop.base.locations import cache_folder
from goed_desktop.library.cache import checksummed
from goed_desktop.library.walk import stamp_of
from goed_desktop.media.decode import decode
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.photo.info import PhotoInfo
from goed_desktop.media.preview import PREVIEW_SIDE, encode_preview
from goed_desktop.vision.copies.descriptors import descriptor_of, digest_of
from goed_desktop.vision.fingerprint import fingerprint
from goed_desktop.vision.measurements import measure

PREVIEWS = "previews-2"


class StillChanging(OSError):
    """The file changed while it was being read."""

    def __init__(self) -> None:
        super().__init__(None, "still being written")


@dataclass(frozen=True)
class Preview:
    """What decoding a file once has left in the cache."""

    hash: int
    """A hash of the original's bytes: what the cache and marks know a photo by."""
    jpeg: bytes
    info: PhotoInfo
    fingerprint: int
    digest: int
    """Shared by files that differ only in metadata."""
    descriptor: str | None
    """None if only the same bytes count as a copy."""
    measurements: int


def make_preview(source: Path | bytes, hash: int) -> Preview:
    image, info = decode(source, PREVIEW_SIDE)
    common = hash, encode_preview(image), info, fingerprint(image)
    if info.duration is not None:  # One frame says nothing of its copies or its quality.
        return Preview(*common, hash, None, 0)
    if info.format == "RAW" or info.has_more_frames:  # These hold more than was decoded.
        return Preview(*common, hash, None, measure(image))
    digest = digest_of(image, info.width, info.height)
    return Preview(*common, digest, descriptor_of(image), measure(image))


class PreviewCache:
    """One file a photo: a line of JSON, then the JPEG."""

    def __init__(self) -> None:
        self._folder = cache_folder() / PREVIEWS

    def get(self, hash: int) -> Preview | None:
        data = checksummed.read_bytes(self._path(hash))
        if data is None:
            return None
        header, jpeg = data.split(b"\n", 1)
        info, *summaries = json.loads(header)
        return Preview(hash, jpeg, PhotoInfo(**info), *summaries)

    def put(self, preview: Preview) -> None:
        summaries = preview.fingerprint, preview.digest, preview.descriptor, preview.measurements
        header = json.dumps([asdict(preview.info), *summaries]).encode()
        checksummed.write_bytes(self._path(preview.hash), header + b"\n" + preview.jpeg)

    def of_file(self, path: Path) -> Preview:
        """The file's preview, decoded only if no file with these bytes has been before."""
        before = stamp_of(path.stat())
        hash = hash_of(path)
        if preview := self.get(hash):
            return preview
        preview = make_preview(path, hash)
        if stamp_of(path.stat()) != before:
            raise StillChanging
        self.put(preview)
        return preview

    def _path(self, hash: int) -> Path:
        name = hash.to_bytes(8, signed=True).hex()
        return self._folder / name[:2] / name
