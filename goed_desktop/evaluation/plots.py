"""Plots on a matplotlib figure that the caller owns. Each function clears the figure first."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.ticker import FuncFormatter, MaxNLocator

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.base.text import printable
from goed_desktop.evaluation.metrics import CUTOFFS, TITLES
from goed_desktop.evaluation.pool_map import PoolMap
from goed_desktop.evaluation.report import COLOURS, Report

MARKERS = "os^Dvp"
DASHES = "-", "--", "-.", ":"
"""Where two methods do equally well, the first shows through the second."""


def draw_quality(
    figure: FigureBase, report: Report, metric: str | None = None, against: str = "marks"
) -> Axes:
    """A metric against the marks spent (or "questions"), with 95% confidence bands."""
    metric = metric or report.protocol.metric
    axes = blank(figure, TITLES[against], TITLES[metric])
    curves(axes, report.labels, report.mean(against), report.mean(metric), report.margin(metric))
    return axes


def draw_precision(figure: FigureBase, report: Report, after: int = -1) -> Axes:
    """Precision against N after a round: the last, unless another is given."""
    axes = blank(figure, "Top N results", "Precision")
    metrics = [f"precision@{count}" for count in CUTOFFS]
    means = np.transpose([report.mean(metric)[:, after] for metric in metrics])
    margins = np.transpose([report.margin(metric)[:, after] for metric in metrics])
    curves(axes, report.labels, np.array(CUTOFFS), means, margins)
    return axes


def draw_overview(figure: FigureBase, report: Report) -> None:
    """Quality beside precision."""
    left, right = figure.subfigures(1, 2, squeeze=False)[0]
    draw_quality(left, report)
    draw_precision(right, report)


def draw_race(figure: FigureBase, report: Report) -> None:
    """The overview in plain words. Its bands would mislead: they overlap where pairs do not."""
    left, right = figure.subfigures(1, 2, squeeze=False)[0]
    quality, precision = (
        draw_quality(left, report, against="questions"),
        draw_precision(right, report),
    )
    quality.set(title="How fast each one learns", xlabel="Answers given", ylabel="Quality")
    precision.set(
        title="How many results are right in the end", xlabel="Results looked at", ylabel="Right"
    )
    for axes in (quality, precision):
        for band in list(axes.collections):
            band.remove()
        axes.relim()
        axes.autoscale_view()
        axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))
        axes.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def draw_topics(figure: FigureBase, report: Report) -> Axes:
    """The headline metric after the last round, as a group of bars for each topic."""
    metric = report.protocol.metric
    topics = report.split(lambda task: task.topic)
    means = np.transpose([each.mean(metric)[:, -1] for each in topics.values()])
    axes = blank(figure, "", TITLES[metric])
    width, positions = 0.8 / len(means), np.arange(len(topics))
    bars = [
        axes.bar(positions + (n + 0.5) * width - 0.4, mean, width, color=colour)
        for (n, mean), colour in zip(enumerate(means), cycle(COLOURS))
    ]
    names = [printable(name) for name in topics]
    axes.set_xticks(positions, names, rotation=90, fontsize="small", parse_math=False)
    axes.set(xlim=(-0.6, len(topics) - 0.4), ylim=(0, 1.12))
    axes.grid(False, axis="x")
    _legend(axes, bars, report.labels, ncols=len(bars), loc="upper center")
    return axes


def draw_first_marks(figure: FigureBase, report: Report, metric: str, after: int) -> Axes:
    """A metric after a round, against the number of marks that the searches started from."""
    starts = report.split(lambda task: len(task.first_marks))
    axes = blank(figure, "First marks, k₀", TITLES[metric])
    means = np.transpose([each.mean(metric)[:, after] for each in starts.values()])
    margins = np.transpose([each.margin(metric)[:, after] for each in starts.values()])
    curves(axes, report.labels, np.array(list(starts)), means, margins)
    axes.set_xticks(list(starts))
    return axes


def draw_pool(figure: FigureBase, pool: PoolMap) -> Axes:
    """The pool as dots, the marks as + and ×, and an outline around each selector's picks."""
    across = "← less like the yeses     more like them →" if pool.has_boundary else ""
    axes = blank(figure, across, "")
    axes.set(xticks=[], yticks=[])

    def dots(which: Mask, **look: Any) -> object:
        return axes.scatter(pool.positions[which, 0], pool.positions[which, 1], **look)

    dots(~pool.yes & ~pool.no, s=6, color="#999999", alpha=0.6, linewidths=0)
    looks = zip(enumerate(pool.picks.values()), cycle(COLOURS), cycle(MARKERS))
    handles = [
        dots(picked, s=60 + 30 * n, marker=marker, fc="none", ec=colour, lw=1.5)
        for (n, picked), colour, marker in looks
    ]
    ink = axes.xaxis.label.get_color()
    handles += [dots(pool.yes, marker="+", color=ink), dots(pool.no, s=20, marker="x", color=ink)]
    labels = [*pool.picks, "yes", "no"]
    if pool.has_boundary:
        handles.append(axes.axvline(0, color="#999999", linestyle="--", linewidth=1))
        labels.append("Boundary")
    _legend(axes, handles, labels, loc="upper left", bbox_to_anchor=(1, 1))
    return axes


def blank(figure: FigureBase, across: str, up: str) -> Axes:
    figure.clear()
    axes: Axes = figure.add_subplot(xlabel=across, ylabel=up, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.grid(alpha=0.25)
    return axes


def curves(
    axes: Axes, labels: Sequence[str], x: Floats | Ints, means: Floats, margins: Floats
) -> None:
    """One line and band for each row of `means`, which are shares."""
    lines = []
    rows = zip(np.broadcast_to(x, means.shape), means, margins, cycle(COLOURS), cycle(MARKERS))
    for (across, mean, margin, colour, marker), dashes in zip(rows, cycle(DASHES)):
        lines += axes.plot(across, mean, color=colour, marker=marker, markersize=4, ls=dashes)
        low, high = np.clip([mean - margin, mean + margin], 0, 1)
        axes.fill_between(across, low, high, color=colour, alpha=0.15, linewidth=0)
    _legend(axes, lines, labels)


def _legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str], **more: Any) -> None:
    legend = axes.legend(handles, [""] * len(handles), frameon=False, fontsize="small", **more)
    # Set afterwards, since matplotlib gives meaning to "$" and to a leading "_".
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=printable(label), parse_math=False)
