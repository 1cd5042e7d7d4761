"""Writing a keyword to XMP sidecars. The photo itself is only read."""

import os
import shutil
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from goed_desktop.actions import xmp
from goed_desktop.actions.files import create_new, scratch_beside, write_durably
from goed_desktop.actions.report import Report, act_on, distinct
from goed_desktop.actions.sidecars import Sidecars
from goed_desktop.errors import UserError
from goed_desktop.progress import Progress, silent


def write_keyword(paths: Iterable[Path], keyword: str, progress: Progress = silent) -> Report:
    """Add it to `a.jpg.xmp`, which digiKam and darktable read, and to any other XMP sidecar."""
    keyword = " ".join(keyword.split())
    if not keyword:
        raise UserError("The keyword is empty.")
    if any(unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" for c in keyword):
        raise UserError("The keyword holds a control character.")
    sidecars = Sidecars()

    def tag(photos: list[Path]) -> list[Path]:
        own, shared = sidecars.of(photos)
        existing = [path for path in own + shared if path.suffix.lower() == ".xmp"]
        return [_tag(photos[0], existing, keyword)]

    groups = [[photo] for photo in distinct(paths)]
    return act_on(groups, tag, progress, stage="Writing keywords", verb="Tagged")


def _tag(photo: Path, existing: list[Path], keyword: str) -> Path:
    packets = {sidecar: sidecar.read_bytes() for sidecar in existing}
    try:
        tagged = {
            sidecar: xmp.with_keyword(packet or xmp.new_packet(), keyword)
            for sidecar, packet in packets.items()
        }
    except xmp.Malformed as error:
        raise UserError(f"its sidecar was left alone, as it cannot be read: {error}") from error
    for sidecar, packet in tagged.items():
        if packet != packets[sidecar]:
            _update(sidecar, packets[sidecar], packet)
    for sidecar in existing:
        if sidecar.stem == photo.name:
            return sidecar
    sidecar = photo.with_name(photo.name + ".xmp")
    first = xmp.new_packet(tagged[existing[-1]]) if existing else _from_photo(photo)
    create_new(sidecar, xmp.with_keyword(first, keyword))
    return sidecar


def _from_photo(photo: Path) -> bytes:
    """A sidecar hides the keywords inside the photo from other programs, so it repeats them."""
    from PIL import Image

    try:
        with Image.open(photo) as image:
            return xmp.new_packet(image.info["xmp"])
    except Exception:  # No packet, a damaged one, or a format that Pillow does not read.
        return xmp.new_packet()


def _update(sidecar: Path, old: bytes, new: bytes) -> None:
    sidecar = sidecar.resolve()
    if not os.access(sidecar, os.W_OK):
        raise UserError("its sidecar is read-only")
    with scratch_beside(sidecar) as scratch:
        write_durably(scratch, new)
        with suppress(OSError):
            shutil.copymode(sidecar, scratch)
        if sidecar.read_bytes() != old:
            raise UserError("another program is changing its sidecar")
        os.replace(scratch, sidecar)
