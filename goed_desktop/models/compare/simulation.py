"""One automatic comparison, from its plan to its plots. This runs on workers."""

from __future__ import annotations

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
from goed_desktop.models.results import Results
from goed_desktop.progress import Progress
from goed_desktop.search.corpus import Corpus
from goed_desktop.search.query import Query
from goed_desktop.search.scope import Scope

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TruthReader = Callable[[Photos], Truth]
METRICS = ("map", "map-unmarked", "precision@20", "recall@100", "best-f1")
_ALL_CORES_BUT_ONE = -2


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

    marks: float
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


def from_search(results: Results, query: Query) -> TruthReader:
    def read(photos: Photos) -> Truth:
        contents = results.tiles.photos.content[results.matches_under(query)]
        return Truth.of({"this search": photos.by_content.find(contents)[0].tolist()})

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
    for report in race(
        contenders, truth, plan.protocol, jobs=_ALL_CORES_BUT_ONE, progress=progress
    ):
        yield Tally(report, len(photos), truth, _figures(report))


def _figures(report: Report) -> list[Figures]:
    quality = {m: np.c_[report.mean(m)[:, -1], report.margin(m)[:, -1]] for m in METRICS}
    marks, seconds = report.mean("marks")[:, -1], np.median(report.values("seconds")[..., -1], 0)
    return [
        Figures(marks[n], seconds[n], {metric: tuple(quality[metric][n]) for metric in METRICS})
        for n in range(len(report.labels))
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
