"""Some folders' vectors in some features: computing them, and loading them as a corpus."""

import logging
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from threading import RLock

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.base.progress import Progress, silent
from goed_desktop.indexing.copies import compare_lookalikes
from goed_desktop.indexing.housekeeping import drop_outdated
from goed_desktop.indexing.photos import Indexer
from goed_desktop.indexing.videos import MomentIndexer
from goed_desktop.library.cache.estimates import sample_of
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import repairing
from goed_desktop.library.facts.records import refresh_facts
from goed_desktop.library.features import FEATURES, Feature
from goed_desktop.library.features.words import WORDS
from goed_desktop.library.folders import Folders
from goed_desktop.library.identity import settle_departures
from goed_desktop.library.live_photos import settle_namesakes
from goed_desktop.search.corpus.corpus import Corpus

_NEARLY_ALL = 0.9
_FIRST_WORDS = 200
_SMALL = 800
"""Up to this many photos, estimating `words` would save too little."""
_SECONDS_FOR_FACTS = 3
"""Before any vector. Other photos' facts come as they are indexed, which spares a disk seek."""


class Index:
    """Its folders and features never change, so any thread may use it."""

    def __init__(self, folders: Folders, features: Sequence[Feature], notice: str = "") -> None:
        self.folders, self.features = folders, list(dict.fromkeys(features))
        self.notice = notice
        """Why these are not the features that were wanted, if they are not."""
        self._lock = RLock()
        self._counted: dict[Feature, tuple[object, int]] = {}
        self._corpus: tuple[object, Corpus] | None = None
        self._urgent = deque[int]()

    def with_words(self) -> "Index":
        return self._with([*self.features, WORDS], self.notice)

    def by_default(self, progress: Progress, *, may_add_words: bool) -> "Index":
        """With `classic` if the first model cannot be had, and `words` if the photos have them."""
        index = self
        try:
            if len(self.folders.inventory().photos):
                self.features[0].prepare(progress)
        except ModelUnavailable as error:
            notice = f"{str(error).rstrip('.')}. Using the simpler classic features for now."
            logging.getLogger(__name__).warning(notice)
            index = self._with([FEATURES["classic"], *self.features[1:]], notice)
        has_words = may_add_words and WORDS.is_ready() and self.coverage(WORDS) > _NEARLY_ALL
        return index.with_words() if has_words else index

    def compute(
        self,
        progress: Progress = silent,
        first: str | None = None,
        *,
        quick: bool = False,
        moments: bool = True,
    ) -> int:
        """What is missing, with the folder `first` ahead; returns how many photos needed work.

        If `words` can be estimated, `quick` computes only the sample that this takes.
        Without `moments`, a video gets only its first.
        """

        def attempt() -> int:
            computed: set[Path] = set()
            settle_namesakes(self.folders.roots, progress)
            refresh_facts(self.folders.inventory().photos, progress, _SECONDS_FOR_FACTS)
            features = dict.fromkeys(f for each in self.features for f in each.with_sources())
            for feature in list(features):
                if not len(photos := self.folders.inventory().photos):
                    break
                feature.prepare(progress)
                if feature is WORDS and self._may_estimate():
                    sample = sample_of(photos.hash[photos.ready & ~photos.offline], WORDS)
                    if quick:
                        computed |= self.compute_words(sample, progress)
                        del features[WORDS]
                        continue
                    self._urgent.extend(sample.tolist())
                urgent = self._urgent if feature is WORDS else None
                computed |= Indexer(photos, feature).run(progress, first, urgent)
            refresh_facts(self.folders.inventory().photos, progress)
            compare_lookalikes(self.folders.inventory().photos, progress)
            if moments:
                photos = self.folders.inventory().photos
                computed |= MomentIndexer(photos, [*features]).run(progress)
            settle_departures(progress)
            return len(computed)

        drop_outdated()
        return repairing(attempt)

    def compute_words(self, hashes: Ints, progress: Progress) -> set[Path]:
        """For just these photos, now."""
        photos = self.folders.inventory().photos
        rows = np.flatnonzero(np.isin(photos.hash, hashes) & photos.ready & ~photos.offline)
        rows = rows[np.unique(photos.hash[rows], return_index=True)[1]]
        return Indexer(photos.take(np.sort(rows)), WORDS).run(progress)

    def hurry(self, hashes: Ints) -> None:
        """Have `compute`, which may be running, give these photos their `words` first."""
        self._urgent.extendleft(hashes[::-1].tolist())

    def corpus(self, *, words: bool = False) -> Corpus:
        """The photos indexed so far.

        A later feature joins once nearly all photos have it, as it would favour those that do;
        with `words`, as soon as there are enough to estimate the rest from.
        """
        with self._lock:
            version, photos = self.version(), self.folders.inventory().photos
            enough = min(_NEARLY_ALL, _FIRST_WORDS / max(1, len(photos)) if words else 1)
            first, *later = self.features
            used = [first, *(each for each in later if self.coverage(each) > enough)]
            if not self._corpus or self._corpus[0] != (version, used):
                self._corpus = None  # Let the old go first.
                self._corpus = (version, used), Corpus.load(photos, used)
            return self._corpus[1]

    def version(self) -> object:
        """It changes whenever the corpus may have, but not with the work of other libraries."""
        return self.folders.inventory().revision, [self._count(each) for each in self.features]

    def coverage(self, feature: Feature) -> float:
        """The share of the photos that this feature has reached."""
        photos = self.folders.inventory().photos
        wanted = photos.ready & (~photos.offline | photos.offline.all())
        return self._count(feature) / max(1, int(wanted.sum()))

    def _may_estimate(self) -> bool:
        """The first feature says which photos a corpus has, so that one must be real."""
        is_large = len(self.folders.inventory().photos) > _SMALL
        return is_large and self.features[0] is not WORDS and self.coverage(WORDS) < 1

    def _count(self, feature: Feature) -> int:
        inventory, cache = self.folders.inventory(), VectorCache(feature)
        state, photos = (inventory.revision, cache.files()), inventory.photos
        if (counted := self._counted.get(feature)) is None or counted[0] != state:
            wanted = photos.ready & (~photos.offline | photos.offline.all())
            counted = self._counted[feature] = state, int(cache.has(photos.hash[wanted]).sum())
        return counted[1]

    def _with(self, features: list[Feature], notice: str) -> "Index":
        index = Index(self.folders, features, notice)
        return self if index.features == self.features else index
