"""An XMP packet as elements that know their place in its bytes, so that all others can stay."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
Name = tuple[str, str]
_VALUE = r"""\s*=\s*(?:"[^"]*"|'[^']*')"""


class Malformed(ValueError):
    """Not XMP, or not in a form that can be added to safely."""


@dataclass
class Element:
    name: Name
    prefix: str = ""
    text: str = ""
    end: int = -1
    """Where the end tag starts, or the `/>` of an empty element; -1 for an attribute."""
    children: list[Element] = field(default_factory=list)
    start: int = -1

    def walk(self) -> Iterator[Element]:
        yield self
        for child in self.children:
            yield from child.walk()

    def removed(self, packet: bytes) -> bytes:
        return packet[: self.start] + packet[packet.index(b">", self.end) + 1 :]

    def descendants(self, rdf_name: str) -> Iterator[Element]:
        """The outermost RDF elements of this name."""
        for child in self.children:
            yield from [child] if child.name == (RDF, rdf_name) else child.descendants(rdf_name)

    def appended(self, packet: bytes, xml: str) -> bytes:
        before, after = packet[: self.end], packet[self.end :]
        if after.startswith(b"/>"):
            return before + f">{xml}</{self.prefix}{self.name[1]}>".encode() + after[2:]
        return before + f"{xml}\n".encode() + after


def with_property(packet: bytes, xml: str) -> bytes:
    graph = graph_of(packet)
    if description := next(graph.descendants("Description"), None):
        return description.appended(packet, xml)
    rdf = graph.prefix
    return graph.appended(packet, f'<{rdf}Description {rdf}about="">\n{xml}\n</{rdf}Description>')


def without_property(packet: bytes, name: Name) -> bytes:
    """Wherever it stands, as an element or as an attribute."""
    for description in reversed(list(graph_of(packet).descendants("Description"))):
        for found in reversed([each for each in description.children if each.name == name]):
            if found.end >= 0:
                packet = found.removed(packet)
                continue
            wanted = re.escape(found.prefix + name[1])
            tag = re.compile(rf"<\S+(?:\s+[^\s=]+{_VALUE})*?(\s+{wanted}{_VALUE})".encode())
            if attribute := tag.match(packet, description.start):
                packet = packet[: attribute.start(1)] + packet[attribute.end(1) :]
    return packet


def properties_of(packet: bytes) -> list[Element]:
    descriptions = graph_of(packet).descendants("Description")
    return [element for description in descriptions for element in description.children]


def graph_of(packet: bytes) -> Element:
    """The rdf:RDF element. Expat is used bare because only it tells where in the bytes it is."""
    parser = expat.ParserCreate("utf-8", " ")
    parser.namespace_prefixes = True
    path = [Element(("", ""))]

    def element(name: str, text: str = "") -> Element:
        parts = name.split(" ") if " " in name else ["", name]
        return Element((parts[0], parts[1]), f"{parts[2]}:" if parts[2:] else "", text)

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(path) > 100:
            raise Malformed("it is nested too deeply")
        path[-1].children.append(new := element(name))
        new.start = parser.CurrentByteIndex
        new.children += [element(*attribute) for attribute in attributes.items()]
        path.append(new)

    def end(name: str) -> None:
        closed, at = path.pop(), parser.CurrentByteIndex
        childless = all(child.end < 0 for child in closed.children) and not closed.text
        closed.end = at - 2 if childless and packet.endswith(b"/>", 0, at) else at

    def characters(text: str) -> None:
        path[-1].text += text

    def doctype(*_: object) -> None:
        raise Malformed("it has a DOCTYPE")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters, doctype
    parser.buffer_text = True
    if b"\0" in packet.rstrip(b"\0"):
        raise Malformed("it is not UTF-8")
    try:
        parser.Parse(packet.rstrip(b"\0"), True)
    except expat.ExpatError as error:
        raise Malformed(str(error)) from error
    if graph := next(path[0].descendants("RDF"), None):
        return graph
    raise Malformed("it is not XMP")
