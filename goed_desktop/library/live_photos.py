"""Telling a Live Photo's clip from a video that merely has the photo's name."""

import os
import re
import struct
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import BinaryIO

from goed_desktop.base.progress import Progress
from goed_desktop.library.catalogue import State, catalogue, changing, folders_within
from goed_desktop.library.companions import clips
from goed_desktop.library.walk import is_local
from goed_desktop.media.boxes import outer_boxes

_LONGEST_SECONDS = 4
_LARGEST_HEADER = 1 << 20
_USUAL_EXIF = 64 << 10
_FILES_A_SAVE = 200
_IDENTIFIER = re.compile(rb"data.{8}([0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12})", re.DOTALL)


def changed_pairs(
    before: Collection[str], now: Collection[str], changed: Collection[str]
) -> dict[str, bool]:
    """The videos of a folder whose pairing may have changed, and whether each has a namesake."""
    old, new = clips(before), clips(now)
    return {
        clip: clip in new
        for clip in old.keys() | new.keys()
        if clip in now
        and (old.get(clip) != new.get(clip) or any(name in changed for name in (clip, *new[clip])))
    }


def settle_namesakes(roots: Sequence[str], progress: Progress) -> None:
    """Read the namesakes that the scan set aside: each is a photo's clip, or a video of its own."""
    with catalogue() as db:
        waiting = f"SELECT folder, name FROM files WHERE state = {State.NAMESAKE:d}"
        due = db.execute(waiting).fetchall()
        paths = {row["id"]: path for path, row in folders_within(db, roots if due else ()).items()}
        due = [(folder, os.fsdecode(name)) for folder, name in due if folder in paths]
        listed = "SELECT name FROM files WHERE folder = ?"
        owners = {
            folder: clips([os.fsdecode(name) for (name,) in db.execute(listed, (folder,))])
            for folder in {folder for folder, _ in due}
        }
        for start in range(0, len(due), _FILES_A_SAVE):
            progress("Pairing Live Photos", start, len(due))
            states = []
            for folder, name in due[start : start + _FILES_A_SAVE]:
                clip = Path(paths[folder], name)
                photos = filter(is_local, map(clip.with_name, owners[folder].get(name, ())))
                if is_local(clip):
                    is_live = any(is_live_clip(clip, photo) for photo in photos)
                    states.append(
                        (State.LIVE_CLIP if is_live else State.PENDING, folder, os.fsencode(name))
                    )
            with changing(db):
                db.executemany("UPDATE files SET state = ? WHERE folder = ? AND name = ?", states)


def is_live_clip(clip: Path, photo: Path) -> bool:
    """Apple puts one identifier in both files. Other phones' clips are known by their length."""
    try:
        with clip.open("rb") as file:
            header = _movie_header(file)
        if b"com.apple.quicktime.content.identifier" not in header:
            return b"com.apple.quicktime" not in header and _seconds(header) <= _LONGEST_SECONDS
        identifiers, still = _IDENTIFIER.findall(header), b""
        with photo.open("rb") as file:
            for length in (_USUAL_EXIF, -1):
                still += file.read(length)
                if any(identifier in still for identifier in identifiers):
                    return True
        return b"Apple iOS\0" not in still  # An editor has dropped the maker's note that held it.
    except (OSError, ValueError, struct.error):
        return False


def _movie_header(file: BinaryIO) -> bytes:
    """The `moov` box, which may come before or after the pictures."""
    for kind, end in outer_boxes(file):
        if kind == b"moov":
            return file.read(min(max(end - file.tell(), 0), _LARGEST_HEADER))
    raise ValueError("no movie header")


def _seconds(header: bytes) -> float:
    at = header.index(b"mvhd") + 4
    is_wide = header.startswith(b"\1", at)
    ticks_a_second, ticks = struct.unpack_from(">20xIQ" if is_wide else ">12xII", header, at)
    if not (ticks and ticks_a_second):
        raise ValueError("a fragmented video does not state its length")
    return float(ticks / ticks_a_second)
