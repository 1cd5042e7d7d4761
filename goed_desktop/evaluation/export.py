"""A report as files: CSV, PNG and SVG."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.locations import written_whole
from goed_desktop.base.text import printable
from goed_desktop.evaluation import plots
from goed_desktop.evaluation.report import Report
from goed_desktop.evaluation.tables import plain


def save(report: Report, target: Path) -> None:
    """By the file's suffix: the figures as CSV, or the two main plots as PNG or SVG."""
    if target.suffix.lower() == ".csv":
        save_csv(report, target)
    else:
        figure = Figure((11, 4.2), layout="constrained")
        plots.draw_overview(figure, report)
        save_figure(figure, target)


def save_all(report: Report, folder: Path) -> None:
    """Every plot that suits the protocol as PNG and SVG, and the figures as CSV."""
    save_csv(report, folder / "figures.csv")
    figures = {
        name: Figure((8, 4.5), layout="constrained") for name in ("quality", "precision", "topics")
    }
    plots.draw_quality(figures["quality"], report)
    plots.draw_precision(figures["precision"], report)
    plots.draw_topics(figures["topics"], report)
    figures["topics"].set_figwidth(np.clip(len(figures["topics"].axes[0].get_xticks()) / 5, 8, 40))
    if report.protocol.classifies and report.protocol.rounds:
        figures["cycles"] = cycles_figure(report)
    for name, figure in figures.items():
        for suffix in (".png", ".svg"):
            save_figure(figure, folder / (name + suffix))


def cycles_figure(report: Report) -> Figure:
    """As in the TSVM-SAL paper: a row a cycle, of the classifier, its questions and the result."""
    cycles = min(report.protocol.rounds, 3)
    figure = Figure((10, 2.5 * cycles), layout="constrained")
    for cycle, row in enumerate(figure.subfigures(cycles, 3, squeeze=False), 1):
        panels = [("accuracy", cycle - 1), ("efficiency", cycle), ("r-precision", cycle)]
        for panel, (metric, after) in zip(row, panels, strict=True):
            axes = plots.draw_first_marks(panel, report, metric, after)
            axes.set_title(f"Cycle {cycle}", fontsize="medium")
    return figure


def save_figure(figure: Figure, target: Path) -> None:
    if (kind := target.suffix.lower()[1:]) not in ("png", "svg"):
        raise UserError(f"Cannot write {target}: a plot's name ends in .png or .svg")
    with _writing(target) as scratch:
        figure.savefig(scratch, format=kind, dpi=110)


def save_csv(report: Report, target: Path) -> None:
    """One row for each contender, metric and round."""
    with _writing(target) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(["method", "metric", "round", "mean", "deviation", "margin95", "queries"])
        for metric in report.metrics:
            figures = np.stack(
                [report.mean(metric), report.deviation(metric), report.margin(metric)], -1
            )
            for label, rounds in zip(report.labels, figures, strict=True):
                for number, cells in enumerate(plain(rounds)):
                    writer.writerow([_inert(label), metric, number, *cells, len(report.trials)])


def _inert(label: str) -> str:
    """Spreadsheets run a cell that starts like a formula."""
    text = printable(label)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


@contextmanager
def _writing(target: Path) -> Iterator[Path]:
    try:
        with written_whole(target) as scratch:
            yield scratch
    except OSError as error:
        raise UserError(f"Could not write {target}: {reason_for(error)}") from error
