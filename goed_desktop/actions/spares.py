"""Trashing the files that groups can spare, each only while its kept file is safely there."""

import filecmp
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from goed_desktop.actions.result import ActionResult
from goed_desktop.actions.runner import Runner
from goed_desktop.actions.trash import trash_photos
from goed_desktop.base.errors import UserError
from goed_desktop.library.walk import Stamp, is_placeholder, stamp_of
from goed_desktop.media.contents.tags import Item
from goed_desktop.media.hashing import hash_of
from goed_desktop.organise.clean_up.listing import Listing
from goed_desktop.organise.clean_up.proposals import Group


def trash_spares(runner: Runner, paths: list[Path], groups: Sequence[Group]) -> ActionResult:
    """Those of `paths` that `groups` let go. The disk may have changed since they were formed."""
    going = {each.photos.path(row): (each, row) for each in groups for row in each.rows_going()}
    members = {Path(member.path): member for group in groups for member in group.members}
    kept = {group: group.kept for group in groups}
    listing = cache(Listing)

    @cache
    def hash_at(path: Path, _: Stamp) -> int:
        return hash_of(path)

    def attached_to(photo: Path) -> set[Item]:
        return listing(str(photo.parent)).attached_to(photo.name)

    def is_intact(path: Path, wanted: int) -> bool:
        if path.is_symlink() or not path.is_file() or is_placeholder(status := path.stat()):
            return False
        return hash_at(path, stamp_of(status)) == wanted

    def check(photo: Path) -> None:
        group, row = going[photo]
        if not is_intact(photo, int(group.photos.hash[row])):
            raise UserError("the file has changed since it was shown")
        if photo in members and not attached_to(photo) <= members[photo].attached:
            raise UserError("its companion files or tags have changed since it was shown")
        for keeper in kept[group]:
            path = Path(keeper.path)
            if not is_intact(path, group.photos.hash[keeper.row]) or os.path.samefile(path, photo):
                raise UserError("the file to be kept has gone or changed")
            if not keeper.attached <= attached_to(path):
                raise UserError("a companion or tag of the file to be kept has gone or changed")
            if group.photos.video[row] and not filecmp.cmp(path, photo, shallow=False):
                raise UserError("its bytes differ from those of the video to be kept")

    copies = {path: kept[group][0].path for path, (group, _) in going.items() if group.are_copies}
    staying = {path: [Path(m.path) for m in kept[group]] for path, (group, _) in going.items()}
    return trash_photos(runner, [path for path in paths if path in going], check, staying, copies)
