"""The figures of a race, finished or not."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from goed_desktop.arrays import Floats, Ints
from goed_desktop.evaluation.protocols import Protocol
from goed_desktop.evaluation.tasks import Task

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888")
"""Each contender's: Okabe and Ito's palette, which people with colour blindness can tell apart."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One task's figures: for each metric, an array by contender and round."""

    task: Task
    figures: Mapping[str, Floats]

    @classmethod
    def of(cls, task: Task, rounds: Sequence[Mapping[str, float]], contenders: int) -> Self:
        """From the rounds of each contender in turn."""
        figures = {name: [each[name] for each in rounds] for name in rounds[0]}
        return cls(task, {name: np.reshape(f, (contenders, -1)) for name, f in figures.items()})


@dataclass(frozen=True, eq=False)
class Report:
    """Round 0 is the start, before any question. `metrics.TITLES` lists the metrics."""

    protocol: Protocol
    labels: tuple[str, ...]
    seed: int
    planned: int
    """How many trials there will be."""
    trials: tuple[Trial, ...] = ()

    @property
    def metrics(self) -> list[str]:
        return list(self.trials[0].figures)

    def values(self, metric: str) -> Floats:
        """By query, contender and round."""
        return np.array([trial.figures[metric] for trial in self.trials], float)

    def mean(self, metric: str) -> Floats:
        """By contender and round, as are `deviation` and `margin`."""
        return _summary(self.values(metric))[0]

    def deviation(self, metric: str) -> Floats:
        return _summary(self.values(metric))[1]

    def margin(self, metric: str) -> Floats:
        """Half the width of the mean's 95% confidence interval."""
        return margin_of(self.values(metric))

    def split(self, key: Callable[[Task], Any]) -> dict[Any, Self]:
        """A report for each value of `key`, such as each topic, in order."""
        groups: dict[Any, list[Trial]] = {}
        for trial in self.trials:
            groups.setdefault(key(trial.task), []).append(trial)
        return {name: replace(self, trials=tuple(groups[name])) for name in sorted(groups)}


def margin_of(values: Floats, risk: float = 0.05) -> Floats:
    """Student's margin for the mean over the first axis; also for paired differences."""
    from scipy.special import stdtrit

    _, deviation, count = _summary(values)
    margin: Floats = stdtrit(count - 1, 1 - risk / 2) * deviation / np.sqrt(np.maximum(count, 1))
    return margin


def _summary(values: Floats) -> tuple[Floats, Floats, Ints]:
    """The mean, sample deviation and count of the defined values; NaN where there are too few."""
    count = np.count_nonzero(~np.isnan(values), axis=0)
    with np.errstate(invalid="ignore"):
        mean = np.nansum(values, axis=0) / count
        variance = np.nansum(np.square(values - mean), axis=0) / np.maximum(count - 1, 0)
    return mean, np.sqrt(variance), count
