"""What Picasa keeps about the photos of a folder, in one .picasa.ini beside them.

A photo that the app moves or copies takes its own section along, as the companion a.jpg.picasa.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import product
from pathlib import Path

from goed_desktop.library.companions import PICASA_SUFFIX, fold
from goed_desktop.library.walk import Stamp, is_placeholder, stamp_of
from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.fields import Facts

INI_NAMES = tuple(
    map("".join, product((".", ""), ("picasa", "Picasa", "PICASA"), (".ini", ".INI")))
)
"""The newer first. They are tried by name, since a folder's listing changes with each move."""
MAX_INI_BYTES = 16 << 20

_BOOKKEEPING = ("backuphash", "originhash", "onlinechecksum", "moddate", "width", "height")

Entry = dict[str, str]
"""One photo's settings, by lower-case key. Its `faces` are "rect64(box),name;" for each."""


def picasa_entry(photo: Path) -> Entry:
    """Empty for a photo that Picasa says nothing of."""
    return entry_in(map(photo.with_name, (photo.name + PICASA_SUFFIX, *INI_NAMES)), photo.name)


def entry_in(inis: Iterable[Path], name: str) -> Entry:
    """The first of the `inis` is trusted most. Raises `OSError` if the disk fails."""
    entry: Entry = {}
    for ini in filter(os.path.isfile, inis):
        with suppress(FileNotFoundError, PermissionError):
            if (status := ini.stat()).st_size <= MAX_INI_BYTES and not is_placeholder(status):
                sections = _sections(ini, stamp_of(status))
                is_own = ini.suffix.lower() == PICASA_SUFFIX  # It may have been renamed since.
                key = next(iter(sections), "") if is_own else fold(name)
                entry = sections.get(key, {}) | entry
    return entry


def entry_text(name: str, entry: Entry) -> str:
    lines = [f"[{fields.line(name)}]", *(f"{key}={value}" for key, value in entry.items())]
    return "".join(f"{line}\n" for line in lines)


def picasa_facts(entry: Entry) -> Facts:
    position = None
    with suppress(ValueError):
        latitude, longitude = map(float, entry.get("geotag", "").split(","))
        position = fields.position(latitude, longitude)
    return Facts(
        position=position,
        caption=fields.prose(entry.get("caption", "")),
        keywords=fields.names(entry.get("keywords", "").split(",")),
        people=fields.names(name for _, name in faces(entry)),
        rating=5 if entry.get("star", "").lower() == "yes" else None,
    )


def faces(entry: Entry) -> list[tuple[str, str]]:
    """Each face's box, as Picasa writes it, and its name, if it has one."""
    return [face.partition(",")[::2] for face in entry.get("faces", "").split(";") if face]


@lru_cache(maxsize=64)
def _sections(ini: Path, stamp: Stamp) -> dict[str, Entry]:
    """Not by configparser, which gives up at the stray lines that a crash leaves in these files."""
    data = ini.read_bytes()
    sections: defaultdict[str, Entry] = defaultdict(dict)
    section: Entry = {}
    with suppress(UnicodeError):
        text = data.decode(json.detect_encoding(data), "surrogateescape")
        for line in text.translate(fields.WINDOWS_1252).replace("\r", "\n").split("\n"):
            line = line.strip(" \t\0")
            key, equals, value = line.partition("=")
            if line.startswith("[") and line.endswith("]"):
                section = sections[fold(line[1:-1])]
            elif equals and (key := key.strip().lower()) not in _BOOKKEEPING:
                section[key] = value.strip()
    if ini.suffix.lower() != PICASA_SUFFIX:
        _name_faces(sections.values(), sections.get("contacts2", {}))
    return dict(sections)


def _name_faces(entries: Iterable[Entry], contacts: Mapping[str, str]) -> None:
    """Put names in place of the numbers of contacts, which mean nothing in another folder."""
    for entry in entries:
        if found := faces(entry):
            named = ((box, contacts.get(number.lower(), "").split(";")[0]) for box, number in found)
            entry["faces"] = ";".join(map(",".join, named))
