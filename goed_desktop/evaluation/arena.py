"""Sets the contenders up for a task, on the photos that it searches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.arrays.parts import GRID, masks_of
from goed_desktop.base.errors import UserError
from goed_desktop.evaluation.protocols import Protocol
from goed_desktop.evaluation.tasks import Task
from goed_desktop.evaluation.truth import Truth
from goed_desktop.evaluation.user import User
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import words
from goed_desktop.retrieval.kernels import kernel_for
from goed_desktop.retrieval.rankers import svm, tsvm
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.space import Space
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Query


@dataclass(frozen=True, eq=False)
class Contender:
    """A method with its features. All contenders' corpora hold the same photos."""

    label: str
    corpus: Corpus
    method: str
    settings: Settings | None = None
    """None takes the protocol's."""


class Experiment:
    """The contenders on one database, in which nothing but the pictures tells of the topics."""

    def __init__(
        self, contenders: Sequence[Contender], truth: Truth, protocol: Protocol, database: Mask
    ) -> None:
        self._contenders, self._truth, self._protocol = contenders, truth, protocol
        self._rows = np.flatnonzero(database)
        corpora = {each.corpus for each in contenders}
        self._databases = {corpus: corpus.subset(database).unlabelled() for corpus in corpora}
        self._supports: dict[tuple[Corpus, str], Mask] = {}

    def play(
        self, task: Task, random: np.random.Generator, cut_off: bool
    ) -> Iterator[dict[str, float]]:
        """Each contender's rounds, one contender after another."""
        protocol = self._protocol
        wanted = np.isin(self._rows, self._truth.topics[task.topic])
        believed = wanted ^ (random.random(len(wanted)) < protocol.wrong_rate)
        seed = int(random.integers(2**31))
        for each in self._contenders:
            database = self._databases[each.corpus]
            if protocol.classifies and (database, task.topic) not in self._supports:
                self._supports[database, task.topic] = _support_vectors(database.space, wanted)
            user = User(
                protocol, wanted, believed, self._supports.get((database, task.topic)), cut_off
            )
            yield from user.play(database, self._query(each, task, seed))

    def _query(self, contender: Contender, task: Task, seed: int) -> Query:
        corpus, start = contender.corpus, self._protocol.start
        first = tuple(corpus.photos.hash[list(task.first_marks)].tolist())
        name, row = task.topic.replace("_", " "), None if start == "words" else task.example
        click = click_on(corpus, row, name) if start == "part" and row is not None else None
        return Query(
            () if row is None else (corpus.example(row, click),),
            text=name if start in ("words", "both") else "",
            method=contender.method,
            settings=contender.settings or self._protocol.settings_for(contender.method),
            seed=seed,
            rounds=(first,) if first else (),
        )


def click_on(corpus: Corpus, row: int, name: str) -> tuple[float, float]:
    """On the region that best fits the name. Labels say that a thing is there, but not where."""
    _, parts = VectorCache(words.WORDS).read(corpus.photos.hash[[row]])
    if not (parts and parts.counts[0]):
        raise UserError("Pointing at a part needs photos that are indexed for words.")
    mask = masks_of(parts.areas.of([0]))[(parts.of([0]) @ words.embed_text(name)).argmax()]
    down, across = divmod(int(mask.argmax()), GRID)
    return (across + 0.5) / GRID, (down + 0.5) / GRID


def _support_vectors(space: Space, wanted: Mask) -> Mask:
    if wanted.all():
        return ~wanted
    points = space.vectors[:]
    kernel = kernel_for(points, space, Settings(), tsvm.WIDEN)
    weights, _ = svm.fit_dual(kernel(points, points), wanted, Settings().cost)
    support: Mask = weights != 0
    return support
