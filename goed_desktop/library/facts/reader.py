"""Weighs what a file, its sidecars and its name say against one another."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from goed_desktop.library.companions import PICASA_SUFFIX
from goed_desktop.library.facts.date_taken import corrections, date_taken
from goed_desktop.library.facts.picasa import entry_in, picasa_facts
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.metadata.dates import name_dates
from goed_desktop.media.metadata.fields import Facts, merged
from goed_desktop.media.metadata.sidecar import read_sidecar
from goed_desktop.media.metadata.takeout import takeout_facts

MAX_BYTES = {".xmp": 16 << 20, ".json": 1 << 20}
"""Real JSON is 1 KB, and Lightroom's masks can fill megabytes."""
SIDECAR_SUFFIXES = (*MAX_BYTES, PICASA_SUFFIX)
"""Of the companions that hold facts."""


def read_facts(name: str, embedded: Facts, sidecars: Iterable[Path] = ()) -> Facts:
    """All the facts, with only the best date. Of `sidecars` of a kind, the first is trusted most.

    Raises `OSError` if the disk fails.
    """
    xmps, takeouts, inis = [], [], []
    for path in sidecars:
        if path.suffix.lower() == ".xmp":
            xmps.append(read_sidecar(contents_of(path)))
        elif path.suffix.lower() == ".json":
            takeouts.append(takeout_facts(contents_of(path)))
        else:
            inis.append(path)
    said = [sidecar.own for sidecar in xmps] + takeouts
    position = next(filter(None, (each.position for each in (*said, embedded))), None)
    for n, sidecar in enumerate(xmps):
        said[n] = replace(
            said[n], dates=tuple(corrections(sidecar.own.dates, embedded.dates, position))
        )
    picasa = picasa_facts(entry_in(inis, name)) if inis else Facts()
    if picasa.rating and embedded.rating == 0:  # Cameras write 0 into every photo.
        embedded = replace(embedded, rating=None)
    spare = [xmps[0].spare] if len(xmps) == 1 else []
    facts = merged([*said, embedded, picasa, *spare, Facts(name_dates(name))])
    if removed := {keyword for sidecar in xmps for keyword in sidecar.removed}:
        kept = (keyword for keyword in facts.keywords if keyword.casefold() not in removed)
        facts = replace(facts, keywords=tuple(kept))
    if chosen := [sidecar.set_date for sidecar in xmps if sidecar.set_date]:
        return replace(facts, dates=(chosen[0],))
    return (
        replace(facts, dates=(date_taken(facts.dates, facts.position),)) if facts.dates else facts
    )


def contents_of(path: Path) -> bytes:
    """Of a sidecar. Empty if it is too large, away or closed to us."""
    try:
        if (status := path.stat()).st_size > MAX_BYTES[path.suffix.lower()]:
            return b""
        return b"" if is_placeholder(status) else path.read_bytes()
    except (FileNotFoundError, PermissionError):
        return b""
