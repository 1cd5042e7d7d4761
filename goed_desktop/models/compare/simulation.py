"""One automatic comparison, from its plan to its plots. This runs on workers."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from goed_desktop.errors import UserError
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.labels import read_labels
from goed_desktop.evaluation.protocols import Protocol
from goed_desktop.evaluation.race import race
from goed_desktop.evaluation.report import Report
from goed_desktop.evaluation.truth import Truth
from goed_desktop.library.photos import Photos
from goed_desktop.models.compare.charts import plotting
from goed_desktop.models.compare.lineup import Column, titles_of
from goed_desktop.progress import Progress
from goed_desktop.search.corpus import Corpus
from goed_desktop.search.library import Library
from goed_desktop.search.query import Query
from goed_desktop.search.scope import Scope
from goed_desktop.search.search import Search

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TruthReader = Callable[[Photos], Truth]
METRICS = ("map", "map-unmarked", "precision@20", "recall@100", "best-f1")
_ALL_CORES_BUT_ONE = -2
_SECONDS_A_TALLY = 1.5  # Each is plotted, which takes time from the simulation.


@dataclass(frozen=True, eq=False)
class Plan:
    columns: tuple[Column, ...]
    corpora: tuple[Corpus, ...]
    scope: Scope
    read_truth: TruthReader
    protocol: Protocol


@dataclass(frozen=True)
class Figures:
    """A column's figures in the last round."""

    seconds: float
    quality: dict[str, tuple[float, float]]
    """By metric, with its 95% margin."""


@dataclass(frozen=True, eq=False)
class Tally:
    """The searches that have been simulated so far."""

    report: Report
    photos: int
    truth: Truth
    figures: list[Figures]


def from_labels(path: Path, folder: Path) -> TruthReader:
    return lambda photos: read_labels(path, photos, folder)


def from_search(library: Library, query: Query) -> TruthReader:
    def read(photos: Photos) -> Truth:
        corpus = library.corpus(words=query.has_words)
        outcome = Search(corpus, replace(query, scope=replace(query.scope, offline=True))).outcome()
        rows, _ = photos.by_content.find(corpus.photos.content[outcome.is_match])
        return Truth.of({"this search": rows.tolist()})

    return read


def simulate(plan: Plan, progress: Progress) -> Generator[Tally, None, None]:
    allowed = replace(plan.scope, offline=True).allows(plan.corpora[0].photos)
    if not allowed.any():
        raise UserError("No photo passes the filters. Remove one in the Search tab.")
    narrowed = {each: each if allowed.all() else each.subset(allowed) for each in set(plan.corpora)}
    contenders = [
        Contender(title, narrowed[corpus], column.method, column.settings)
        for title, column, corpus in zip(
            titles_of(plan.columns), plan.columns, plan.corpora, strict=True
        )
    ]
    photos = contenders[0].corpus.photos
    truth = plan.read_truth(photos).usual(len(photos))
    reports = race(contenders, truth, plan.protocol, jobs=_ALL_CORES_BUT_ONE, progress=progress)
    due = 0.0
    for report in reports:
        if time.monotonic() > due or len(report.trials) == report.planned:
            yield Tally(report, len(photos), truth, _figures(report))
            due = time.monotonic() + _SECONDS_A_TALLY


def _figures(report: Report) -> list[Figures]:
    quality = {m: np.c_[report.mean(m)[:, -1], report.margin(m)[:, -1]] for m in METRICS}
    seconds = np.median(report.values("seconds")[..., -1], axis=0)
    return [
        Figures(each, {metric: tuple(quality[metric][n]) for metric in METRICS})
        for n, each in enumerate(seconds)
    ]


def draw(report: Report, figure: Figure) -> None:
    from goed_desktop.evaluation import plots

    left, right = figure.subfigures(1, 2, squeeze=False)[0]
    plots.draw_quality(left, report)
    plots.draw_precision(right, report)


def export(report: Report, target: Path) -> None:
    with plotting():
        from goed_desktop.evaluation.export import save

        save(report, target)
