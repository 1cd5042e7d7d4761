"""Measures `auto` on the reporting topics, and updates the tables and curves of docs/auto.md.

    python benchmarks/auto.py [DATA] [--parts LIST] [--jobs N] [--keep FOLDER]

Once the photos are indexed, it takes about a quarter of an hour of processor time.
"""

import argparse
import re
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from benchmarks.auto import costs as auto_costs
from benchmarks.auto import count as auto_count
from benchmarks.auto import languages as auto_languages
from benchmarks.auto.races import CASES, GRIDS, WITH_REGIONS, ours, peer, tuned
from benchmarks.data import sets as auto_sets
from goed_desktop.cli.options import comma_list
from goed_desktop.evaluation import export, plots
from goed_desktop.evaluation.report import margin_of

DOCS = auto_sets.ROOT / "docs"
MARKS = np.arange(0, 61, 10)
AIMS = {"words": 30, "example": 40, "part": 30, "corel": 30, "look-alikes": 40, "products": 40}
"""The marks with which `auto` should do what the best peer does with 60."""


def by_topic(report, metric="map"):
    """By topic and round. Queries on one topic go together, so margins are taken over topics."""
    topics = report.split(lambda task: task.topic).values()
    return np.array([each.mean(metric)[0] for each in topics])


def best_peer(args, case, methods=GRIDS, regions="off"):
    """By topic and round: in each round, whichever peer leads there."""
    figures = np.array([by_topic(peer(args, case, method, regions)) for method in methods])
    return figures[figures.mean(axis=1).argmax(axis=0), :, range(len(MARKS))].T


def spread(values, sign=""):
    return f"{np.mean(values):{sign}.3f} ± {margin_of(values):.3f}"


def quality(args):
    figure = Figure((11, 10), layout="constrained")
    places = iter(figure.subfigures(3, 2).ravel())
    yield "mAP", "", *(f"{marks} marks" for marks in MARKS)
    for name, case in CASES.items():
        rows = {"`auto`": by_topic(ours(args, name))}
        if not case.peers_of:
            rows["best peer"] = best_peer(args, name)
            curves = {"auto": rows["`auto`"]} | {m: by_topic(peer(args, name, m)) for m in GRIDS}
            figures = np.array(list(curves.values()))
            axes = plots.blank(next(places), "Marks", "Mean average precision")
            margins = margin_of((figures - figures.mean(axis=0)).swapaxes(0, 1))
            plots.curves(axes, list(curves), MARKS, figures.mean(axis=1), margins)
            axes.set_title(case.title)
        if name in ("words", "example"):
            rows["best peer with regions"] = best_peer(args, name, WITH_REGIONS, "on")
        for number, (title, each) in enumerate(rows.items()):
            yield "" if number else case.title, title, *(f"{x:.3f}" for x in each.mean(axis=0))
    export.save_figure(figure, DOCS / "images" / "auto-curves.png")


def savings(args):
    yield "case", "level with the best peer's 60 marks at", "aim", "lead at the aim", ""
    for name, aim in AIMS.items():
        mine, theirs = by_topic(ours(args, name)), best_peer(args, name)[:, -1]
        level = np.interp(theirs.mean(), mine.mean(axis=0), MARKS, right=np.nan)
        lead = mine[:, aim // 10] - theirs
        verdict = "met" if lead.mean() >= 0 else "**missed**"
        yield CASES[name].title, f"{level:.0f} marks", str(aim), spread(lead, "+"), verdict


def peers(args):
    yield "case", *(f"`{method}`" for method in GRIDS)
    for name in (name for name, case in CASES.items() if not case.peers_of):
        chosen = [tuned(args, name, method).items() for method in GRIDS]
        yield CASES[name].title, *(", ".join(f"{k} {v}" for k, v in each) for each in chosen)


def lines(args):
    yield (
        *("after 30 marks", "the line's F1", "short of the best line's by", "estimated hidden"),
        *("truly hidden", "within a factor of 2", "settled by 60 marks", "F1 if so"),
    )
    for name, case in CASES.items():
        report = ours(args, name)
        f1, best, hidden, missed, settled = (
            report.values(metric)[:, 0]
            for metric in ("f1", "best-f1", "hidden", "missed", "settled")
        )
        hidden, missed, settled = np.nan_to_num(hidden[:, 3]), missed[:, 3], settled[:, -1] > 0
        is_close = abs(np.log2((hidden + 2) / (missed + 2))) <= 1
        yield (
            *(case.title, f"{f1[:, 3].mean():.3f}", f"{(best - f1)[:, 3].mean():.3f}"),
            *(f"{np.median(hidden):.0f}", f"{np.median(missed):.0f}", f"{is_close.mean():.0%}"),
            *(f"{settled.mean():.0%}", f"{f1[settled, -1].mean():.2f}" if settled.any() else ""),
        )


PARTS = {
    "quality": quality,
    "savings": savings,
    "peers": peers,
    "lines": lines,
    "languages": auto_languages.languages,
    "counts": auto_count.counts,
    "phrases": auto_count.phrases,
    "costs": auto_costs.costs,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="?", type=Path, default=auto_sets.DATA)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--parts", type=comma_list, default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--keep", type=Path, help="a folder in which to resume an interrupted run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        args.keep = args.keep or Path(scratch)
        for part in args.parts:
            rows = list(PARTS[part](args))
            written = ["| " + " | ".join(row) + " |" for row in rows]
            table = "\n".join([written[0], "|---" * len(rows[0]) + "|", *written[1:]])
            print(table, end="\n\n", flush=True)
            page, marker = DOCS / "auto.md", f"<!-- {part} -->\n"
            text = page.read_text(encoding="utf-8")
            text = re.sub(f"(?s){marker}.*?<!-- end -->", f"{marker}{table}\n<!-- end -->", text)
            page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
