"""Adding keywords to an XMP packet. Text is only ever inserted, so every other byte stays."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from xml.parsers import expat
from xml.sax.saxutils import escape

from goed_desktop.media.metadata.sidecar import NAMESPACE, Note

FORBIDDEN = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\ud800-\\udfff\\ufffe\\uffff]")
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_SUBJECT = ("http://purl.org/dc/elements/1.1/", "subject")
# Programs read the first list that they find, so a keyword joins all that exist. Starting one
# of the others would hide the keywords that are only in dc:subject.
_KEYWORD_LISTS = {
    _SUBJECT: ("dc", "Bag"),
    ("http://ns.adobe.com/lightroom/1.0/", "hierarchicalSubject"): ("lr", "Bag"),
    ("http://www.digikam.org/ns/1.0/", "TagsList"): ("digiKam", "Seq"),
    ("http://ns.microsoft.com/photo/1.0/", "LastKeywordXMP"): ("MicrosoftPhoto", "Bag"),
    ("http://ns.iview-multimedia.com/mediapro/1.0/", "CatalogSets"): ("mediapro", "Bag"),
}
_NOTES = ("goed", "Bag")
_RATING = ("http://ns.adobe.com/xap/1.0/", "Rating")
_EMPTY = f"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="{_RDF}">
</rdf:RDF>
</x:xmpmeta>
""".encode()

_Name = tuple[str, str]


class Malformed(ValueError):
    """Not XMP, or not in a form that can be added to safely."""


def with_keyword(packet: bytes, keyword: str) -> bytes:
    present = {element.name for element in _properties(packet)}
    for name in _KEYWORD_LISTS:
        if name == _SUBJECT or name in present:
            packet = _with_item(packet, name, keyword)
    return packet


def with_note(packet: bytes, note: Note, texts: Iterable[str]) -> bytes:
    name, texts = (NAMESPACE, note.value), list(texts)
    if texts and all(element.name != name for element in _properties(packet)):
        return _with_property(packet, _list(name, texts, _graph(packet).prefix))
    for text in texts:
        packet = _with_item(packet, name, text)
    return packet


def new_packet(hidden: Iterable[bytes], keywords: Iterable[str], rating: int | None) -> bytes:
    """The keyword lists of some packets, joined; then the keywords and rating given."""
    lists: dict[_Name, list[str]] = {name: [] for name in _KEYWORD_LISTS}
    for packet in hidden:
        with suppress(Malformed):
            for element in _properties(packet):
                if element.name in lists:
                    lists[element.name] += [item.text for item in element.descendants("li")]
    # A program that finds one of the other lists reads no further, so each needs every keyword.
    known = _levels(text for texts in lists.values() for text in texts)
    keywords = lists[_SUBJECT] + [FORBIDDEN.sub("", word) for word in keywords if word not in known]
    xml = ""
    for name, texts in lists.items():
        if name == _SUBJECT:
            texts = keywords
        elif texts:
            levels = _levels(texts)
            texts += [keyword for keyword in keywords if keyword not in levels]
        xml += _list(name, texts, "rdf:") if texts else ""
    if rating is not None:
        xml += f'<xmp:Rating xmlns:xmp="{_RATING[0]}">{rating}</xmp:Rating>'
    return _with_property(_EMPTY, xml)


def _list(name: _Name, texts: Iterable[str], rdf: str) -> str:
    prefix, kind = _KEYWORD_LISTS.get(name, _NOTES)
    items = "".join(f"<{rdf}li>{escape(text)}</{rdf}li>\n" for text in dict.fromkeys(texts))
    tag = f"{prefix}:{name[1]}"
    return f'<{tag} xmlns:{prefix}="{name[0]}"><{rdf}{kind}>\n{items}</{rdf}{kind}></{tag}>\n'


def _levels(keywords: Iterable[str]) -> set[str]:
    return {level for keyword in keywords for level in (keyword, *re.split("[|/]", keyword))}


@dataclass
class _Element:
    name: _Name
    prefix: str = ""
    text: str = ""
    end: int = -1
    """Where the end tag starts, or the `/>` of an empty element; -1 for an attribute."""
    children: list[_Element] = field(default_factory=list)

    def descendants(self, rdf_name: str) -> Iterator[_Element]:
        """The outermost RDF elements of this name."""
        for child in self.children:
            yield from [child] if child.name == (_RDF, rdf_name) else child.descendants(rdf_name)

    def appended(self, packet: bytes, xml: str) -> bytes:
        before, after = packet[: self.end], packet[self.end :]
        if after.startswith(b"/>"):
            return before + f">{xml}</{self.prefix}{self.name[1]}>".encode() + after[2:]
        return before + f"{xml}\n".encode() + after


def _with_item(packet: bytes, name: _Name, text: str) -> bytes:
    prefix, kind = _KEYWORD_LISTS.get(name, _NOTES)
    holder = next((element for element in _properties(packet) if element.name == name), None)
    if holder is None:
        tag = f"{prefix}:{name[1]}"
        packet = _with_property(packet, f'<{tag} xmlns:{prefix}="{name[0]}"/>')
    elif items := next(holder.descendants("Bag"), None) or next(holder.descendants("Seq"), None):
        if any(item.text == text for item in items.children):
            return packet
        return items.appended(packet, f"<{items.prefix}li>{escape(text)}</{items.prefix}li>")
    elif holder.end < 0 or holder.children or holder.text.strip():
        raise Malformed(f"its {name[1]} is not a list")
    else:
        packet = holder.appended(packet, f"<{_graph(packet).prefix}{kind}/>")
    return _with_item(packet, name, text)


def _with_property(packet: bytes, xml: str) -> bytes:
    graph = _graph(packet)
    if description := next(graph.descendants("Description"), None):
        return description.appended(packet, xml)
    rdf = graph.prefix
    return graph.appended(packet, f'<{rdf}Description {rdf}about="">\n{xml}\n</{rdf}Description>')


def _properties(packet: bytes) -> list[_Element]:
    descriptions = _graph(packet).descendants("Description")
    return [element for description in descriptions for element in description.children]


def _graph(packet: bytes) -> _Element:
    """The rdf:RDF element. Expat is used bare because only it tells where in the bytes it is."""
    parser = expat.ParserCreate("utf-8", " ")
    parser.namespace_prefixes = True
    path = [_Element(("", ""))]

    def element(name: str, text: str = "") -> _Element:
        parts = name.split(" ") if " " in name else ["", name]
        return _Element((parts[0], parts[1]), f"{parts[2]}:" if parts[2:] else "", text)

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(path) > 100:
            raise Malformed("it is nested too deeply")
        path[-1].children.append(new := element(name))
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
