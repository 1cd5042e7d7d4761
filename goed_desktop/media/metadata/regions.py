"""Where the faces are that other programs have named.

MWG, Microsoft and Picasa all measure in the pixels as stored, before the EXIF orientation.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.rdf import Properties
from goed_desktop.media.metadata.xmp import regions

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, from 0 to 1."""

_ORIENTATION = "Exif.Image.Orientation"
_RECT64 = re.compile(r"rect64\(([0-9a-f]{1,16})\)", re.IGNORECASE)
_NO_NAMES = ("", "unknown", "unnamed", "ignored", "ffffffffffffffff")
_MIRRORED_ACROSS, _MIRRORED_DOWN = (2, 3, 6, 7), (3, 4, 7, 8)


class NamedBox(NamedTuple):
    """A person's face in a picture."""

    name: str
    box: Box


class Layout(NamedTuple):
    """How a photo's pixels are stored."""

    orientation: int
    upright_size: tuple[int, int]

    @property
    def stored_size(self) -> tuple[int, int]:
        return self.upright_size[::-1] if self.orientation > 4 else self.upright_size

    def upright(self, box: Box) -> Box:
        return self._mirrored(self._transposed(box))

    def stored(self, box: Box) -> Box:
        return self._transposed(self._mirrored(box))

    def _transposed(self, box: Box) -> Box:
        return (box[1], box[0], box[3], box[2]) if self.orientation > 4 else box

    def _mirrored(self, box: Box) -> Box:
        left, top, right, bottom = box
        if self.orientation in _MIRRORED_ACROSS:
            left, right = 1 - right, 1 - left
        if self.orientation in _MIRRORED_DOWN:
            top, bottom = 1 - bottom, 1 - top
        return left, top, right, bottom


def layout_and_packet(photo: Path, upright_size: tuple[int, int]) -> tuple[Layout, bytes]:
    """With its embedded XMP. Raises `OSError` if the disk fails."""
    from goed_desktop.media.metadata.blocks import read_blocks  # Exiv2 takes a while to load.

    blocks = read_blocks(photo, [_ORIENTATION])
    written = blocks.tags.get(_ORIENTATION, [""])[0]
    return Layout(int(written) if re.fullmatch("[1-8]", written) else 1, upright_size), blocks.xmp


def named_in_xmp(packet: bytes, stored_size: tuple[int, int]) -> list[NamedBox]:
    faces = (each for each in regions(Properties(packet)) if each.kind == "face")
    return _named([(each.name, box_of(each.fields, stored_size)) for each in faces])


def named_by_picasa(faces: Sequence[tuple[str, str]]) -> list[NamedBox]:
    """A box is four 16-bit shares in one hexadecimal number, without its leading zeros."""
    found = ((name, int(m[1], 16)) for box, name in faces if (m := _RECT64.fullmatch(box.strip())))
    shifts = 48, 32, 16, 0
    return _named([(name, _box(*((n >> s & 65535) / 65535 for s in shifts))) for name, n in found])


def box_of(region: dict[str, str], stored_size: tuple[int, int]) -> Box | None:
    """Microsoft gives a corner and a size. MWG and ACDSee give the centre, and a size or not."""
    said = {name.rpartition("}")[2]: value for name, value in region.items()}
    with suppress(KeyError, ValueError, ZeroDivisionError):
        if "Rectangle" in said:
            parts = re.split(
                r",\s+|;" if said["Rectangle"].count(",") > 3 else ",", said["Rectangle"]
            )
            left, top, width, height = map(_number, parts)
            return _box(left, top, left + width, top + height)
        units = stored_size * 2 if said.get("unit", "").lower() == "pixel" else (1, 1, 1, 1)
        written = said["x"], said["y"], *(said.get(side) or said["d"] for side in "wh")
        x, y, width, height = (
            _number(text) / unit for text, unit in zip(written, units, strict=True)
        )
        return _box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    return None


def _number(written: str) -> float:
    return float(written.replace(",", "."))


def _box(*sides: float) -> Box | None:
    left, top, right, bottom = (min(max(side, 0), 1) for side in sides)
    return (left, top, right, bottom) if left < right and top < bottom else None


def _named(faces: list[tuple[str, Box | None]]) -> list[NamedBox]:
    tidy = ((fields.line(name), box) for name, box in faces[: fields.MAX_NAMES])
    return [NamedBox(name, box) for name, box in tidy if box and name.casefold() not in _NO_NAMES]
