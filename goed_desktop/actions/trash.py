"""Sending photos to the system's trash, and showing first what would go."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from goed_desktop.actions import files
from goed_desktop.actions.change import Change
from goed_desktop.actions.links import Links
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner
from goed_desktop.actions.sidecars import Sidecars, families
from goed_desktop.actions.steps import Link, Step, Trash
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.paths import refuse_package
from goed_desktop.base.progress import Progress


def trash_photos(
    runner: Runner,
    paths: Iterable[Path],
    check: Callable[[Path], object] = bool,
    kept: Mapping[Path, list[Path]] = {},
    kept_copies: Mapping[Path, str] = {},
) -> ActionResult:
    """A companion goes too, once no file that stays is using it.

    `check` is called just before each photo goes, and may raise to save it. It comes back if that
    harms a file `kept` in its place. Exported links to a photo in `kept_copies` are pointed at
    its copy.
    """
    # Links go first: Qt may refuse one that leads nowhere.
    groups, sidecars = families(sorted(paths, key=os.path.islink, reverse=True)), Sidecars()
    links = Links(runner.folders, runner.progress)
    exported = Links(runner.journal.link_folders() if kept_copies else (), runner.progress)
    going = {files.entry(photo) for group in groups for photo in group}

    def plan(photos: list[Path]) -> Change:
        for photo in photos:
            refuse_linked(photo, links, going)
            check(photo)
        own = [file for file, companion in sidecars.of(photos).items() if not companion.shared]
        steps: list[Step] = [
            Link(link, os.readlink(link), kept_copies[photo])
            for photo in photos
            if photo in kept_copies
            for link in exported.to(files.entry(photo))
        ]
        staying = [file for photo in photos for file in kept.get(photo, ())]
        steps += [
            Trash(file, files.stamp(file), file.lstat().st_ino, kept=staying)
            for file in map(files.entry, photos + own)
        ]
        return Change(photos, steps)

    return runner.run(Verb.TRASH, "", groups, plan)


def refuse_linked(photo: Path, links: Links, going: set[Path]) -> None:
    """A link that stays looks like a copy that was kept, but would lose its picture."""
    for link in links.to(files.entry(photo)):
        if link not in going:
            raise UserError(f"{link} is only a link to it, and would be left empty")


@dataclass(frozen=True)
class Preview:
    """The photos that may be changed, with the companions that only they use."""

    photos: list[Path]
    companions: list[Path]
    size: int
    """Of both, in bytes."""
    refused: list[tuple[Path, str]]


def preview(paths: list[Path], link_folders: Iterable[str], progress: Progress) -> Preview:
    """A photo is refused if a link in one of `link_folders` needs it, as in the trash."""
    links, going = Links(link_folders, progress), set(map(files.entry, paths))
    photos, refused, size, sidecars = [], [], 0, Sidecars()
    for done, photo in enumerate(paths):
        progress("Looking at", done, len(paths))
        try:
            refuse_package(photo.parent)
            refuse_linked(photo, links, going)
            sidecars.named_for(photo)  # Its folder may not be readable.
            size += photo.lstat().st_size
            photos.append(photo)
        except (OSError, UserError) as error:
            refused.append((photo, reason_for(error)))
    own = [file for file, companion in sidecars.of(photos).items() if not companion.shared]
    return Preview(photos, own, size + sum(file.lstat().st_size for file in own), refused)
