"""Runs several contenders on the same simulated searches."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Event, Lock
from typing import Any

import numpy as np

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Cancelled, Progress, silent
from goed_desktop.evaluation.arena import Contender, Experiment
from goed_desktop.evaluation.protocols import PROTOCOLS, Protocol
from goed_desktop.evaluation.report import Report, Trial
from goed_desktop.evaluation.tasks import Batch, Task
from goed_desktop.evaluation.truth import Truth
from goed_desktop.retrieval.methods import method_named
from goed_desktop.retrieval.threads import one_thread

_LARGEST_CLASSIFIED = 10_000


def evaluate(contenders: Sequence[Contender], truth: Truth, *how: Any, **options: Any) -> Report:
    """The finished report of `race`, which takes the same arguments."""
    return deque(race(contenders, truth, *how, **options), maxlen=1)[0]


def race(
    contenders: Sequence[Contender],
    truth: Truth,
    protocol: Protocol = PROTOCOLS["everyday"],
    *,
    seed: int = 0,
    jobs: int = -1,
    cut_off: bool = False,
    progress: Progress = silent,
) -> Generator[Report, None, None]:
    """Yield the report so far after each query. Its figures do not depend on `jobs`.

    The workers are threads: they share the vectors, and need no second interpreter in a built
    program. They call `progress` after every round, so they stop within one.
    """
    from joblib import Parallel, delayed

    batches = _draw(contenders, truth, protocol, seed)
    total = sum(len(batch.tasks) for batch in batches)
    report = Report(protocol, tuple(each.label for each in contenders), seed, total)
    stopped, reporting = Event(), Lock()

    def tell() -> None:
        with reporting:
            progress("Simulating searches", len(report.trials), total)

    def run(experiment: Experiment, task: Task, number: int) -> Trial | None:
        rounds = []
        for figures in experiment.play(task, np.random.default_rng([seed, number]), cut_off):
            if stopped.is_set():
                return None
            tell()
            rounds.append(figures)
        return Trial.of(task, rounds, len(contenders))

    def calls() -> Iterator[object]:
        numbers = iter(range(total))
        for batch in batches:
            experiment = Experiment(contenders, truth, protocol, batch.database)
            for task in batch.tasks:
                if stopped.is_set():
                    return
                yield delayed(run)(experiment, task, next(numbers))

    with one_thread():
        trials = Parallel(jobs, backend="threading", return_as="generator", batch_size=1)(calls())
        try:
            for trial in trials:
                report = replace(report, trials=(*report.trials, trial))
                tell()
                yield report
        finally:
            stopped.set()
            with suppress(Cancelled):
                deque(trials, maxlen=0)


def _draw(
    contenders: Sequence[Contender], truth: Truth, protocol: Protocol, seed: int
) -> list[Batch]:
    if not contenders:
        raise UserError("There is no method to evaluate.")
    if seed < 0:
        raise UserError("The seed must not be negative.")
    hash = contenders[0].corpus.photos.hash
    for each in contenders:
        method_named(each.method)
        if not np.array_equal(each.corpus.photos.hash, hash):
            raise UserError(f"{each.label} has other photos than the rest. Let indexing finish.")
    topics = {name: rows for name, rows in truth.topics.items() if 2 <= len(rows) < len(hash)}
    if not topics:
        raise UserError("No topic has at least two photos, and at least one photo outside it.")
    batches = protocol.draw(topics, len(hash), protocol.queries, np.random.default_rng(seed))
    if protocol.classifies and batches[0].database.sum() > _LARGEST_CLASSIFIED:
        raise UserError(f"The protocol {protocol.name} needs at least two topics here.")
    return [batch for batch in batches if batch.tasks]
