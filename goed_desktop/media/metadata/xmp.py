"""The facts in an XMP packet, from a sidecar or from inside a photo.

Exiv2 is not used here: it shares one table of namespaces among all files, so that one odd packet
changes how the next is read, and its time grows with the square of a packet's size.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.dates import dates
from goed_desktop.media.metadata.fields import DateSource, Facts
from goed_desktop.media.metadata.rdf import Properties

_DC = "{http://purl.org/dc/elements/1.1/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_TIFF = "{http://ns.adobe.com/tiff/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_IPTC = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}"
_IPTC_EXT = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
_MWG = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_ACDSEE = "{http://ns.acdsee.com/regions/}"
_MICROSOFT = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
_REGION_LISTS = {
    f"{_MWG}Regions": (f"{_MWG}Name", f"{_MWG}Type"),
    f"{_ACDSEE}Regions": (f"{_ACDSEE}Name", f"{_ACDSEE}Type"),
    "{http://ns.microsoft.com/photo/1.2/}RegionInfo": (f"{_MICROSOFT}PersonDisplayName", ""),
}
_KEYWORD_TREES = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://ns.iview-multimedia.com/mediapro/1.0/}CatalogSets": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
    "{http://ns.microsoft.com/photo/1.0/}LastKeywordXMP": "/",
}
_BOOKKEEPING = ("darktable|", "_Digikam_Internal_Tags_")
_ANGLE = re.compile(r"([-+]?)(\d+\.?\d*)(?:, ?(\d+\.?\d*))?(?:, ?(\d+\.?\d*))? ?([NSEW]?)")


class Region(NamedTuple):
    """A marked part of a picture."""

    name: str
    kind: str
    """One of "face", "pet", "focus" or "barcode"."""
    fields: dict[str, str]
    """All that its program wrote, with the box, by "{namespace}name"."""


def xmp_facts(packet: bytes) -> Facts:
    """None from a packet that is damaged, or built to take long."""
    return facts_in(Properties(packet))


def facts_in(said: Properties) -> Facts:
    created = said.first(f"{_EXIF}DateTimeOriginal"), said.first(f"{_PHOTOSHOP}DateCreated")
    digitised = said.first(f"{_XMP}CreateDate"), said.first(f"{_EXIF}DateTimeDigitized")
    comment = fields.comment(said.first(f"{_EXIF}UserComment"))
    marked = regions(said)
    faces = [region.name for region in marked if region.kind == "face"]
    pets = [region.name for region in marked if region.kind == "pet"]
    return Facts(
        dates=dates(DateSource.DESCRIPTION, *created)
        + dates(DateSource.DIGITISED, *digitised)
        + dates(DateSource.GPS, said.first(f"{_EXIF}GPSTimeStamp"), is_utc=True)
        + dates(DateSource.SAVED, said.first(f"{_XMP}ModifyDate")),
        position=fields.position(_degrees(said, "GPSLatitude"), _degrees(said, "GPSLongitude")),
        location=_location(said),
        title=fields.prose(*said.all(f"{_DC}title"), *said.all(f"{_PHOTOSHOP}Headline")),
        caption=fields.prose(*said.all(f"{_DC}description"), comment),
        keywords=fields.names([*_keywords(said), *pets]),
        people=fields.names([*faces, *said.all(f"{_IPTC_EXT}PersonInImage")]),
        rating=fields.rating(said.first(f"{_XMP}Rating")),
        camera=fields.camera(said.first(f"{_TIFF}Make"), said.first(f"{_TIFF}Model")),
    )


def regions(said: Properties) -> list[Region]:
    return [
        Region(region.get(name, ""), region.get(kind, "").lower() or "face", region)
        for holder, (name, kind) in _REGION_LISTS.items()
        for region in said.structures(holder)
    ]


def _keywords(said: Properties) -> Iterator[str]:
    trees = [(path, mark) for name, mark in _KEYWORD_TREES.items() for path in said.all(name)]
    internal = {
        part for path, mark in trees if path.startswith(_BOOKKEEPING) for part in path.split(mark)
    }
    flat = said.all(f"{_DC}subject")
    yield from (name for name in flat if name not in internal and not name.startswith(_BOOKKEEPING))
    whole = set(flat)  # "AC/DC" is one keyword, in a list that slashes divide too.
    for path, mark in trees:
        if path not in whole and not path.startswith(_BOOKKEEPING):
            yield from path.split(mark)


def _location(said: Properties) -> fields.Location | None:
    def part(name: str, extended: str) -> str:
        shown, created = (
            said.within(f"{_IPTC_EXT}Location{kind}", _IPTC_EXT + extended)
            for kind in ("Shown", "Created")
        )
        return next(iter([*said.all(name), *shown, *created]), "")

    return fields.location(
        part(f"{_IPTC}Location", "Sublocation"),
        part(f"{_PHOTOSHOP}City", "City"),
        part(f"{_PHOTOSHOP}State", "ProvinceState"),
        part(f"{_PHOTOSHOP}Country", "CountryName") or part(f"{_IPTC}CountryCode", "CountryCode"),
    )


def _degrees(said: Properties, name: str) -> float:
    """The standard has "38,42.83N". Apple Photos writes a decimal, with the side apart."""
    match = _ANGLE.fullmatch(said.first(_EXIF + name).upper()[:100])
    if not match:
        return math.nan
    sign, *parts, side = match.groups("")
    size: float = sum(float(part or 0) / 60**place for place, part in enumerate(parts))
    return -size if sign == "-" or (side or said.first(f"{_EXIF}{name}Ref")) in ("S", "W") else size
