"""Some folders in some features: having them indexed, and loading them as a corpus."""

import logging
from collections import deque
from collections.abc import Sequence
from threading import RLock
from typing import Any

from goed_desktop.arrays import Ints
from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.base.progress import Progress, silent
from goed_desktop.indexing.runner import Runner
from goed_desktop.indexing.stage import Stage
from goed_desktop.indexing.stages import Vectors
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import repairing
from goed_desktop.library.features import FEATURES, Feature
from goed_desktop.library.features.words import WORDS
from goed_desktop.library.folders import Folders
from goed_desktop.search.corpus.corpus import Corpus

_NEARLY_ALL = 0.9
_FIRST_WORDS = 200
_SMALL = 800
"""Up to this many photos, estimating `words` would save too little."""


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

    def scanned(self, progress: Progress, *, is_default: bool, may_add_words: bool) -> "Index":
        """List the files, and return the index to `compute` for them.

        The default has `classic` if its model cannot be had, and `words` if the photos have them.
        """
        self.folders.scan(progress)
        if not is_default or self.folders.renamed:
            return self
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
        extras: Sequence[Stage[Any]] = (),
        **options: Any,
    ) -> int:
        """What is missing, with the options of a `Runner`; returns how many files needed work."""

        def attempt() -> int:
            (runner := self.runner(progress, first, extras, **options)).run_features()
            runner.run_extras()
            return runner.computed

        return repairing(attempt)

    def runner(
        self, progress: Progress, first: str | None, extras: Sequence[Stage[Any]], **options: Any
    ) -> Runner:
        # The first feature says which photos a corpus has, so that one must be real.
        estimable = self.features[1:] if len(self.folders.inventory().photos) > _SMALL else []
        features = dict.fromkeys(f for each in self.features for f in each.with_sources())
        stages = [Vectors(each, may_estimate=each in estimable) for each in features]
        return Runner(self.folders, stages, extras, progress, first, urgent=self._urgent, **options)

    def compute_words(self, hashes: Ints, progress: Progress) -> None:
        """For just these photos, now."""
        Runner(self.folders, [], [], progress).run_only(Vectors(WORDS), hashes)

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
