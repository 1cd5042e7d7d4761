"""What belongs to a photo outside its bytes: files beside it, and its attributes."""

import os
from collections import defaultdict
from pathlib import Path

from goed_desktop.library.companions import companions, fold, is_clip
from goed_desktop.library.facts.picasa import picasa_entry
from goed_desktop.media.contents.attributes import attribute_items
from goed_desktop.media.contents.tags import Item
from goed_desktop.media.formats import Kind, kind_of_name
from goed_desktop.media.hashing import hash_of

CLIP, SIDECAR, TAKEOUT = "a Live Photo clip", "a sidecar", "a JSON sidecar"


class Listing:
    """A folder's files, by what they may belong to."""

    def __init__(self, folder: str) -> None:
        self.prefix, names = os.path.join(folder, ""), os.listdir(folder)
        self._companions, self._by_stem = companions(names), defaultdict(list)
        self._knows_picasa = any("picasa" in name.lower() for name in names)
        for name in names:
            self._by_stem[_stem(name)].append(name)

    def namesakes(self, name: str) -> list[str]:
        found = self._by_stem.get(_stem(name), []) + self._by_stem.get(fold(name), [])
        return [each for each in found if each != name]

    def attached_to(self, name: str) -> set[Item]:
        """Any namesake that is no photo counts, such as a voice memo or a program's settings."""
        others = [each for each in self.namesakes(name) if kind_of_name(each) is not Kind.PHOTO]
        files = (Path(self.prefix + each) for each in {*self._companions.get(name, ()), *others})
        found = {(_kind(file), hash_of(file)) for file in files if file.is_file()}
        path = self.prefix + name
        settings = picasa_entry(Path(path)).items() if self._knows_picasa else ()
        return attribute_items(path) | found | {("Picasa’s settings", each) for each in settings}


def _kind(file: Path) -> str:
    return CLIP if is_clip(file.name) else TAKEOUT if file.suffix.lower() == ".json" else SIDECAR


def _stem(name: str) -> str:
    return fold(os.path.splitext(name)[0])
