"""Races `auto` against its peers, each with the settings that did best on the tuning topics."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import joblib

from benchmarks.data import sets
from benchmarks.data.sets import REPORTING, TUNING
from benchmarks.harness import (
    sized,
)
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.retrieval.settings import Settings

TUNING_QUERIES = sized(40, 1)

_SVM = {"width": (0.25, 0.5, 1), "cost": (1, 10)}
GRIDS = {
    "rocchio": {"no_weight": (0.5, 1, 2, 3)},
    "linear-svm": {"linear_cost": (0.1, 1, 10)},
    "svm": _SVM,
    "svm-active": _SVM,
    "lsrr": {"width": (0.5, 1), "ridge": (0.03, 1)},
}
WITH_REGIONS = sized(("rocchio", "svm"), ("rocchio",))
"""These run with regions too, on `scenes`."""


@dataclass(frozen=True)
class Case:
    title: str
    library: Callable
    queries: int | None = None
    """None takes one a topic: a topic has one name, so more would only repeat them."""
    start: str = "example"
    peers_of: str | None = None
    """The case whose peers it is set against, if they cannot do this one."""


CASES = {
    "words": Case("scenes, from words", sets.scenes, start="words"),
    "example": Case("scenes, from an example", sets.scenes, 135),
    "part": Case("scenes, pointing at the part", sets.scenes, 135, "part", "example"),
    "corel-words": Case("corel80, from words", sets.named_corel, start="words"),
    "corel": Case("corel80, from an example", sets.corel, 80),
    "look-alikes": Case("cats and dogs, from an example", sets.look_alikes, 60),
    "products": Case("made-up products, from an example", sets.products, 80),
}


def kept(options, name, compute):
    """Computed once a run, or once for as long as the folder of `--keep` stays."""
    if not (path := options.keep / f"{name}.joblib").exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        joblib.dump(compute(), path)
    return joblib.load(path)


def race(options, case, half, method, variants=({},)):
    corpus, truth = case.library(options.data, half)
    queries = TUNING_QUERIES if half == TUNING else sized(case.queries, 2)
    protocol = replace(
        PROTOCOLS["everyday"],
        queries=queries if sized(case.queries, True) else len(truth.topics),
        start=case.start,
    )
    contenders = [Contender(str(each), corpus, method, Settings.of(each)) for each in variants]
    return evaluate(contenders, truth, protocol, jobs=options.jobs, cut_off=method == "auto")


def tuned(options, name, method):
    """The settings with the best mAP over all rounds."""
    case, grid = CASES[name], GRIDS[method]
    variants = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    variants = sized(variants, variants[:1])
    report = kept(
        options, f"{name}.{method}.tuning", lambda: race(options, case, TUNING, method, variants)
    )
    return variants[report.mean("map").mean(axis=1).argmax()]


def peer(options, name, method, regions="off"):
    name = CASES[name].peers_of or name
    settings = [tuned(options, name, method) | {"regions": regions}]
    return kept(
        options,
        f"{name}.{method}.{regions}",
        lambda: race(options, CASES[name], REPORTING, method, settings),
    )


def ours(options, name, half=REPORTING):
    return kept(options, f"{name}.auto.{half}", lambda: race(options, CASES[name], half, "auto"))
