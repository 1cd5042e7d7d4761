"""Measures `auto` on the reporting topics, and updates a table and a plot in docs/measurements.md.

Once the photos are indexed, it takes about a quarter of an hour of processor time.
"""

import numpy as np
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from benchmarks.auto import costs, languages
from benchmarks.auto.races import CASES, GRIDS, WITH_REGIONS, ours, peer, tuned
from benchmarks.harness import (
    JOBS,
    SHARE,
    print_table,
    publish,
)
from goed_desktop.evaluation import export, plots
from goed_desktop.evaluation.report import margin_of

MARKS = np.arange(0, 61, 10)
AIMS = {"words": 30, "example": 40, "part": 30, "corel": 30, "look-alikes": 40, "products": 40}
"""The marks with which `auto` should do what the best peer does with 60."""

OPTIONS = JOBS
PRINTS = (
    rf"made-up products.*`auto` \| {SHARE}",
    rf"best peer with regions \| {SHARE}",
    rf"mAP \| {SHARE}",
)


def by_topic(report, metric="map"):
    """By topic and round. Queries on one topic go together, so margins are taken over topics."""
    topics = report.split(lambda task: task.topic).values()
    return np.array([each.mean(metric)[0] for each in topics])


def best_peer(options, case, methods=GRIDS, regions="off"):
    """By topic and round: in each round, whichever peer leads there."""
    figures = np.array([by_topic(peer(options, case, method, regions)) for method in methods])
    return figures[figures.mean(axis=1).argmax(axis=0), :, range(len(MARKS))].T


def spread(values, sign=""):
    return f"{np.mean(values):{sign}.3f} ± {margin_of(values):.3f}"


def quality(options):
    figure = Figure((11, 10), layout="constrained")
    places = iter(figure.subfigures(3, 2).ravel())
    yield "mAP", "", *(f"{marks} marks" for marks in MARKS)
    for name, case in CASES.items():
        rows = {"`auto`": by_topic(ours(options, name))}
        if not case.peers_of:
            rows["best peer"] = best_peer(options, name)
            curves = {"auto": rows["`auto`"]} | {m: by_topic(peer(options, name, m)) for m in GRIDS}
            figures = np.array(list(curves.values()))
            axes = plots.blank(next(places), "Marks", "Mean average precision")
            margins = margin_of((figures - figures.mean(axis=0)).swapaxes(0, 1))
            plots.curves(axes, list(curves), MARKS, figures.mean(axis=1), margins)
            axes.set_title(case.title)
        if name in ("words", "example"):
            rows["best peer with regions"] = best_peer(options, name, WITH_REGIONS, "on")
        for number, (title, each) in enumerate(rows.items()):
            yield "" if number else case.title, title, *(f"{x:.3f}" for x in each.mean(axis=0))
    export.save_figure(figure, options.output("docs/images/auto-curves.png"))


def savings(options):
    yield "case", "marks to equal the best peer's 60", "lead in mAP over those 60"
    for name, aim in AIMS.items():
        mine, theirs = by_topic(ours(options, name)), best_peer(options, name)[:, -1]
        level = np.interp(theirs.mean(), mine.mean(axis=0), MARKS, right=np.nan)
        lead = mine[:, aim // 10] - theirs
        print(f"{CASES[name].title}: the aim of {aim} is {'met' if lead.mean() >= 0 else 'MISSED'}")
        yield CASES[name].title, f"{level:.0f}", f"{spread(lead, '+')} at {aim}"


def peers(options):
    yield "case", *(f"`{method}`" for method in GRIDS)
    for name in (name for name, case in CASES.items() if not case.peers_of):
        chosen = [tuned(options, name, method).items() for method in GRIDS]
        yield CASES[name].title, *(", ".join(f"{k} {v}" for k, v in each) for each in chosen)


PARTS = {
    "quality": quality,
    "savings": savings,
    "peers": peers,
    "languages": languages.languages,
    "costs": costs.costs,
}


def main(options):
    with threadpool_limits(1):
        for part in options.parts:
            rows = list(PARTS[part](options))
            if part == "savings":
                publish(options.output("docs/measurements.md"), part, rows)
            else:
                print_table(rows)
