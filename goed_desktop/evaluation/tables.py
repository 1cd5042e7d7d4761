"""A report as text and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.base.text import printable
from goed_desktop.evaluation.metrics import TITLES
from goed_desktop.evaluation.report import Report
from goed_desktop.evaluation.verdict import verdict_of


def as_text(report: Report) -> str:
    """The headline metric by round, the other metrics after the last round, and the verdict."""
    protocol, metric = report.protocol, report.protocol.metric
    topics = {trial.task.topic for trial in report.trials}
    parts = [
        f"Protocol {protocol.name}; queries: {len(report.trials)}; topics: {len(topics)}; "
        f"seed: {report.seed}"
    ]
    shown = (metric, "accuracy", "efficiency") if protocol.classifies else (metric,)
    starts = report.split(lambda task: len(task.first_marks))
    for count, part in starts.items():
        for name in shown:
            start = f", from {count} first marks" if count else ""
            asked = part.mean("questions").max(axis=0)
            rows = [
                [f"{questions:.0f} asked", *map(_with, means, margins)]
                for questions, means, margins in zip(
                    asked, part.mean(name).T, part.margin(name).T, strict=True
                )
            ]
            parts.append(_table(f"{TITLES[name]}{start} (± 95% margin)", report.labels, rows))
    rows = [
        [name, *map(_with, report.mean(name)[:, -1], report.deviation(name)[:, -1])]
        for name in report.metrics
    ]
    parts.append(_table("After the last round (± standard deviation)", report.labels, rows))
    if verdict := verdict_of(report):
        parts.append("\n".join(map(printable, [f"{verdict.headline}.", *verdict.sentences])))
    return "\n\n".join(parts)


def as_json(report: Report) -> dict[str, Any]:
    """Every metric of every contender, as lists by round."""
    result = {
        "protocol": report.protocol.name,
        "seed": report.seed,
        "queries": len(report.trials),
        "metric": report.protocol.metric,
        "verdict": _verdict(report),
        "methods": _figures(report, report.metrics),
        "topics": {
            topic: _figures(part, [report.protocol.metric])
            for topic, part in report.split(lambda task: task.topic).items()
        },
    }
    if report.protocol.classifies:
        starts = report.split(lambda task: len(task.first_marks))
        result["first_marks"] = {
            str(n): _figures(part, report.metrics) for n, part in starts.items()
        }
    return result


def plain(values: Floats) -> Any:
    """Nested lists of rounded numbers, with None for an undefined one."""
    return np.where(np.isnan(values), np.array(None), values.round(5)).tolist()


def _verdict(report: Report) -> dict[str, Any] | None:
    if not (verdict := verdict_of(report)):
        return None
    text = " ".join([f"{verdict.headline}.", *verdict.sentences])
    return {"winner": verdict.winner, "text": text, **asdict(verdict)}


def _figures(report: Report, metrics: Sequence[str]) -> dict[str, Any]:
    summaries = {"mean": report.mean, "deviation": report.deviation, "margin": report.margin}
    figures = {m: {kind: plain(of(m)) for kind, of in summaries.items()} for m in metrics}
    return {
        label: {m: {kind: each[n] for kind, each in figures[m].items()} for m in metrics}
        for n, label in enumerate(report.labels)
    }


def _with(mean: float, spread: float) -> str:
    digits = 3 if mean < 10 else 1
    return " ±".join(f"{each:.{digits}f}" for each in (mean, spread) if not np.isnan(each)) or "-"


def _table(title: str, labels: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rows = [["", *map(printable, labels)], *rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join([title, *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)])
