"""What a library holds at one moment: its files, and its folders with their photo counts."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from goed_desktop.library.photos import Inventory, Photos
from goed_desktop.search.index import Index


@dataclass
class Folder:
    """A node of the tree. It counts its subfolders' photos too."""

    path: str
    photos: int = 0
    online: int = 0
    children: list["Folder"] = field(default_factory=list)

    @property
    def offline(self) -> bool:
        return bool(self.photos) and not self.online


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Read on a worker, and then only shown."""

    inventory: Inventory = field(default_factory=Inventory)
    tree: Sequence[Folder] = ()
    version: object = None
    complete: bool = False
    """Whether it comes from a whole scan, and every file found has been read."""
    seconds: float = 0

    def renewed(self, index: Index) -> "Snapshot":
        scanned = index.folders.scan_seconds is not None  # Before the files are read.
        started, version, inventory = time.monotonic(), index.version(), index.folders.inventory()
        photos = inventory.photos
        tree = (
            self.tree if inventory is self.inventory else _folder_tree(index.folders.roots, photos)
        )
        complete = scanned and bool((photos.ready | photos.offline).all())
        return Snapshot(inventory, tree, version, complete, time.monotonic() - started)


def _folder_tree(roots: Sequence[str], photos: Photos) -> list[Folder]:
    """The roots, and under them each folder that has photos somewhere below it."""
    nodes = {root: Folder(root) for root in roots}
    totals = np.bincount(photos.folder, minlength=len(photos.folders)).tolist()
    online = np.bincount(photos.folder[~photos.offline], minlength=len(photos.folders)).tolist()

    def count(path: str, total: int, present: int) -> Folder:
        is_new = path not in nodes
        node = nodes[path] = nodes.get(path) or Folder(path)
        node.photos += total
        node.online += present
        if path not in roots:
            parent = count(os.path.dirname(path), total, present)
            if is_new:
                parent.children.append(node)
        return node

    for path, total, present in zip(photos.folders, totals, online, strict=True):
        if total:
            count(path, total, present)
    for node in nodes.values():
        node.children.sort(key=lambda child: child.path.casefold())
    return [nodes[root] for root in roots]
