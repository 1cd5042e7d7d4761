"""What an action would touch, to be shown before the user agrees to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from goed_desktop.actions import files
from goed_desktop.actions.links import Links
from goed_desktop.actions.sidecars import Sidecars
from goed_desktop.actions.trash import refuse_linked
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.paths import refuse_package
from goed_desktop.base.progress import Progress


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
