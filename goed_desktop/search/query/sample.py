"""A photo that the user pointed at, whether or not it is in the library."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import time as now
from typing import Any, Self

from numpy.typing import NDArray

from goed_desktop.base.errors import UnreadablePhoto, UserError, reason_for
from goed_desktop.library.cache.previews import PreviewCache, make_preview
from goed_desktop.library.cache.stills import Stills, moment_hash
from goed_desktop.library.photos import Photos
from goed_desktop.library.signature import Signature
from goed_desktop.media.decode import decode
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.preview import PREVIEW_SIDE, encode_preview

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright photo's width and height."""

REGIONS = "/regions"

_BOX_SOURCE_SIDE = 1600
_CLICK = 0.01
"""A box with no longer side is a click: it means the thing there, and cuts nothing out."""


@dataclass(frozen=True)
class Sample:
    """An example or a marked file, perhaps pointing at a box in it, or at a time in a video."""

    hash: int
    path: Path
    """Where it was last seen; `Path()` for a pasted or imported one."""
    preview: bytes | None = field(default=None, repr=False)
    """Kept with examples, so that a search outlives the file that it began from."""
    box: Box | None = None
    vectors: Mapping[str, NDArray[Any]] = field(default_factory=dict, compare=False, repr=False)
    """Those that it brings along, by feature key. Its regions' are bytes, by key + `REGIONS`."""
    signature: Signature | None = None
    time: float | None = None

    @classmethod
    def of(cls, source: str | os.PathLike[str] | bytes, time: float | None = None) -> Self:
        """From a photo's path or its bytes, or from a video's path and a second in it."""
        file = source if isinstance(source, bytes) else Path(os.path.abspath(source))
        path = file if isinstance(file, Path) else Path()
        try:
            if isinstance(file, Path) and file.exists() and not file.is_file():
                raise UnreadablePhoto("not a file")
            hash = hash_of(file)
            preview = PreviewCache().get(hash) or make_preview(file, hash)
        except (OSError, UnreadablePhoto) as error:
            reason = reason_for(error)
            name = path if path.name else "the picture"
            raise UserError(f"Cannot use {name} as a photo: {reason}") from error
        jpeg, duration = preview.jpeg, preview.info.duration
        if time is not None:
            if duration is None or not 0 <= time <= duration:
                raise UserError(f"{path} is not a video that has a second {time}")
            jpeg = Stills(hash).get(time, path) or jpeg
        return cls(hash, path, jpeg, signature=Signature.of(preview, now()), time=time)

    @classmethod
    def at(cls, photos: Photos, row: int) -> Self:
        return cls(int(photos.hash[row]), photos.path(row))

    def boxed(self, box: Box | None) -> Self:
        """The same photo, standing only for the part inside `box`; None is all of it."""
        if box and not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
            raise UserError(f"A box is left, top, right, bottom, each from 0 to 1, not {box}")
        return replace(self, box=box, vectors={})

    def clicked(self, across: float, down: float) -> Self:
        """The same photo, pointing at the thing at these shares of its width and height."""
        if not (0 <= across <= 1 and 0 <= down <= 1):
            raise UserError(f"A point is across and down, each from 0 to 1, not {across, down}")
        side = _CLICK / 2
        left, top = (min(max(each - side / 2, 0), 1 - side) for each in (across, down))
        return self.boxed((left, top, left + side, top + side))

    @property
    def is_cropped(self) -> bool:
        """Whether its whole vector is that of its box alone."""
        return bool(self.box and max(self.box[2] - self.box[0], self.box[3] - self.box[1]) > _CLICK)

    @property
    def picture_hash(self) -> int:
        """What the vectors of its photo, or of its frame, are cached under."""
        return self.hash if self.time is None else moment_hash(self.hash, self.time)

    def uncropped(self) -> bytes | None:
        """The preview of the photo, or of the frame pointed at."""
        if self.preview:
            return self.preview
        if self.time is not None:
            return Stills(self.hash).get(self.time, self.path)
        return cached.jpeg if (cached := PreviewCache().get(self.hash)) else None

    def picture(self) -> bytes | None:
        """The preview that its features are computed from."""
        preview = self.uncropped()
        if not (preview and self.box and self.is_cropped):
            return preview
        try:  # A small part of a small preview is a blur, so go back to the original.
            original = self.path.is_file() and hash_of(self.path) == self.hash
            image = decode(self.path if original else preview, _BOX_SOURCE_SIDE, self.time).image
        except OSError:
            image = decode(preview).image
        left, top, right, bottom = (
            int(share * side) for share, side in zip(self.box, image.size * 2, strict=True)
        )
        part = image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        shrink = min(1, PREVIEW_SIDE / min(part.size))
        part.thumbnail((part.width * shrink, part.height * shrink))
        return encode_preview(part)
