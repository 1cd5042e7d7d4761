"""Each part's plots and table, for docs/papers.md."""

import numpy as np
from matplotlib.figure import Figure

from benchmarks.papers.toys import INNER, PICKS
from goed_desktop.evaluation import export, plots
from goed_desktop.evaluation.report import COLOURS, margin_of
from goed_desktop.retrieval.settings import Settings

TOPS = range(10, 91, 10)
TABLE_II = {
    "goed": (0.93, 0.83, 0.76, 0.71, 0.66, 0.62, 0.58, 0.55, 0.52),
    "ted": (0.93, 0.81, 0.74, 0.68, 0.63, 0.59, 0.55, 0.52, 0.49),
    "lsrr": (0.78, 0.69, 0.57, 0.49, 0.43, 0.40, 0.36, 0.33, 0.31),
    "svm-active": (0.84, 0.80, 0.73, 0.64, 0.57, 0.52, 0.47, 0.43, 0.40),
    "svm": (0.82, 0.74, 0.63, 0.55, 0.49, 0.45, 0.41, 0.37, 0.35),
    "gbda": (0.86, 0.76, 0.69, 0.64, 0.60, 0.56, 0.53, 0.50, 0.47),
    "bda": (0.85, 0.76, 0.65, 0.57, 0.51, 0.46, 0.42, 0.39, 0.36),
}
"""The GOED paper's mean precision at 10, 20, … 90 after round 9."""


def panels(rows, columns, height=3.4):
    figure = Figure((11, height * rows), layout="constrained")
    return figure, figure.subfigures(rows, columns, squeeze=False).ravel()


def gap(differences):
    """A mean of paired differences, with its 95% margin."""
    return f"{differences.mean():+.3f} ± {margin_of(differences):.3f}"


def large(report):
    figure, places = panels(2, 3)
    for top, upper, lower in zip((10, 20, 40), places[:3], places[3:], strict=True):
        metric = f"precision@{top}"
        plots.draw_quality(upper, report, metric, against="questions")
        axes, spread = (
            plots.blank(lower, "Questions asked", "Its standard deviation"),
            report.deviation(metric),
        )
        plots.curves(axes, report.labels, report.mean("questions"), spread, 0 * spread)
    rows = [["top", *(f"`{label}`" for label in report.labels)]]
    for place, top in enumerate(TOPS):
        ours = zip(
            report.labels,
            report.mean(f"precision@{top}")[:, -1],
            report.deviation(f"precision@{top}")[:, -1],
            strict=True,
        )
        cells = [
            f"{TABLE_II[name][place]:.2f} → **{mean:.2f}** ±{sd:.2f}" for name, mean, sd in ours
        ]
        rows.append([str(top), *(cell.replace("0.", ".") for cell in cells)])
    for title, metric, digits in (
        ("recall at 90", "recall@90", 2),
        ("matches asked about", "found", 0),
        ("marks", "marks", 0),
    ):
        rows.append([title, *(f"{mean:.{digits}f}" for mean in report.mean(metric)[:, -1])])
    at_50 = report.values("precision@50")[:, :, -1]
    rows.append(["lead over `goed` at 50", "", *(gap(each - at_50[:, 0]) for each in at_50.T[1:])])
    return figure, rows


def small(report):
    figure = Figure((11, 7.5), layout="constrained")
    upper, lower = figure.subfigures(2, 1)
    plots.draw_topics(upper, report)
    for after, place in enumerate(lower.subfigures(1, 2), 1):
        plots.draw_precision(place, report, after).set_title(f"After round {after}")
    values = report.values("precision@20")
    by_class = np.array(
        [
            each.mean("precision@20")[:, -1]
            for each in report.split(lambda task: task.topic).values()
        ]
    )
    return figure, [
        [
            f"precision at 20, {len(report.trials)} queries",
            *(f"`{label}`" for label in report.labels),
        ],
        *(
            [f"after round {n}", *(f"{mean:.3f}" for mean in values[:, :, n].mean(axis=0))]
            for n in (1, 2)
        ),
        ["lead over `goed`", "", *(gap(each - values[:, 0, -1]) for each in values[:, 1:, -1].T)],
        [
            f"classes of {len(by_class)} where `goed` is ahead",
            "",
            *map(str, (by_class[:, :1] > by_class[:, 1:]).sum(axis=0)),
        ],
    ]


