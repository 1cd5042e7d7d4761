"""The one decoder that features, thumbnails and the viewer share."""

import io
import stat
from pathlib import Path
from typing import BinaryIO

from goed_desktop.base.crashes import reading
from goed_desktop.base.errors import UnreadablePhoto, reason_for
from goed_desktop.media.formats import HEAD_BYTES, is_video, why_unread
from goed_desktop.media.photo.info import PhotoInfo
from goed_desktop.media.photo.reader import Decoded, decode_photo


def decode(
    source: Path | bytes,
    short_side: int | None = None,
    time: float | None = None,
    *,
    rough: bool = False,
) -> Decoded:
    """A photo, or a video's frame at `time`, in RGB, with a short side of at most `short_side`.

    A `rough` photo is several times quicker: it stays as large as its decoder gives it, up to
    40 megapixels, and a wide gamut is taken for sRGB.

    Raises `UnreadablePhoto` for anything that is wrong with the file.
    """
    try:
        with reading(source), _file(source) as file:
            head = file.read(HEAD_BYTES)
            if isinstance(source, Path) and (reason := why_unread(source.name, head)):
                raise UnreadablePhoto(reason)
            if isinstance(source, Path) and is_video(source.name, head):
                return _decode_video(source, short_side, time)
            return decode_photo(file, head, short_side, rough=rough)
    except OSError as error:
        raise UnreadablePhoto(f"cannot be read: {reason_for(error)}") from error


def _file(source: Path | bytes) -> BinaryIO:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    if not stat.S_ISREG(source.stat().st_mode):  # Opening a pipe would block.
        raise UnreadablePhoto("not a file")
    return source.open("rb")


def _decode_video(path: Path, short_side: int | None, time: float | None) -> Decoded:
    from goed_desktop.media.video.sampling import poster
    from goed_desktop.media.video.video import Video

    with Video(path) as video:
        frame = poster(video) if time is None else video.frame_at(time)
        info = PhotoInfo(video.format, *video.render.size, duration=video.duration)
        return Decoded(video.render(frame.pixels, short_side), info)
