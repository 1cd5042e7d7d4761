"""Writing who is in a photo to its sidecars: a keyword and an MWG region for each person."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from goed_desktop.actions.keywords import Tags, run_tagging
from goed_desktop.actions.packet import Element, Malformed, graph_of, properties_of, with_property
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner
from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UserError
from goed_desktop.library.photos import Photos
from goed_desktop.media.hashing import hash_of
from goed_desktop.media.metadata.regions import Box, Layout, NamedBox, box_of, layout_and_packet
from goed_desktop.organise.people.people import People
from goed_desktop.vision.faces.pictures import overlaps

_NO_NAMES = "None of these photos has a confirmed name."
_MWG = "http://www.metadataworkinggroup.com/schemas/regions/"
_NAMESPACES = (
    f'xmlns:mwg-rs="{_MWG}" xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#"'
    ' xmlns:stDim="http://ns.adobe.com/xap/1.0/sType/Dimensions#"'
)


def write_names(runner: Runner, people: People, paths: Iterable[Path]) -> ActionResult:
    """Only confirmed faces of named people who are not hidden. Videos have no regions."""
    photos, named = people.faces.photos, dict[Path, tuple[int, list[NamedBox]]]()
    for path in paths:
        if (row := photos.row_of(path)) is not None and not photos.video[row]:
            faces = [
                NamedBox(person.name, face.box)
                for face, person, is_confirmed in people.in_file(int(photos.hash[row]))
                if is_confirmed and person and person.name and not person.hidden
            ]
            named |= {photos.path(row): (row, faces)} if faces else {}
    if not named:
        raise UserError(_NO_NAMES)

    def tags(path: Path) -> Tags:
        row, faces = named[path]
        if hash_of(path) != photos.hash[row]:
            raise UserError("it has changed since its faces were found")
        layout, _ = layout_and_packet(path, (int(photos.width[row]), int(photos.height[row])))
        return Tags([each.name for each in faces], partial(with_regions, faces, layout))

    return run_tagging(runner, Verb.NAMES, "", named, tags)


def named_among(people: People, photos: Photos, rows: Ints) -> Ints:
    """The rows of the photos that have a name to write."""
    persons = (each for each in people.persons if each.name and not each.hidden)
    hashes = np.concatenate([rows[:0], *(each.yeses["hash"] for each in persons)])
    if not len(rows := rows[np.isin(photos.hash[rows], hashes) & ~photos.video[rows]]):
        raise UserError(_NO_NAMES)
    return rows


def with_regions(faces: Sequence[NamedBox], layout: Layout, packet: bytes) -> bytes:
    """A face's region that has another name, or none, is replaced. All others stay as they are."""
    if all(each.name != (_MWG, "Regions") for each in properties_of(packet)):
        packet = with_property(packet, _empty_list(layout, graph_of(packet).prefix))
    for name, upright in faces:
        box, listed = layout.stored(upright), _list_in(packet).children
        there = [each for each in listed if _is_face_at(each, box, layout)]
        own = [each for each in listed if _is_face_at(each, upright, layout)] + there
        if any(_fields(each).get("Name") == name for each in own):
            continue
        for each in reversed(there):
            packet = each.removed(packet)
        regions = _list_in(packet)
        packet = regions.appended(packet, _region(name, box, regions.prefix))
    return packet


def _list_in(packet: bytes) -> Element:
    holders = (each for each in properties_of(packet) if each.name == (_MWG, "Regions"))
    for each in (inner for holder in holders for inner in holder.walk()):
        if each.name == (_MWG, "RegionList") and each.children:
            return each.children[0]
    raise Malformed("its regions are not a list")


def _fields(region: Element) -> dict[str, str]:
    """An outer field beats one in an extension."""
    return {each.name[1]: each.text.strip() for each in reversed([*region.walk()])}


def _is_face_at(region: Element, box: Box, layout: Layout) -> bool:
    its = box_of(said := _fields(region), layout.stored_size)
    is_face = said.get("Type", "Face").lower() == "face"
    return bool(its and is_face and overlaps(np.array(its), np.array(box))[0, 0] > 0.6)


def _empty_list(layout: Layout, rdf: str) -> str:
    width, height = layout.stored_size
    return (
        f'<mwg-rs:Regions {_NAMESPACES} {rdf}parseType="Resource">\n'
        f'<mwg-rs:AppliedToDimensions stDim:w="{width}" stDim:h="{height}" stDim:unit="pixel"/>\n'
        f"<mwg-rs:RegionList><{rdf}Bag>\n</{rdf}Bag></mwg-rs:RegionList>\n</mwg-rs:Regions>"
    )


def _region(name: str, box: Box, rdf: str) -> str:
    left, top, right, bottom = box
    area = {"x": (left + right) / 2, "y": (top + bottom) / 2, "w": right - left, "h": bottom - top}
    shares = " ".join(f'stArea:{key}="{share:.5f}"' for key, share in area.items())
    return (
        f'<{rdf}li {_NAMESPACES} {rdf}parseType="Resource">\n'
        f"<mwg-rs:Name>{escape(name)}</mwg-rs:Name><mwg-rs:Type>Face</mwg-rs:Type>\n"
        f'<mwg-rs:Area {shares} stArea:unit="normalized"/>\n</{rdf}li>'
    )
