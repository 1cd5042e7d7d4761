"""Every EXIF, XMP and IPTC entry as an item, but for those that only describe the encoding."""

import io
import re
import struct
from collections.abc import Hashable, Iterator
from xml.etree import ElementTree

from PIL import Image, ImageCms
from PIL.ExifTags import IFD, TAGS

Item = tuple[str, Hashable]
"""Something that a file has besides its picture: what to call it, and what makes two the same."""

DATE, POSITION, CAMERA = "a date", "a position", "camera details"
TURN, SIZE, OTHER = "an orientation", "a stated size", "other details"
UNKNOWN = "data that this app cannot read"

_OF_THE_ENCODING = re.compile(
    r"Image(Width|Length|Height)|BitsPerSample|Compress.*|Photometric.*|Strip.*|RowsPerStrip|Tile.*"
    r"|Sample(sPerPixel|Format)|Planar.*|Predictor|FillOrder|ExtraSamples|ColorMap|(New)?SubfileType"
    r"|[XY]Resolution|ResolutionUnit|YCbCr.*|ReferenceBlackWhite|JPEGTables|JpegIF.*|ColorSpace"
    r"|(Exif|FlashPix)Version|ComponentsConfiguration|Exif(Interop.*)?Offset|GPSInfo|GPSVersionID"
    r"|ExifImage.*|Pixel[XY]Dimension|Software|CreatorTool|xmptk|about|parseType|lang|format"
    r"|MetadataDate|(Instance|Document|OriginalDocument)ID|Orientation|Padding|OffsetSchema"
    r"|XMLPacket|InterColorProfile|ColorMode|ICCProfile|NativeDigest|LegacyIPTCDigest"
)
_CALLED = {
    "develop settings": r".*(camera-raw|darktable).*",
    "keywords": r".*(subject|keyword|tagslist).*",
    "people’s names": r".*(region|person).*",
    "a colour label": r".*label.*",
    "a rating": r".*rating.*",
    "a copyright": r".*(rights|copyright).*",
    "an author": r".*(artist|creator|author).*",
    "a comment": r".*comment.*",
    "a caption": r".*description",
    "a title": r".*(title|headline)",
    POSITION: r".*gps.*",
    DATE: r".*(date|subsec|offsettime).*",
    CAMERA: r".*(make|model|lens|exposure|fnumber|iso|focal|flash).*",
}
_ENCODER = re.compile(
    rb"\s*(CREATOR: gd-jpeg.*|Lavc[\d.]+|Created with (The )?GIMP|Optimized by JPEGmini.*"
    rb"|Intel\(R\) JPEG Library.*|File written by Adobe Photoshop.*|AppleMark|LEAD Techn.*)?\s*"
)
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_IPTC, _OF_PHOTOSHOPS_ENCODING = 0x404, {0x3ED, 0x406, 0x409, 0x40C, 0x425}


def exif_items(exif: Image.Exif) -> Iterator[Item]:
    photo = exif.get_ifd(IFD.Exif)
    for tag, value in [*exif.items(), *photo.items()]:
        name = TAGS.get(tag, str(tag))
        if name == "Orientation":
            yield TURN, value
        if not _OF_THE_ENCODING.fullmatch(name) and (text := _plain(value)):
            yield _called(name, CAMERA if tag in photo else OTHER), (name, text)
    yield from ((POSITION, (tag, _plain(v))) for tag, v in exif.get_ifd(IFD.GPSInfo).items() if tag)
    if 0xA002 in photo and 0xA003 in photo:
        yield SIZE, photo[0xA002] * photo[0xA003]


def packed_exif_items(data: bytes) -> Iterator[Item]:
    (exif := Image.Exif()).load(data)
    return exif_items(exif)


def xmp_items(packet: bytes) -> Iterator[Item]:
    """An item for each value, so that neither the layout nor a longer list makes a difference."""
    if b"<!ENTITY" in packet:
        raise ValueError("it may be built to take long")
    root = ElementTree.fromstring(packet.strip(b"\0 \r\n\t"))
    for description in next(root.iter(f"{_RDF}RDF")):
        for name, value in description.attrib.items():
            yield from _property(name, (), value)
        for element in description:
            yield from _values(element, element.tag, ())


def _values(element: ElementTree.Element, name: str, place: tuple[object, ...]) -> Iterator[Item]:
    yield from _property(name, place, element.text or "")
    for key, value in element.attrib.items():
        if not _OF_THE_ENCODING.fullmatch(key.rpartition("}")[2]):
            yield from _property(name, (*place, key), value)
    for number, child in enumerate(element):
        # The fields of a structure, such as a face's name and box, count only together.
        is_ordered = len(child) or element.tag == f"{_RDF}Seq" or len(child.attrib) > 1
        step = number if child.tag == f"{_RDF}li" and is_ordered else child.tag
        yield from _values(child, name, (*place, step))


def _property(name: str, place: tuple[object, ...], value: str) -> Iterator[Item]:
    if name.endswith("}Orientation"):
        yield TURN, value
    if value.strip() and not _OF_THE_ENCODING.fullmatch(name.rpartition("}")[2]):
        what = _called(name, OTHER)
        yield what, (name, place, value.strip().casefold() if what == "keywords" else value.strip())


def photoshop_items(block: bytes) -> Iterator[Item]:
    """IPTC's entries, and resources such as a clipping path."""
    at = 0
    while block.startswith(b"8BIM", at):
        kind, name_length = struct.unpack_from(">HB", block, at + 4)
        at += 8 + name_length // 2 * 2
        (length,) = struct.unpack_from(">I", block, at)
        data, at = block[at + 4 : at + 4 + length], at + 4 + length + length % 2
        if kind == _IPTC:
            yield from _iptc_items(data)
        elif kind not in _OF_PHOTOSHOPS_ENCODING:
            yield "Photoshop’s settings", (kind, data)
    if block[at:].strip(b"\0"):
        yield UNKNOWN, block[at:]


def _iptc_items(data: bytes) -> Iterator[Item]:
    names = {5: "a title", 25: "keywords", 80: "an author", 116: "a copyright", 120: "a caption"}
    while data.strip(b"\0"):
        _, record, number, length = struct.unpack_from(">3BH", data)
        if number and (record, number) != (1, 90):  # Versions, and the character set.
            yield names.get(number, OTHER), (record, number, data[5 : 5 + length])
        data = data[5 + length :]


def comment_items(comment: bytes) -> Iterator[Item]:
    if not _ENCODER.fullmatch(comment := comment.strip(b"\0")):
        yield "a comment", comment


def profile_items(profile: bytes) -> Iterator[Item]:
    """Pictures are compared in sRGB, and any other profile may reach beyond it."""
    name = ImageCms.getProfileDescription(ImageCms.ImageCmsProfile(io.BytesIO(profile)))
    if not re.search(r"srgb|^c2\b|^uRGB", name, re.IGNORECASE):
        yield "a colour profile", name


def _called(name: str, otherwise: str) -> str:
    matches = (what for what, names in _CALLED.items() if re.fullmatch(names, name, re.IGNORECASE))
    return next(matches, otherwise)


def _plain(value: object) -> str | bytes:
    if isinstance(value, bytes):
        return value.removeprefix(b"ASCII").strip(b"\0 ")
    return str(value).strip("\0 ")
