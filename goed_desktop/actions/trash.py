"""Sending photos to the system's trash."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from goed_desktop.actions import files
from goed_desktop.actions.change import Change
from goed_desktop.actions.links import Links
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner
from goed_desktop.actions.sidecars import Sidecars, families
from goed_desktop.actions.steps import Link, Step, Trash
from goed_desktop.base.errors import UserError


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
