"""The library's folders with their photo counts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from goed_desktop.library.photos import Photos


@dataclass
class Folder:
    path: str
    photos: int = 0
    online: int = 0
    children: list["Folder"] = field(default_factory=list)

    @property
    def offline(self) -> bool:
        return bool(self.photos) and not self.online


def folder_tree(roots: Sequence[str], photos: Photos) -> list[Folder]:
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
