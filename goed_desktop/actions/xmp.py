"""Adding keywords to an XMP packet. Text is only ever inserted, so every other byte stays."""

import re
from collections.abc import Iterable
from contextlib import suppress
from xml.sax.saxutils import escape

from goed_desktop.actions.packet import RDF, Malformed, Name, graph_of, properties_of, with_property
from goed_desktop.media.metadata.sidecar import NAMESPACE, Note

FORBIDDEN = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\ud800-\\udfff\\ufffe\\uffff]")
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
<rdf:RDF xmlns:rdf="{RDF}">
</rdf:RDF>
</x:xmpmeta>
""".encode()


def with_keyword(packet: bytes, keyword: str) -> bytes:
    present = {element.name for element in properties_of(packet)}
    for name in _KEYWORD_LISTS:
        if name == _SUBJECT or name in present:
            packet = _with_item(packet, name, keyword)
    return packet


def with_note(packet: bytes, note: Note, texts: Iterable[str]) -> bytes:
    name, texts = (NAMESPACE, note.value), list(texts)
    if texts and all(element.name != name for element in properties_of(packet)):
        return with_property(packet, _list(name, texts, graph_of(packet).prefix))
    for text in texts:
        packet = _with_item(packet, name, text)
    return packet


def new_packet(hidden: Iterable[bytes], keywords: Iterable[str], rating: int | None) -> bytes:
    """The keyword lists of some packets, joined; then the keywords and rating given."""
    lists: dict[Name, list[str]] = {name: [] for name in _KEYWORD_LISTS}
    for packet in hidden:
        with suppress(Malformed):
            for element in properties_of(packet):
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
    return with_property(_EMPTY, xml)


def _list(name: Name, texts: Iterable[str], rdf: str) -> str:
    prefix, kind = _KEYWORD_LISTS.get(name, _NOTES)
    items = "".join(f"<{rdf}li>{escape(text)}</{rdf}li>\n" for text in dict.fromkeys(texts))
    tag = f"{prefix}:{name[1]}"
    return f'<{tag} xmlns:{prefix}="{name[0]}"><{rdf}{kind}>\n{items}</{rdf}{kind}></{tag}>\n'


def _levels(keywords: Iterable[str]) -> set[str]:
    return {level for keyword in keywords for level in (keyword, *re.split("[|/]", keyword))}


def _with_item(packet: bytes, name: Name, text: str) -> bytes:
    prefix, kind = _KEYWORD_LISTS.get(name, _NOTES)
    holder = next((element for element in properties_of(packet) if element.name == name), None)
    if holder is None:
        tag = f"{prefix}:{name[1]}"
        packet = with_property(packet, f'<{tag} xmlns:{prefix}="{name[0]}"/>')
    elif items := next(holder.descendants("Bag"), None) or next(holder.descendants("Seq"), None):
        if any(item.text == text for item in items.children):
            return packet
        return items.appended(packet, f"<{items.prefix}li>{escape(text)}</{items.prefix}li>")
    elif holder.end < 0 or holder.children or holder.text.strip():
        raise Malformed(f"its {name[1]} is not a list")
    else:
        packet = holder.appended(packet, f"<{graph_of(packet).prefix}{kind}/>")
    return _with_item(packet, name, text)
