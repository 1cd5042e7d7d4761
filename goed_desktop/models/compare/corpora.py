"""The library's photos in each column's features, indexed when they are first wanted."""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from PySide6.QtCore import QObject, Signal

from goed_desktop.base.progress import Progress
from goed_desktop.models.compare.columns import SEARCH_FEATURES, ColumnsModel, features_in
from goed_desktop.models.library.index_status import IndexStatus
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.index import Index


class Corpora(QObject):
    """A snapshot: photos that are indexed later wait for `refresh`, so that nothing moves."""

    changed = Signal()
    status_changed = Signal()

    def __init__(self, workspace: Workspace, columns_model: ColumnsModel) -> None:
        super().__init__(workspace)
        self._library, self._search, self._columns_model = (
            workspace.library,
            workspace.search,
            columns_model,
        )
        self.ready: Mapping[str, Corpus] = {}
        """By feature set. All hold the same photos, in the same rows."""
        self.status = IndexStatus()
        self.stale = True
        self.stopped: set[str] = set()
        """The feature sets whose indexing was cancelled or failed."""
        self._own: dict[str, Index] = {}
        self._indexed: set[str] = set()
        self._may_download: set[str] = set()
        self._active, self._with_words = False, False
        self._worker = Worker(self)
        self._worker.progressed.connect(self._progressed)
        self._worker.busy_changed.connect(self.status_changed)
        self._worker.failed.connect(self._failed)
        self._worker.failed.connect(workspace.noticed)
        columns_model.changed.connect(self._refresh_if_lacking)
        self._library.opened.connect(self._library_opened)
        self._library.changed.connect(self._library_changed)
        self._search.changed.connect(self._query_changed)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def is_indexing(self, features: str) -> bool:
        is_slow = features not in self.ready or bool(self.status.stage)
        return self.busy and is_slow and features in self._unfinished()

    def download_for(self, features: str) -> int:
        """How many bytes the user would have to agree to before these can be used."""
        if features in self._may_download or self._is_shared(features):
            return 0
        return sum(each.download_bytes for each in features_in(features) if not each.is_ready())

    def set_active(self, active: bool) -> None:
        self._active = active
        if active:
            self._refresh_if_lacking()
        else:
            self.stale |= self.busy
            self._drop_if_stale()

    def proceed(self, features: str) -> None:
        """Index these features, downloading their model if need be."""
        self._may_download.add(features)
        self.stopped.discard(features)
        self.refresh()

    def cancel(self) -> None:
        self.stopped |= self._unfinished()
        self._may_download.clear()
        self.refresh()

    def refresh(self) -> None:
        """Columns that need no long indexing come first, and can be used meanwhile."""
        quick = {each for each in self._wanted() if each in self._indexed or self._is_shared(each)}
        self._load(quick or self._wanted())

    def _wanted(self) -> set[str]:
        named = {column.features for column in self._columns_model.columns}
        return {each for each in named - self.stopped if not self.download_for(each)}

    def _unfinished(self) -> set[str]:
        """The feature sets being indexed for the first time, or else for new photos."""
        return self._own.keys() - self._indexed or set(self._own)

    def _is_shared(self, features: str) -> bool:
        library = self._library.index
        return features == SEARCH_FEATURES or bool(
            library and len(library.features) == 1 and library.features == features_in(features)
        )

    def _load(self, wanted: set[str]) -> None:
        if not (self._active and (shared := self._library.index)):
            return
        for each in wanted - self._own.keys():
            if not self._is_shared(each):
                self._own[each] = Index(shared.folders, features_in(each))
        self._own = {each: own for each, own in self._own.items() if each in self._wanted()}
        libraries = {each: self._own.get(each, shared) for each in sorted(wanted)}
        words = self._search.query.has_words

        def job(progress: Progress) -> dict[str, Corpus]:
            for library in libraries.values():
                if library is not shared:
                    library.compute(progress)
            return aligned({each: lib.corpus(words=words) for each, lib in libraries.items()})

        self.status, self.stale = IndexStatus(), False
        self._worker.submit(job, self._loaded)

    def _loaded(self, corpora: dict[str, Corpus]) -> None:
        self.ready, self.status = corpora, IndexStatus()
        self._indexed |= corpora.keys()
        if self._wanted() - corpora.keys():
            self._load(self._wanted())
        elif self.stale:
            self._library_changed()
        self.changed.emit()

    def _failed(self) -> None:
        if self._own:
            self.cancel()

    def _progressed(self, stage: str, done: int, total: int) -> None:
        self.status.update(stage, done, total)
        self.status_changed.emit()

    def _refresh_if_lacking(self) -> None:
        if self._wanted() != self.ready.keys() or self.busy:
            self.refresh()

    def _query_changed(self) -> None:
        if self._with_words != self._search.query.has_words:
            self._with_words = not self._with_words
            self._drop()

    def _library_opened(self) -> None:
        self._own, self._indexed = {}, set()
        self._drop()

    def _library_changed(self) -> None:
        self.stale = True
        if not self._active:
            self._drop_if_stale()
        elif not (self.busy or any(self.ready.values())):
            self.refresh()
        self.status_changed.emit()

    def _drop_if_stale(self) -> None:
        if self.stale and (
            self.ready or self.busy
        ):  # The search is about to build another, of the same size.
            self._drop()

    def _drop(self) -> None:
        self._worker.cancel()
        self.ready, self.stale = {}, True
        self.refresh()
        self.changed.emit()


def aligned(corpora: dict[str, Corpus]) -> dict[str, Corpus]:
    """Cut down to the photos that all of them have, as while one is still being indexed."""
    keys = {corpus: corpus.photos.file ^ corpus.photos.hash for corpus in corpora.values()}
    if all(np.array_equal(key, other) for key in keys.values() for other in keys.values()):
        return corpora
    common = reduce(np.intersect1d, keys.values())
    cut = {corpus: corpus.subset(np.isin(key, common)) for corpus, key in keys.items()}
    return {features: cut[corpus] for features, corpus in corpora.items()}
