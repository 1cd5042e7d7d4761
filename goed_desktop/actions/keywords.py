"""Writing a keyword to XMP sidecars. The photo itself is only read."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from goed_desktop.actions import xmp
from goed_desktop.actions.change import Change
from goed_desktop.actions.packet import Malformed
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner
from goed_desktop.actions.sidecars import Sidecars, families
from goed_desktop.actions.steps import Step, Write
from goed_desktop.base.errors import UserError
from goed_desktop.library.companions import fold
from goed_desktop.library.facts.reader import read_facts
from goed_desktop.media.formats import is_raw_name
from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.sidecar import Note, read_sidecar
from goed_desktop.media.metadata.xmp import xmp_facts


class Tags(NamedTuple):
    """What to write into each of a photo's sidecars."""

    keywords: Sequence[str]
    change: Callable[[bytes], bytes] = bytes
    """Any other change to the packet."""


def write_keyword(runner: Runner, paths: Iterable[Path], keyword: str) -> ActionResult:
    """Add it to each photo's XMP sidecars, making those that other programs look for."""
    keyword = " ".join(keyword.split())
    if not keyword:
        raise UserError("The keyword is empty.")
    if xmp.FORBIDDEN.search(keyword):
        raise UserError("The keyword holds a control character.")
    return run_tagging(runner, Verb.KEYWORD, f"“{keyword}”", paths, lambda _: Tags([keyword]))


def run_tagging(
    runner: Runner, verb: Verb, detail: str, paths: Iterable[Path], tags: Callable[[Path], Tags]
) -> ActionResult:
    sidecars = Sidecars()

    def plan(photos: list[Path]) -> Change:
        steps: dict[Path, Step] = {}
        try:
            for photo in photos:
                steps |= {step.path: step for step in _steps(photo, photos, sidecars, tags(photo))}
        except (Malformed, UnicodeError) as error:
            raise UserError(f"its sidecar was left alone, as it cannot be read: {error}") from error
        return Change(photos, list(steps.values()))

    return runner.run(verb, detail, families(paths), plan)


def _steps(photo: Path, family: list[Path], sidecars: Sidecars, tags: Tags) -> list[Write]:
    # digiKam and darktable read a.cr2.xmp. Lightroom reads a.xmp, and only for a maker's own RAW.
    is_raw = is_raw_name(photo.name) and photo.suffix.lower() != ".dng"
    stems = [photo.name, photo.stem] if is_raw else [photo.name]
    existing = [file for file in sidecars.named_for(photo) if file.suffix.lower() == ".xmp"]
    packets = {file: file.read_bytes() for file in existing}
    companions, present = sidecars.of(family), {fold(file.stem) for file in existing}
    # A shared one would tag another photo.
    files = [file for file in existing if is_raw or not companions[file].shared]
    files += [photo.with_name(f"{stem}.xmp") for stem in stems if fold(stem) not in present]
    # The others repeat Lightroom's, so that taking the keyword out of any one removes it.
    source = next((file for file in files if is_raw and fold(file.stem) == fold(photo.stem)), None)
    steps = []
    for file in files:
        old = packets.get(file)
        tagged = tags.change(old or _seed(photo, packets))
        for keyword in tags.keywords:
            tagged = _tagged(tagged, keyword, None if file == source else source)
        if old is not None and tagged != old and not os.access(file, os.W_OK):
            raise UserError("its sidecar is read-only")
        if old is None:
            steps.append(Write(file, None, tagged.decode()))
        else:
            steps.append(Write(file.resolve(), old.decode(), tagged.decode()))
    return steps


def _tagged(packet: bytes, keyword: str, source: Path | None) -> bytes:
    def owns(packet: bytes) -> bool:
        return keyword.casefold() in map(str.casefold, read_sidecar(packet).own.keywords)

    tagged = xmp.with_keyword(packet, keyword)
    if source and not owns(packet):
        tagged = xmp.with_note(tagged, Note.COPIED, [keyword])
        return xmp.with_note(tagged, Note.SOURCES, [fields.line(source.name)])
    return tagged if owns(tagged) else xmp.with_note(tagged, Note.ADDED, [keyword])


def _seed(photo: Path, sidecars: dict[Path, bytes]) -> bytes:
    """A new sidecar hides the photo's keywords and rating from other programs, so repeats them."""
    from goed_desktop.media.metadata.blocks import read_blocks  # Exiv2 takes a while to load.
    from goed_desktop.media.metadata.embedded import embedded_facts

    facts = read_facts(photo.name, embedded_facts(photo), sidecars)
    hidden = [*sidecars.values(), read_blocks(photo).xmp]
    packet = xmp.new_packet(hidden, facts.keywords, facts.rating)
    notes = {
        Note.COPIED: xmp_facts(packet).keywords,
        Note.RATING: [] if facts.rating is None else [str(facts.rating)],
        Note.SOURCES: [fields.line(file.name) for file, held in sidecars.items() if held],
    }
    for note, texts in notes.items():
        packet = xmp.with_note(packet, note, texts)
    return packet
