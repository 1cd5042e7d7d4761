"""Near-identical shots: different exposures of one scene, of which one is often enough."""

from typing import Any

import numpy as np
from PIL import Image

from goed_desktop.arrays import Ints, distinct
from goed_desktop.base.opencv import opencv
from goed_desktop.library.photos import Photos
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.corpus.stacks import cosines
from goed_desktop.vision.fingerprint import BLANK, bits_apart, is_page
from goed_desktop.vision.measurements import unpacked

_BITS, _COSINE, _SECONDS = 22, 0.9, 600
_NEIGHBOURS = 8
SHARPNESS_SIDE = 1000


def near_identical(corpus: Corpus) -> list[list[int]]:
    """Groups of rows, the newest first. Each resembles its group's first, and none is a copy."""
    photos, rows = corpus.photos, _one_of_each(corpus.photos)
    vectors: Any = corpus.space.block(next(iter(corpus.space.blocks))).vectors
    pairs = [np.empty((2, 0), np.intp)]
    # Such shots lie close together by time or, if they have none, by name or by layout.
    for order in (
        rows[np.argsort(keys[rows])]
        for keys in (photos.date, np.arange(len(photos)), photos.fingerprint)
    ):
        for step in range(1, min(_NEIGHBOURS + 1, len(rows))):
            close = (
                bits_apart(*(photos.fingerprint[each] for each in (order[step:], order[:-step])))
                <= _BITS
            )
            pairs.append(np.sort([order[step:][close], order[:-step][close]], axis=0))
    keys = distinct(np.concatenate([a << 32 | b for a, b in pairs]))
    first, second = keys >> 32, keys & 0xFFFFFFFF
    one_sitting = ~(np.abs(photos.taken[first] - photos.taken[second]) > _SECONDS)
    alike = cosines(one_sitting, vectors, first, second) > _COSINE
    groups: dict[int, list[int]] = {}
    followers: set[int] = set()
    for leader, row in zip(first[alike].tolist(), second[alike].tolist(), strict=True):
        if leader not in followers and row not in followers:
            groups.setdefault(leader, [leader]).append(row)
            followers.add(row)
    return sorted(groups.values(), key=lambda group: -photos.date[group[0]])


def _one_of_each(photos: Photos) -> Ints:
    """The best copy of each photo. Pages that look alike say different things, so none counts."""
    measured = unpacked(photos.measurements)
    has_text = is_page(photos.fingerprint) | (measured.paper > 0.5) & (measured.print > 0.2)
    is_comparable = ~photos.offline & ~photos.video & ~has_text
    rows = np.flatnonzero(is_comparable & (photos.fingerprint != BLANK))
    rows = rows[np.lexsort((-photos.width[rows], np.isnan(photos.taken[rows])))]
    rows = rows[np.unique(photos.copy_group[rows], return_index=True)[1]]
    # A RAW file is represented by the JPEG of the same moment.
    is_raw = photos.format[rows] == b"RAW"
    return np.extract(~(is_raw & np.isin(photos.taken[rows], photos.taken[rows[~is_raw]])), rows)


def sharpness(image: Image.Image) -> float:
    """The fine detail in the sharpest tenth, for its contrast. It ranks shots of one scene only."""
    cv2, scale = opencv(), min(1, SHARPNESS_SIDE / min(image.size))
    grey = cv2.resize(
        np.asarray(image.convert("L"), np.float32), None, None, scale, scale, cv2.INTER_AREA
    )
    detail = cv2.Laplacian(cv2.GaussianBlur(grey, (0, 0), 1), -1) ** 2  # Blurred, against noise.
    cells = np.sort(cv2.resize(detail, (10, 10), interpolation=cv2.INTER_AREA), axis=None)
    return float(np.sqrt(cells[-10:].mean()) / (grey.std() + 1))
