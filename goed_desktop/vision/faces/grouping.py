"""Which faces are one person: agglomerative clustering by centroids, a lot at a time.

Chaining neighbours, as DBSCAN does, lets one ambiguous face weld two people together. Here a
face is compared with a group's mean, and two groups must be more alike the better both are known.
New faces go through the same steps against the groups so far, which are never taken apart.
"""

import heapq
from collections.abc import Iterator

import numpy as np

from goed_desktop.arrays import Floats, Ints, distinct, sums_by
from goed_desktop.base.progress import Progress, silent

GROUPING = "Grouping faces"
_LOT = 4096
_NEIGHBOURS = 4
_BLOCK = 4096
_ALIKE, _WHEN_KNOWN, _TENFOLD = 0.435, 0.25, 0.06
_CROWD = 200
_LEAST_TO_FOUND = 0.55
"""Poor faces look alike, so two groups merge only if one has a face of this weight."""


def least_likeness(one: Floats | float, other: Floats | float, faces: int) -> Floats:
    """The cosine above which two means, of so much weight each, are one person.

    Means of many faces have little noise left, so those of one person agree far better than
    siblings' do. And each tenfold of strangers for each face of the group brings a nearer one.
    """
    known = 1 - np.maximum(np.minimum(one, other), 1) ** -0.5
    crowd = np.log10(np.maximum(faces / (_CROWD * np.maximum(np.maximum(one, other), 1)), 1))
    least: Floats = _ALIKE + _WHEN_KNOWN * known + _TENFOLD * crowd
    return least


def grouped(
    vectors: Floats, weights: Floats, pictures: Ints, groups: Ints, progress: Progress = silent
) -> Ints:
    """A group for every face. Those that have none yet are -1 in `groups`, and others from 0."""
    new, groups = np.flatnonzero(groups < 0), groups.copy()
    known = int(groups.max(initial=-1)) + 1
    groups[new] = known + np.arange(len(new))
    clusters = _Clusters(vectors, weights, pictures, groups)
    for start in range(known, known + len(new), _LOT):
        stop = min(start + _LOT, known + len(new))
        changed: Ints = np.arange(start, stop)
        while len(changed):
            progress(GROUPING, start - known, len(new))
            changed = clusters.merge(clusters.neighbours(changed, stop))
    return np.array([clusters.root(group) for group in range(known + len(new))], np.int64)[groups]


class _Clusters:
    def __init__(self, vectors: Floats, weights: Floats, pictures: Ints, groups: Ints) -> None:
        self._faces, self._means = len(groups), sums_by(groups, vectors, weights)
        self._lengths = np.maximum(np.sqrt(np.vecdot(self._means, self._means)), 1e-9)
        self._means /= self._lengths[:, None]
        self._weights = np.bincount(groups, weights).astype(float)
        self._parents = np.arange(len(self._means))
        self._founded = np.bincount(groups, weights >= _LEAST_TO_FOUND) > 0
        self._members = pictures[np.argsort(groups)], np.r_[0, np.bincount(groups).cumsum()]
        self._pictures: dict[int, set[int]] = {}

    def root(self, group: int) -> int:
        while (parent := int(self._parents[group])) != group:
            self._parents[group], group = self._parents[parent], parent
        return group

    def neighbours(self, changed: Ints, stop: int) -> list[tuple[float, int, int]]:
        """For each changed group, the few before `stop` that it may best merge with."""
        found = [np.concatenate(each) for each in zip(*self._alike(changed, stop), strict=True)]
        shortfall, one, other = (each[_best(*found[:2])].tolist() for each in found)
        return list(zip(shortfall, one, other, strict=True))

    def merge(self, pairs: list[tuple[float, int, int]]) -> Ints:
        """The best first. Returns the groups that have moved enough to look around again."""
        heapq.heapify(pairs)
        before: dict[int, Floats] = {}
        while pairs:
            was, *pair = heapq.heappop(pairs)
            one, other = sorted(map(self.root, pair), key=lambda group: -self._weights[group])
            if one == other:
                continue
            least = least_likeness(self._weights[one], self._weights[other], self._faces)
            if (shortfall := float(least - self._means[one] @ self._means[other])) >= 0:
                continue
            if pairs and shortfall > max(was, pairs[0][0]) + 0.02:
                heapq.heappush(pairs, (shortfall, one, other))
            elif self._pictures_of(one).isdisjoint(self._pictures_of(other)):
                before.setdefault(one, self._means[one].copy())
                self._join(one, other)
        moved = [group for group, mean in before.items() if mean @ self._means[group] < 0.999]
        return distinct(np.array([self.root(group) for group in moved], np.int64))

    def _alike(self, changed: Ints, stop: int) -> Iterator[tuple[Floats, Ints, Ints]]:
        live = np.flatnonzero(self._parents[:stop] == np.arange(stop))
        live = live[np.argsort(self._weights[live], kind="stable")]
        changed = changed[np.argsort(self._weights[changed], kind="stable")]
        for columns in np.split(live, range(_BLOCK, len(live), _BLOCK)):
            means = self._means[columns]
            for rows in np.split(changed, range(_BLOCK // 8, len(changed), _BLOCK // 8)):
                likeness = self._means[rows] @ means.T
                heaviest = self._weights[[rows[-1], columns[-1]]].max()
                cells = np.flatnonzero(likeness > float(least_likeness(0, heaviest, self._faces)))
                one, other = rows[cells // len(columns)], columns[cells % len(columns)]
                least = least_likeness(self._weights[one], self._weights[other], self._faces)
                shortfall = least - likeness.ravel()[cells]
                is_founded = self._founded[one] | self._founded[other]
                kept = np.flatnonzero((shortfall < 0) & (one != other) & is_founded)
                kept = kept[_best(shortfall[kept], one[kept])]
                yield shortfall[kept], one[kept], other[kept]

    def _join(self, one: int, other: int) -> None:
        total = self._means[one] * self._lengths[one] + self._means[other] * self._lengths[other]
        self._lengths[one] = (total @ total) ** 0.5
        self._means[one] = total / self._lengths[one]
        self._weights[one] += self._weights[other]
        self._founded[one] |= self._founded[other]
        self._parents[other] = one
        self._pictures[one] |= self._pictures.pop(other)

    def _pictures_of(self, group: int) -> set[int]:
        if group not in self._pictures:
            pictures, starts = self._members
            self._pictures[group] = set(pictures[starts[group] : starts[group + 1]].tolist())
        return self._pictures[group]


def _best(shortfall: Floats, owners: Ints) -> Ints:
    """The places of each owner's few lowest."""
    order = np.lexsort((shortfall, owners))
    return order[
        np.arange(len(order)) - np.searchsorted(owners[order], owners[order]) < _NEIGHBOURS
    ]
