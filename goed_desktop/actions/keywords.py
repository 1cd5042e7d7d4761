"""Writing a keyword to XMP sidecars. The photo itself is only read."""

import os
from collections.abc import Iterable
from pathlib import Path

from goed_desktop.actions import xmp
from goed_desktop.actions.change import Change
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner
from goed_desktop.actions.sidecars import Sidecars, families
from goed_desktop.actions.steps import Step, Write
from goed_desktop.base.errors import UserError
from goed_desktop.library.companions import fold
from goed_desktop.media.formats import is_raw_name


def write_keyword(runner: Runner, paths: Iterable[Path], keyword: str) -> ActionResult:
    """Add it to each photo's XMP sidecars, making those that other programs look for."""
    keyword = " ".join(keyword.split())
    if not keyword:
        raise UserError("The keyword is empty.")
    if xmp.FORBIDDEN.search(keyword):
        raise UserError("The keyword holds a control character.")
    sidecars = Sidecars()

    def plan(photos: list[Path]) -> Change:
        steps: dict[Path, Step] = {}
        try:
            for photo in photos:
                steps |= {step.path: step for step in _steps(photo, photos, sidecars, keyword)}
        except (xmp.Malformed, UnicodeError) as error:
            raise UserError(f"its sidecar was left alone, as it cannot be read: {error}") from error
        return Change(photos, list(steps.values()))

    return runner.run(Verb.KEYWORD, f"“{keyword}”", families(paths), plan)


def _steps(photo: Path, family: list[Path], sidecars: Sidecars, keyword: str) -> list[Write]:
    # digiKam and darktable read a.cr2.xmp. Lightroom reads a.xmp, and only for a maker's own RAW.
    is_raw = is_raw_name(photo.name) and photo.suffix.lower() != ".dng"
    stems = [photo.name, photo.stem] if is_raw else [photo.name]
    existing = [file for file in sidecars.named_for(photo) if file.suffix.lower() == ".xmp"]
    packets = {file: file.read_bytes() for file in existing}
    steps, companions = [], sidecars.of(family)
    for file, packet in packets.items():
        if is_raw or not companions[file].shared:  # Or it would tag another photo.
            tagged = xmp.with_keyword(packet or _seed(photo, packets.values()), keyword)
            if tagged != packet and not os.access(file, os.W_OK):
                raise UserError("its sidecar is read-only")
            steps.append(Write(file.resolve(), packet.decode(), tagged.decode()))
    present = {fold(file.stem) for file in existing}
    if missing := [stem for stem in stems if fold(stem) not in present]:
        tagged = xmp.with_keyword(_seed(photo, packets.values()), keyword)
        steps += [Write(photo.with_name(f"{stem}.xmp"), None, tagged.decode()) for stem in missing]
    return steps


def _seed(photo: Path, sidecars: Iterable[bytes]) -> bytes:
    """A new sidecar hides the photo's keywords and rating from other programs, so repeats them."""
    from goed_desktop.media.metadata.blocks import read_blocks  # Exiv2 takes a while to load.
    from goed_desktop.media.metadata.embedded import embedded_facts

    facts = embedded_facts(photo)
    return xmp.new_packet([*sidecars, read_blocks(photo).xmp], facts.keywords, facts.rating)
