"""A set of photo folders that can be indexed and searched."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from weakref import WeakSet

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress, silent
from goed_desktop.indexing.stage import Coverage
from goed_desktop.indexing.stages import TEXT, stages_named
from goed_desktop.library.features import FEATURES, Feature
from goed_desktop.library.folders import Folders, PathLike, Paths
from goed_desktop.library.photos import Inventory, Photos, Skipped
from goed_desktop.retrieval.methods import method_named
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.box.enter import Draft, added
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.index import Index
from goed_desktop.search.query.chip import Chip
from goed_desktop.search.query.follow import moves_of
from goed_desktop.search.query.query import Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.query.scope import Scope
from goed_desktop.search.search import Search

QUICK_STEPS = (50, 50)
"""How many of its best candidates a quick search indexes for words, ranking anew after each lot."""


@dataclass(frozen=True)
class IndexReport:
    """What `Library.index` found, and how many photos and videos needed work."""

    photos: int
    computed: int
    skipped: Sequence[Skipped]
    videos: int
    offline: int


class Library:
    """The photos under one or more folders, which are only ever read.

    Without `features` it uses `visual`, with `words` if the photos have been indexed for it,
    and falls back to `classic` when the network's weights cannot be had. What is written in
    the photos is read only if `features` names `text`; alone, that leaves the others as usual.
    """

    def __init__(
        self, folders: Paths, features: str | Iterable[str] | None = None, exclude: Paths = ()
    ) -> None:
        given = features.split(",") if isinstance(features, str) else features
        names = [name.strip() for name in (["visual"] if given is None else given)]
        chosen, self._extras = stages_named(names)
        self.folders, self._is_only_extras = Folders(folders, exclude), bool(names) and not chosen
        self._is_default = features is None or self._is_only_extras
        self._index = Index(self.folders, [FEATURES["visual"]] if self._is_default else chosen)
        self._indexed: Index | None = None
        self._searches: WeakSet[Search] = WeakSet()
        if not self.folders.roots or not self.features:
            raise UserError("A library needs at least one folder and one kind of features")
        self.folders.check()

    @property
    def features(self) -> list[Feature]:
        return self._index.features

    def index(self, progress: Progress = silent, *, moments: bool = True) -> IndexReport:
        """Notice what has changed on the disk, and compute only what is missing.

        Without `moments`, looking through the videos is left until the first search.
        """
        if self._is_only_extras and not self._indexed:  # No other network is needed until a search.
            self.folders.scan(progress)
            computed = Index(self.folders, []).compute(
                progress, None, self._extras, moments=moments
            )
        else:
            computed = self._update(progress, moments=moments)
        inventory = self.inventory()
        (photos, videos), offline = inventory.photos.counts(), int(inventory.photos.offline.sum())
        if not (photos or videos or inventory.skipped):
            raise self.folders.why_empty()
        return IndexReport(photos, computed, inventory.skipped, videos, offline)

    def search(
        self,
        like: PathLike | Sample | Iterable[PathLike | Sample] | None = (),
        text: str | None = None,
        method: str = "auto",
        *,
        query: str | None = None,
        avoid: str | None = None,
        scope: Scope | None = None,
        quick: bool = False,
        progress: Progress = silent,
        **settings: object,
    ) -> Search:
        """Start a search from photos, words or both, indexing first if that has not been done.

        `query` is read as the window's box reads it, and `text` goes to the network whole.
        With `quick`, a large library is indexed for words only in part, and the rest estimated.
        """
        given = [like] if isinstance(like, str | os.PathLike | Sample) else like or ()
        examples = tuple(each if isinstance(each, Sample) else Sample.of(each) for each in given)
        start = Query(
            examples, text or "", avoid or "", method, Settings.of(settings), scope=scope or Scope()
        )
        if text is not None and start.is_empty:
            raise UserError("The words to search for are empty")
        typed = start if query is None else self.read(query, start, progress)
        return self.resume(typed, progress, quick=quick)

    def read(self, typed: str, start: Query, progress: Progress = silent) -> Query:
        """`start` with the chips, words and words to avoid that the box makes of this text."""
        if not typed.strip():
            raise UserError("The query is empty")
        known = Vocabulary(self._described(progress), Scope(), date.today())
        draft = Draft(typed, albums=self._albums_in(typed))
        return added(draft, start, known, has_network=FEATURES["words"].is_ready())

    def _albums_in(self, typed: str) -> tuple[Chip, ...]:
        """Albums are in the user's store, which this layer, and so evaluation, never sees."""
        return ()

    def _described(self, progress: Progress) -> Photos:
        """The photos with all their facts and names. Words need not be indexed for that."""
        if not self._indexed:
            self._update(progress, quick=True, moments=False)
        return self.inventory().photos

    def resume(self, query: Query, progress: Progress = silent, *, quick: bool = False) -> Search:
        """Go on with a search that was saved, here or in another library."""
        method_named(query.method)
        if query.has_words:
            self._index = self._index.with_words()
        # Part of the cache may have gone since the photos were indexed.
        if self._indexed is not self._index or not 0 < len(self.corpus()) == len(
            self.inventory().photos
        ):
            self._update(progress, quick=quick)
        corpus = self.corpus(words=query.has_words)
        if not len(corpus) or (corpus.photos.offline.all() and not query.scope.offline):
            raise self.folders.why_empty()
        self._searches.add(search := Search(corpus, query.followed(moves_of(query))))
        if quick:
            self._index_best(search, progress)
        return search

    def inventory(self) -> Inventory:
        return self.folders.inventory()

    def text_coverage(self) -> Coverage:
        """In how many photos, of how many, `mentions` can find what is written."""
        return TEXT.coverage(self.inventory().photos)

    def corpus(self, *, words: bool = False) -> Corpus:
        """The photos indexed so far, as evaluation takes them."""
        return self._index.corpus(words=words)

    def _update(self, progress: Progress, *, quick: bool = False, moments: bool = True) -> int:
        for _ in range(2):  # The catalogue may be deleted, or found damaged, half-way.
            self._index = self._index.scanned(
                progress, is_default=self._is_default, may_add_words=True
            )
            computed = self._index.compute(
                progress, None, self._extras, quick=quick, moments=moments
            )
            if self.inventory().photos.folders:
                break
        self._indexed = self._index if moments and not quick else None
        for search in self._searches:
            search.corpus = self.corpus(words=search.query.has_words)
            search.query = search.query.followed(moves_of(search.query))
        return computed

    def _index_best(self, search: Search, progress: Progress) -> None:
        def report(_: str, done: int, total: int) -> None:
            progress("Checking the best results", before + done, sum(QUICK_STEPS))

        before = 0
        for count in QUICK_STEPS:
            if search.estimated:
                self._index.compute_words(search.outcome().candidates()[:count], report)
                search.corpus, before = self.corpus(words=search.query.has_words), before + count
