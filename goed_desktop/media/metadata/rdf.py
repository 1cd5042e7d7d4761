"""The properties of an XMP packet. RDF lets any value be an attribute, an element or a list."""

from collections import defaultdict
from contextlib import suppress
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

MAX_TAGS = 200_000

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"


class Properties:
    """By "{namespace}name". A packet that is damaged, or built to take long, has none."""

    def __init__(self, packet: bytes) -> None:
        self._elements: defaultdict[str, list[Element]] = defaultdict(list)
        self._attributes: dict[str, str] = {}
        too_many = packet.count(b"<") > MAX_TAGS or packet.count(b'="') > MAX_TAGS
        if too_many or b"<!ENTITY" in packet.replace(b"\0", b""):
            return
        with suppress(ElementTree.ParseError, ValueError, LookupError):
            root = ElementTree.fromstring(packet.lstrip())
            for description in next(root.iter(f"{_RDF}RDF"), ()):
                self._attributes |= description.attrib
                for element in description:
                    self._elements[element.tag].append(element)

    def all(self, name: str) -> list[str]:
        texts = [text for element in self._elements.get(name, ()) for text in element.itertext()]
        return list(filter(None, map(str.strip, [self._attributes.get(name, ""), *texts])))

    def first(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def within(self, name: str, field: str) -> list[str]:
        """The values of a structure's field, at any depth."""
        nodes = (node for element in self._elements.get(name, ()) for node in element.iter())
        values = (node.text if node.tag == field else node.get(field) for node in nodes)
        return list(filter(None, values))

    def structures(self, name: str) -> list[dict[str, str]]:
        """The fields of each item in a property's lists, at any depth."""
        found, waiting = [], self._elements.get(name, [])[::-1]
        while waiting:
            if (element := waiting.pop()).tag != f"{_RDF}li":
                waiting += element[::-1]
                continue
            nodes = list(element.iter())[::-1]  # An outer field beats one in an extension.
            pairs = (pair for node in nodes for pair in [(node.tag, node.text), *node.items()])
            found.append({field: (value or "").strip() for field, value in pairs})
        return found
