"""The Compare view's models, wired together, and the map of a round's questions."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QObject

from goed_desktop.evaluation.pool_map import PoolMap, map_pool
from goed_desktop.library.features import FEATURES
from goed_desktop.models.compare.by_hand import ByHand
from goed_desktop.models.compare.columns import (
    SEARCH_FEATURES,
    Column,
    ColumnsModel,
    features_in,
    titles_of,
)
from goed_desktop.models.compare.corpora import Corpora
from goed_desktop.models.compare.simulation import Simulation
from goed_desktop.models.workspace import Workspace
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.selectors import boundary
from goed_desktop.search.prepare import prepare


class Comparison(QObject):
    """The columns, their photos, and the two ways to compare them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.columns_model = ColumnsModel(workspace.store, self)
        self.corpora = Corpora(workspace, self.columns_model)
        self.by_hand = ByHand(workspace, self.columns_model, self.corpora)
        self.simulation = Simulation(workspace, self.columns_model, self.corpora)

    def use_in_search(self, column: Column) -> None:
        """Make this column the open search. Every mark stays, whichever column asked for it."""
        search = self.workspace.search
        if column.features != SEARCH_FEATURES:
            self._adopt_features(column.features)
        if (search.query.method, search.query.settings) != (column.method, column.settings):
            search.set_method(column.method, column.settings)
        elif self.by_hand.comparison.round:
            search.next_round()

    def pool(self) -> tuple[Column, Callable[[], PoolMap]]:
        """The column that lays the map out, and what makes the map on a worker."""
        ranked, said = self.by_hand.ranked, self.by_hand.comparison
        viewpoint = max(ranked, key=lambda each: METHODS[each.method].selector is boundary.select)
        columns, outcome = self.columns_model.columns, ranked[viewpoint].outcome
        assert outcome
        # As things stood when the questions were chosen, since answers to them move the boundary.
        since = {hash for hash, when in said.marked.items() if when == said.round}
        since.update(ranked[viewpoint].rounds[-1])
        marks = {hash: mark for hash, mark in outcome.basis.marks.items() if hash not in since}

        @cache  # It is drawn again at each new size.
        def pool() -> PoolMap:
            picks = {
                title: outcome.best[ranked[each].questions.rows if each in ranked else []]
                for title, each in zip(titles_of(columns), columns, strict=True)
            }
            before = prepare(outcome.corpus, replace(outcome.basis, marks=marks))
            return map_pool(before.evidence(), picks)

        return viewpoint, pool

    def _adopt_features(self, names: str) -> None:
        library, words = self.workspace.library, FEATURES["words"]
        first = features_in(names)[0]
        with_words = words in features_in(names) or self.workspace.search.query.has_words
        if with_words != library.has_words:
            library.use_words(with_words)
        if first is not words and first.name != library.features:
            library.use_features(first.name)
            self.workspace.noticed.emit(
                f"All searches now use the features “{first.title}”. Settings can change that back."
            )
