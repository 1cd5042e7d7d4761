"""Which companion files go along with some photos, and which are shared with others."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from goed_desktop.actions.steps import Write
from goed_desktop.library.companions import PICASA_SUFFIX, companions, is_clip
from goed_desktop.library.facts.picasa import entry_text, picasa_entry
from goed_desktop.library.live_photos import is_live_clip


def families(photos: Iterable[Path]) -> list[list[Path]]:
    """Photos grouped by folder and stem, as a RAW+JPEG pair is. Each appears once."""
    grouped = defaultdict(list)
    for photo in dict.fromkeys(Path(os.path.abspath(path)) for path in photos):
        grouped[photo.parent, photo.stem].append(photo)
    return list(grouped.values())


def picasa_steps(photos: Iterable[Path], targets: Mapping[Path, Path]) -> list[Write]:
    """Picasa's ini stays with its folder, so what it says of a photo goes along in a companion."""
    steps, taken = [], set(targets.values())
    for photo in photos:
        file = targets[photo].with_name(targets[photo].name + PICASA_SUFFIX)
        entry = picasa_entry(photo)
        if entry and file not in taken and not os.path.lexists(file):
            steps.append(Write(file, None, entry_text(targets[photo].name, entry)))
    return steps


class Companion(NamedTuple):
    """Whose a companion file is: a photo's, or a clip's."""

    owner: Path
    shared: bool
    """A file that stays behind uses it too."""


class Sidecars:
    """Lists each folder once. Files may leave it afterwards."""

    def __init__(self) -> None:
        self._listing = cache(_listing)

    def of(self, photos: Collection[Path]) -> dict[Path, Companion]:
        """Their sidecars, their Live Photo clips, and the sidecars of those."""
        found: dict[Path, Companion] = {}
        going, owners = set(photos), list(photos)
        for owner in owners:
            for file in self.named_for(owner):
                if is_clip(file.name) and file not in found and is_live_clip(file, owner):
                    found[file] = Companion(owner, self._is_shared(file, going))
                    owners.append(file)
        going |= {clip for clip, companion in found.items() if not companion.shared}
        for owner in owners:
            for file in self.named_for(owner):
                if not is_clip(file.name) and file not in found:
                    found[file] = Companion(owner, self._is_shared(file, going))
        return found

    def named_for(self, photo: Path) -> list[Path]:
        names = self._listing(photo.parent)[0].get(photo.name, ())
        return list(filter(os.path.isfile, map(photo.with_name, names)))

    def _is_shared(self, file: Path, going: Collection[Path]) -> bool:
        owners = map(file.with_name, self._listing(file.parent)[1][file.name])
        return any(owner not in going and os.path.isfile(owner) for owner in owners)


def _listing(folder: Path) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Each file's companions, and each companion's owners."""
    by_owner, owners = companions(os.listdir(folder)), defaultdict(list)
    for owner, names in by_owner.items():
        for name in names:
            owners[name].append(owner)
    return by_owner, owners
