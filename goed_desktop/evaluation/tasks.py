"""Drawing the searches that a protocol runs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, cycle, islice

import numpy as np

from goed_desktop.arrays import Ints, Mask

Topics = Mapping[str, Ints]
FOLDS = 5
FIRST_MARKS = (2, 4, 8, 16)
"""The values of k₀ in the TSVM-SAL protocol."""


@dataclass(frozen=True)
class Task:
    """One simulated search. Rows are those of the whole corpus."""

    topic: str
    example: int | None = None
    first_marks: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Batch:
    """Tasks that search the same photos."""

    database: Mask
    tasks: list[Task]


def held_out(topics: Topics, size: int, queries: int, random: np.random.Generator) -> list[Batch]:
    """The topics take turns; each example is taken out of the library that it searches.

    Examples share a library until it would lose a fifth of a topic.
    """
    batches: list[Batch] = []
    for task in islice(_in_turns(topics, random), queries):
        rows = topics[task.topic]
        if not batches or np.count_nonzero(~batches[-1].database[rows]) >= max(
            len(rows) // FOLDS, 1
        ):
            batches.append(Batch(np.ones(size, bool), []))
        batches[-1].database[task.example] = False
        batches[-1].tasks.append(task)
    return batches


def five_folds(topics: Topics, size: int, queries: int, random: np.random.Generator) -> list[Batch]:
    """Each topic is dealt into five folds; a random photo searches the four that lack it."""
    dealt = np.concatenate([*map(random.permutation, topics.values()), random.permutation(size)])
    fold = np.unique(dealt, return_index=True)[1] % FOLDS
    tasks = _any_photos(topics, queries, random)
    return [Batch(fold != n, [t for t in tasks if fold[t.example] == n]) for n in range(FOLDS)]


def thirty_classes(
    topics: Topics, size: int, queries: int, random: np.random.Generator
) -> list[Batch]:
    """Thirty topics of up to 105 photos each are the library, and the queries too."""
    database, topics = _classes(topics, size, 30, 105, random)
    return [Batch(database, _any_photos(topics, queries, random))]


def random_marks(
    topics: Topics, size: int, queries: int, random: np.random.Generator
) -> list[Batch]:
    """Up to seven topics of up to 100 photos; each search starts from k₀ random marks.

    There is at least one mark of each kind.
    """
    database, topics = _classes(topics, size, 7, 100, random)
    rows, tasks = np.flatnonzero(database), []
    starts = [(topic, count) for topic in topics for count in FIRST_MARKS]
    for topic, count in islice(cycle(starts), queries):
        shuffled = random.permutation(rows)
        wanted = np.isin(shuffled, topics[topic])
        first = dict.fromkeys(chain(shuffled[wanted][:1], shuffled[~wanted][:1], shuffled[:count]))
        tasks.append(Task(topic, first_marks=tuple(map(int, islice(first, count)))))
    return [Batch(database, tasks)]


def _in_turns(topics: Topics, random: np.random.Generator) -> Iterator[Task]:
    names = list(topics)
    queues = [
        (names[n], random.permutation(topics[names[n]])) for n in random.permutation(len(names))
    ]
    turn = 0
    while queues := [(name, rows) for name, rows in queues if turn < len(rows)]:
        yield from (Task(name, int(rows[turn])) for name, rows in queues)
        turn += 1


def _any_photos(topics: Topics, queries: int, random: np.random.Generator) -> list[Task]:
    names, rows = list(topics), np.concatenate(list(topics.values()))
    owner = np.repeat(np.arange(len(names)), [len(each) for each in topics.values()])
    return [Task(names[owner[n]], int(rows[n])) for n in random.permutation(len(rows))[:queries]]


def _classes(
    topics: Topics, size: int, count: int, largest: int, random: np.random.Generator
) -> tuple[Mask, Topics]:
    names = list(topics)
    chosen = [names[n] for n in sorted(random.permutation(len(names))[:count])]
    database = np.full(size, len(chosen) == 1)  # A lone topic needs the other photos as its noes.
    for name in chosen:
        database[random.permutation(topics[name])[:largest]] = True
    return database, {name: topics[name][database[topics[name]]] for name in chosen}
