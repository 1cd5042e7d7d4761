"""An XMP sidecar, and which of its facts are its own.

A new sidecar hides the photo's keywords and rating from other programs, so the app repeats them in
it, and notes that it did. They are read from their source, where they may since have changed.
"""

import re
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.dates import parse_date
from goed_desktop.media.metadata.fields import Date, DateSource, Facts
from goed_desktop.media.metadata.rdf import Properties
from goed_desktop.media.metadata.xmp import facts_in

NAMESPACE = "urn:goed-desktop:xmp:1/"
SET_DATE = "SetDate"
# The app's first sidecars have no notes, but no other program writes a rating in this form.
_UNNOTED_COPY = re.compile(
    rb'<\?xml [^>]*>\n<x:xmpmeta xmlns:x="adobe:ns:meta/">\n<rdf:RDF [^>]*>\n'
    rb'<rdf:Description rdf:about="">\n.*<xmp:Rating xmlns:xmp="[^"]*">',
    re.DOTALL,
)


class Note(StrEnum):
    """The lists that the app keeps in a sidecar. They are only ever added to."""

    COPIED = "CopiedKeywords"
    ADDED = "AddedKeywords"
    """Copied at first, but since written for their own sake."""
    RATING = "CopiedRating"
    SOURCES = "CopiedFrom"
    """The other sidecars that were copied from."""


class Sidecar(NamedTuple):
    """What an XMP sidecar says."""

    own: Facts
    spare: Facts
    """What it repeats from another sidecar, which counts only once that is gone."""
    removed: frozenset[str]
    """The copied keywords that the user has taken out of it, case-folded."""
    set_date: Date | None
    """The one that the user gave in this app."""


def read_sidecar(packet: bytes) -> Sidecar:
    facts = facts_in(said := Properties(packet))
    notes = {note: said.all(f"{{{NAMESPACE}}}{note}") for note in Note}
    copied, added, present = (
        {name.casefold() for name in names}
        for names in (notes[Note.COPIED], notes[Note.ADDED], facts.keywords)
    )
    is_unnoted = not notes[Note.RATING] and _UNNOTED_COPY.match(packet)
    is_copy = is_unnoted or facts.rating in map(fields.rating, notes[Note.RATING])
    own = [name for name in facts.keywords if name.casefold() not in copied - added]
    spare = Facts(keywords=facts.keywords, rating=facts.rating)
    return Sidecar(
        replace(facts, keywords=tuple(own), rating=None if is_copy else facts.rating),
        spare if is_unnoted or notes[Note.SOURCES] else Facts(),
        frozenset(copied - present),
        parse_date(DateSource.SIDECAR, said.first(f"{{{NAMESPACE}}}{SET_DATE}")),
    )