def sweep(report):
    figure, places = panels(1, 2, 4)
    powers = np.array([int(label) for label in report.labels[1:]])
    for place, kind in zip(places, ("precision", "recall"), strict=True):
        metrics = [f"{kind}@{top}" for top in (10, 30, 50)]
        means, margins = (
            np.array([of(m)[:, -1] for m in metrics]) for of in (report.mean, report.margin)
        )
        axes = plots.blank(place, "log₂ γ (dashed: TED)", f"{kind.capitalize()} after round 4")
        plots.curves(axes, ["top 10", "top 30", "top 50"], powers, means[:, 1:], margins[:, 1:])
        for ted, colour in zip(means[:, 0], COLOURS, strict=False):
            axes.axhline(ted, color=colour, linestyle="--", linewidth=1)
    rows = [
        [
            f"γ, {len(report.trials)} queries",
            *(f"precision at {top}, minus TED's" for top in (10, 30, 50)),
        ]
    ]
    for power in (-10, -4, -3, -2, -1, 0, 1, 3):
        last = [report.values(f"precision@{top}")[:, :, -1] for top in (10, 30, 50)]
        column = report.labels.index(str(power))
        rows.append([f"2^{power}", *(gap(each[:, column] - each[:, 0]) for each in last)])
    return figure, rows


def bootstrap(report):
    shown = [("accuracy", 0), ("efficiency", 1), ("r-precision", 1), ("r-precision", 3)]
    rows = [
        ["k₀", "first accuracy", "efficiency, cycle 1", "precision, cycle 1", "precision, cycle 3"]
    ]
    for count, part in report.split(lambda task: len(task.first_marks)).items():
        values = [part.values(metric)[:, :, after] for metric, after in shown]
        rows.append([str(count), *(gap(each[:, 0] - each[:, 1]) for each in values)])
    return export.cycles_figure(report), rows


def boundary(result):
    figure, places = panels(1, 3, 3.2)
    for place, panel in zip(places, result["panels"], strict=True):
        axes = place.add_subplot(xticks=[], yticks=[], title=f"{len(panel['yes'])} yeses, 3 noes")
        axes.scatter(*panel["all"].T, s=5, color="#999999")
        axes.contour(*np.moveaxis(panel["grid"], -1, 0), panel["heights"], [0], colors="black")
        for name, marker, colour in zip(("yes", "no", "asked"), "o^s", COLOURS, strict=False):
            fill = "none" if name == "asked" else colour
            axes.scatter(*panel[name].T, marker=marker, ec=colour, fc=fill, label=name)
        axes.legend(fontsize="small", loc="lower right")
    return figure, [
        ["questions that stay the same", "after one more yes", "after two more"],
        *(
            [f"`{name}`", *(f"{mean:.0%}" for mean in np.mean(shares, axis=0))]
            for name, shares in result["kept"].items()
        ),
    ]


def circles(result):
    figure, places = panels(1, 2, 3.3)
    chosen = {"nearest": result["best"], "default": Settings()}
    for place, (kind, (points, picks)) in zip(places, result["pictures"].items(), strict=True):
        each = chosen[kind]
        place.suptitle(f"{kind}: width {each.width:g}, λ = {each.sparsity:g}, γ = {each.gamma:g}")
        for axes, name, rows in zip(place.subplots(1, 2), ("TED", "GOED"), picks, strict=True):
            axes.set(title=name, aspect=1, xticks=[], yticks=[])
            axes.scatter(*points[:INNER].T, s=8, color="black")
            axes.scatter(*points[INNER:].T, s=14, marker="x", color=COLOURS[0])
            axes.scatter(*points[rows].T, s=130, fc="none", ec=COLOURS[1], lw=1.5)
    rows = [
        ["settings", f"TED's {PICKS} picks on the inner circle", "GOED's", "draws like the figure"]
    ]
    for name, counts in result["counts"].items():
        ted, goed = np.transpose(counts)
        alike = np.count_nonzero((ted == PICKS) & (abs(goed - PICKS / 2) <= 1))
        rows.append([name, f"{ted.mean():.1f}", f"{goed.mean():.1f}", f"{alike} of {len(counts)}"])
    return figure, rows


WRITERS = {
    "large": large,
    "small": small,
    "sweep": sweep,
    "gaussians": bootstrap,
    "six-classes": bootstrap,
    "boundary": boundary,
    "circles": circles,
}
