"""Prints each of `auto`'s figures beside its target, and updates docs/auto.md and its curves.

    python benchmarks/auto.py [DATA] [--jobs N] [--parts LIST]

Results are kept in build/auto; `auto`'s own are measured again whenever it changes. From nothing,
and once the photos are indexed, it takes about half an hour of processor time.
"""

import argparse
import re
from pathlib import Path

import auto_checks
import auto_sets
import numpy as np
from auto_races import CASES, GRIDS, auto_version, kept, ours, peer, tuned
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from goed_desktop.cli.options import comma_list
from goed_desktop.evaluation import export, plots
from goed_desktop.evaluation.report import margin_of

DOCS = auto_sets.ROOT / "docs"
MARKS = np.arange(0, 61, 10)


def by_topic(report, metric="map"):
    """By topic and round. Queries on one topic go together, so margins are taken over topics."""
    topics = report.split(lambda task: task.topic).values()
    return np.array([each.mean(metric)[0] for each in topics])


def best_peer(args, case, metric="map"):
    """By topic and round, and the names: in each round, whichever peer leads there."""
    figures = np.array([by_topic(peer(args, case, method), metric) for method in GRIDS])
    leaders = np.nanmean(figures, axis=1).argmax(axis=0)
    return figures[leaders, :, range(len(MARKS))].T, np.array(list(GRIDS))[leaders]


def spread(values, sign=""):
    return f"{np.nanmean(values):{sign}.3f} ± {margin_of(values):.3f}"


def verdict(met):
    return "met" if met else "**missed**"


def targets(args):
    yield "target", "case", "measured", ""
    for case in ("corel80", "scenes", "corel80-wrong", "scenes-wrong", "look-alikes"):
        leads = by_topic(ours(args, case)) - best_peer(args, case)[0]
        worst = leads.mean(axis=0).argmin()
        figure = f"least lead {spread(leads[:, worst], '+')}, at {MARKS[worst]} marks"
        yield (
            "Never behind the best peer",
            CASES[case].title,
            figure,
            verdict(leads.mean(0).min() >= 0),
        )
    for case, marks in (("corel80", 30), ("scenes", 40), ("scenes", 30)):
        mine, theirs = by_topic(ours(args, case)), best_peer(args, case)[0][:, -1]
        lead, curve = mine[:, marks // 10] - theirs, mine.mean(axis=0)
        level = np.interp(theirs.mean(), curve, MARKS, right=np.nan)
        figure = f"{curve[marks // 10]:.3f} against {theirs.mean():.3f} ({spread(lead, '+')})"
        figure += f"; level at {level:.0f} marks"
        yield (
            f"{marks} marks do what the best peer's 60 do",
            case,
            figure,
            verdict(lead.mean() >= 0),
        )
    words = by_topic(ours(args, "words"))[:, 3]
    yield (
        "mAP of 0.55 after 30 marks",
        CASES["words"].title,
        spread(words),
        verdict(words.mean() >= 0.55),
    )
    for case in ("corel80", "scenes"):
        shares = by_topic(ours(args, case), "found").mean(axis=0)[[3, 6]] / (30, 60)
        figure = "{:.0%} of the first 30, {:.0%} of 60".format(*shares)
        yield "About a third of the questions are matches", case, figure, verdict(shares[0] >= 0.3)
    for case in ("corel80", "scenes", "words"):
        best, ours_cut = (by_topic(ours(args, case), metric)[:, 3] for metric in ("best-f1", "f1"))
        figure = f"{ours_cut.mean():.3f} against {best.mean():.3f} ({spread(ours_cut - best, '+')})"
        met = verdict((best - ours_cut).mean() <= 0.05)
        yield "F1 within 0.05 of the best cut, at 30 marks", CASES[case].title, figure, met


def quality(args):
    figure = Figure((11, 10), layout="constrained")
    yield "case", "", *(f"{marks} marks" for marks in MARKS), "unmarked, at 30"
    for place, (name, case) in zip(figure.subfigures(3, 2).ravel(), CASES.items(), strict=True):
        reports = {"auto": ours(args, name)} | {each: peer(args, name, each) for each in GRIDS}
        curves = np.array([by_topic(report) for report in reports.values()])
        axes = plots.blank(place, "Marks", "Mean average precision")
        margins = margin_of((curves - curves.mean(axis=0)).swapaxes(0, 1))
        plots.curves(axes, list(reports), MARKS, curves.mean(axis=1), margins)
        axes.set_title(case.title)
        mine = np.column_stack([curves[0], by_topic(reports["auto"], "map-unmarked")[:, 3]])
        theirs = np.column_stack(
            [best_peer(args, name)[0], best_peer(args, name, "map-unmarked")[0][:, 3]]
        )
        yield case.title, "`auto`", *(f"{each:.3f}" for each in np.nanmean(mine, axis=0))
        yield "", "best peer", *(f"{each:.3f}" for each in np.nanmean(theirs, axis=0))
        yield "", "lead", *(spread(each, "+") for each in (mine - theirs).T)
    export.save_figure(figure, DOCS / "images" / "auto-curves.png")


def peers(args):
    yield "case", *(f"`{method}`" for method in GRIDS)
    for name, case in CASES.items():
        chosen = [tuned(args, name, method).items() for method in GRIDS]
        yield case.title, *(", ".join(f"{k} {v}" for k, v in each) for each in chosen)


def sources(args):
    yield "scenes, from an example", *(f"{marks} marks" for marks in MARKS[[0, 1, 3, 4, 6]])
    variants = {title: checked(args, check) for title, check in auto_checks.ABLATIONS.items()}
    for title, report in (variants | {"As shipped": ours(args, "scenes")}).items():
        yield title, *(f"{each:.3f}" for each in by_topic(report).mean(axis=0)[[0, 1, 3, 4, 6]])


def checked(args, check):
    return kept(f"{check.__name__}-{auto_version()}", lambda: check(args))


def table_of(check):
    return lambda args: checked(args, check)


PARTS = {
    "targets": targets,
    "quality": quality,
    "peers": peers,
    "sources": sources,
    "absence": table_of(auto_checks.absence),
    "manners": table_of(auto_checks.manners),
    "scale": table_of(auto_checks.scale),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="?", type=Path, default=auto_sets.DATA)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--parts", type=comma_list, default=list(PARTS), help=", ".join(PARTS))
    args = parser.parse_args()
    for part in args.parts:
        with threadpool_limits(1):
            rows = list(PARTS[part](args))
        lines = ["| " + " | ".join(row) + " |" for row in rows]
        table = "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
        print(table, end="\n\n", flush=True)
        page, marker = DOCS / "auto.md", f"<!-- {part} -->\n"
        text = page.read_text(encoding="utf-8")
        text = re.sub(f"(?s){marker}.*?<!-- end -->", f"{marker}{table}\n<!-- end -->", text)
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
