"""Which tiles are selected, and which has the keyboard."""

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.search.display.tiles import Tiles


class Selection:
    """A mask over the tiles, the current tile, and the anchor of a range."""

    def __init__(self, count: int = 0) -> None:
        self.mask: Mask = np.zeros(count, bool)
        self.current = self._anchor = 0

    def __len__(self) -> int:
        return int(np.count_nonzero(self.mask))

    def go_to(self, tile: int, *, extend: bool = False, keep: bool = False) -> None:
        """Select a tile alone; with `extend`, all from the anchor; with `keep`, only move there."""
        self.current = tile
        if not keep:
            self.mask[:] = False
        if extend:
            first, last = sorted((self._anchor, tile))
            self.mask[first : last + 1] = True
        else:
            self._anchor = tile
            self.mask[tile] |= not keep

    def carried(self, old: Tiles, new: Tiles) -> "Selection":
        """The same files, wherever they are among other tiles."""
        carried = Selection(len(new))
        if not (len(old) and len(new)):
            return carried
        carried.current = min(self.current, len(new) - 1)
        if self.mask.any():
            chosen = old.rows[self.mask]
            if old.photos is not new.photos:
                chosen = np.flatnonzero(np.isin(new.photos.file, old.photos.file[chosen]))
            covers = new.covers[np.isin(new.members, chosen, kind="table")]
            carried.mask = np.isin(new.rows, np.concatenate([chosen, covers]), kind="table")
            here = new.photos.file[new.rows] == old.photos.file[old.rows[self.current]]
            carried.current = int(here.argmax()) if here.any() else carried.current
        carried._anchor = carried.current
        return carried
