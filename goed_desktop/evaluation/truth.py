"""Which photos belong to which topic: what the simulated user answers from."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UserError
from goed_desktop.library.photos import Photos

USUAL_SHARE = (0.01, 0.10)


@dataclass(frozen=True, eq=False)
class Truth:
    """Each topic's rows. A photo may be in several topics, or in none."""

    topics: Mapping[str, Ints]
    unknown: Sequence[str] = ()
    """The labels file's rows that name no photo, each with its line."""

    @classmethod
    def of(cls, topics: Mapping[str, Iterable[int]], unknown: Sequence[str] = ()) -> Self:
        """From rows by topic, such as the matches of one finished search."""
        return cls(
            {name: np.unique(np.fromiter(topics[name], int)) for name in sorted(topics)}, unknown
        )

    @classmethod
    def from_folders(cls, photos: Photos) -> Self:
        """One topic for each subfolder, at the first level where the photos' paths part."""
        folders = {number: photos.folders[number] for number in np.unique(photos.folder).tolist()}
        try:
            depth = len(Path(os.path.commonpath(list(folders.values()))).parts)
        except ValueError:  # On different drives, which then are the topics.
            depth = 0
        names = {
            number: Path(folder).parts[depth : depth + 1] for number, folder in folders.items()
        }
        topics = defaultdict(list)
        for row, number in enumerate(photos.folder.tolist()):
            for name in names[number]:
                topics[name].append(row)
        if not topics:
            raise UserError("There are no subfolders to take topics from. Give a labels file.")
        return cls.of(topics)

    def only(self, names: Iterable[str]) -> Self:
        """Just these topics, in any letter case."""
        known = {name.casefold(): name for name in self.topics}
        chosen = {}
        for name in names:
            if (found := name if name in self.topics else known.get(name.casefold())) is None:
                raise UserError(f"No photo has the topic {name!r}.")
            chosen[found] = self.topics[found]
        return replace(self, topics=chosen)

    def usual(self, size: int) -> Self:
        """The topics worth searching for among `size` photos.

        Where photos carry several labels, as a rule, those are the labels on 1% to 10% of them:
        nobody searches for "wall". Otherwise they are all the topics.
        """
        rows = np.concatenate(list(self.topics.values()))
        low, high = (share * size for share in USUAL_SHARE)
        usual = [name for name, each in self.topics.items() if max(low, 2) <= len(each) <= high]
        return self.only(usual) if usual and len(rows) >= 2 * len(np.unique(rows)) else self
