"""Goes through a photo's file part by part. A part that is not known counts as worth keeping."""

import io
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

import pillow_heif
from PIL import Image

from goed_desktop.media.contents import tags
from goed_desktop.media.contents.tags import UNKNOWN, Item
from goed_desktop.media.formats import HEAD_BYTES, format_of
from goed_desktop.media.hashing import hash_of

CODED = "coded pixels"
"""Not an extra: files that share this item have the very same picture."""

_MORE_PICTURES = "a further picture, such as an HDR, depth or 3D layer"
_MOST_BYTES = 512 << 20
_MARKER = re.compile(rb"\xff[^\0\xd0-\xd7\xff]")
_XMP, _PHOTOSHOP = b"http://ns.adobe.com/xap/1.0/\0", b"Photoshop 3.0\0"
_PNG_CHUNKS = re.compile(rb"IHDR|PLTE|IDAT|IEND|tRNS|sRGB|gAMA|cHRM|iCCP|sBIT|bKGD|pHYs|tIME|eXIf")
_PNG_TEXTS = b"tEXt", b"zTXt", b"iTXt"
_OF_THE_ENCODING = re.compile(
    "dpi|aspect|resolution|compression|interlace|srgb|gamma|chromaticity|transparency|background"
    "|version|loop|duration|timestamp|exif|XML:com.adobe.xmp|Software|date:.*|primary|bit_depth"
    "|chroma|nclx_profile|thumbnails|original_orientation|heif|aux|depth_images|tiling"
)


def items_in(path: Path) -> frozenset[Item]:
    """A file that cannot be gone through has an item that only its exact copies share."""
    with path.open("rb") as file:
        reader = _READERS.get(format_of(file.read(HEAD_BYTES)) or "")
    if reader and path.stat().st_size <= _MOST_BYTES:
        data = path.read_bytes()
        try:
            return frozenset(reader(data))
        except Exception:  # Damaged metadata fails in every way that Python has.
            return frozenset({(UNKNOWN, hash_of(data))})
    return frozenset({(UNKNOWN, hash_of(path))})


def _jpeg(data: bytes) -> Iterator[Item]:
    at, coded, profile = 2, [], b""
    while (marker := _MARKER.search(data, at)) and (kind := marker[0][1]) != 0xD9:
        coded.append(data[at : marker.start()])
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        body = data[marker.end() + 2 : at]
        if kind == 0xFE:
            yield from tags.comment_items(body)
        elif kind < 0xE0 or body.startswith(b"Adobe"):
            coded.append(body)
            if kind in (0xC0, 0xC1, 0xC2) and (body[0] > 8 or body[5] > 3):
                yield "finer or print colours", hash_of(data)
        elif body.startswith(b"Exif\0"):
            yield from tags.packed_exif_items(body)
        elif body.startswith(_XMP):
            yield from tags.xmp_items(body.removeprefix(_XMP))
        elif body.startswith(_PHOTOSHOP):
            yield from tags.photoshop_items(body.removeprefix(_PHOTOSHOP))
        elif body.startswith(b"ICC_PROFILE\0"):
            profile += body[14:]
        elif not body.startswith((b"JFIF\0", b"JFXX\0", b"MPF\0")):  # MPF indexes the trailer.
            yield UNKNOWN, hash_of(body)
    yield CODED, hash_of(b"".join([*coded, data[at : marker.start() if marker else None]]))
    yield from tags.profile_items(profile) if profile else ()
    yield from _trailer(data[marker.end() :] if marker else b"")


def _trailer(rest: bytes) -> Iterator[Item]:
    if b"ftyp" in rest:
        yield "a motion clip", hash_of(rest)
    elif rest.strip(b"\0\xff\r\n "):
        yield _MORE_PICTURES if b"\xff\xd8\xff" in rest else UNKNOWN, hash_of(rest)


def _png(data: bytes) -> Iterator[Item]:
    at, kind = 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, at)
        if not (_PNG_CHUNKS.match(kind) or kind in _PNG_TEXTS):
            yield UNKNOWN, hash_of(data[at : at + 8 + length])
        at += 12 + length
    yield from _trailer(data[at:])
    yield from _opened(Image.open(io.BytesIO(data)), data, bits=data[24])


def _webp(data: bytes) -> Iterator[Item]:
    at, end = 12, 8 + int.from_bytes(data[4:8], "little")
    while at < end:
        kind, length = struct.unpack_from("<4sI", data, at)
        if kind not in (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", b"EXIF", b"XMP "):
            yield UNKNOWN, hash_of(data[at : at + 8 + length])
        at += 8 + length + length % 2
    yield from _trailer(data[end:])
    yield from _opened(Image.open(io.BytesIO(data)), data)


def _heif(data: bytes, opener: Callable[[io.BytesIO], Image.Image]) -> Iterator[Item]:
    at, meta = 0, b""
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        length = int.from_bytes(data[at + 8 : at + 16]) if length == 1 else length
        box = data[at : (at := at + length if length >= 8 else len(data))]
        if kind == b"meta":
            meta = box
        elif kind not in (b"ftyp", b"mdat", b"free"):
            yield from _trailer(box)
    kinds = re.findall(rb"infe(?:\x02.{7}|\x03.{9})(....)", meta, re.DOTALL)
    others = set(kinds) - {b"hvc1", b"av01", b"grid", b"Exif", b"mime"}
    if others or kinds.count(b"mime") > 1 or re.search(rb"auxC|grpl", meta):
        yield _MORE_PICTURES, hash_of(data)
    image = opener(io.BytesIO(data))
    depths = [bits[0] for bits in re.findall(rb"pixi\0{4}.(.)", meta, re.DOTALL)]
    if re.search(rb"irot[\1-\3]|imir", meta):
        yield tags.TURN, None
    yield from _opened(image, data, max([image.info.get("bit_depth", 8), *depths]))


def _simple(data: bytes) -> Iterator[Item]:
    image = Image.open(io.BytesIO(data))
    return _opened(image, data, max(getattr(image, "tag_v2", {}).get(258, [8])))


def _opened(image: Image.Image, data: bytes, bits: int = 8) -> Iterator[Item]:
    """Pictures are compared in 8 bits and laid on a background, so the rest is not compared."""
    if bits > 8 or image.mode in ("CMYK", "LAB"):
        yield "finer or print colours", hash_of(data)
    if image.has_transparency_data and image.convert("RGBA").getchannel("A").getextrema()[0] != 255:
        yield "transparent areas", None
    # A PNG may have text after its pixels.
    for key, value in {**getattr(image, "text", {}), **image.info}.items():
        if not value or _OF_THE_ENCODING.fullmatch(key := str(key)):
            continue
        if key == "xmp":
            yield from tags.xmp_items(value)
        elif key == "icc_profile":
            yield from tags.profile_items(value)
        elif key.lower() == "comment":
            yield from tags.comment_items(value if isinstance(value, bytes) else value.encode())
        else:
            yield tags.OTHER, (key, str(value))
    yield from tags.exif_items(image.getexif())


_READERS: dict[str, Callable[[bytes], Iterator[Item]]] = {
    "JPEG": _jpeg,
    "PNG": _png,
    "WebP": _webp,
    "HEIC": lambda data: _heif(data, pillow_heif.HeifImageFile),
    "AVIF": lambda data: _heif(data, Image.open),
    **dict.fromkeys(("TIFF", "GIF", "BMP"), _simple),
}
