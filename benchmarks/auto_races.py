"""Races `auto` against its peers, each with the settings that did best on the tuning topics."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import auto_sets
import joblib
from auto_sets import REPORTING, ROOT, TUNING

from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.retrieval.settings import Settings

RESULTS = ROOT / "build" / "auto"
TUNING_QUERIES = 45

_SVM = {"width": (0.1, 0.25, 0.5, 1, 2), "cost": (1, 10)}
GRIDS = {
    "rocchio": {"no_weight": (0.5, 1, 1.5, 2, 2.5, 3)},
    "linear-svm": {"linear_cost": (0.1, 1, 10)},
    "svm": _SVM,
    "svm-active": _SVM,
    "goed": {"width": (0.25, 0.5, 1), "ridge": (0.03, 1)},
}


@dataclass(frozen=True)
class Case:
    title: str
    library: Callable
    queries: int = 315
    wrong_rate: float = 0
    start: str = "example"
    varies: str | None = None
    """The main case that this one varies, and takes its kernel widths from."""


CASES = {
    "corel80": Case("corel80", auto_sets.corel, 320),
    "scenes": Case("scenes", auto_sets.scenes),
    # A topic has one name, so more queries would only repeat these.
    "words": Case("scenes, from words", auto_sets.scenes, 45, start="words", varies="scenes"),
    "corel80-wrong": Case(
        "corel80, 1 mark in 10 wrong", auto_sets.corel, 320, 0.1, varies="corel80"
    ),
    "scenes-wrong": Case("scenes, 1 mark in 10 wrong", auto_sets.scenes, 315, 0.1, varies="scenes"),
    "look-alikes": Case("cats and dogs only", auto_sets.look_alikes, 300, varies="corel80"),
}


def kept(name, compute):
    """A result from build/auto, computed if it is not there."""
    path = RESULTS / f"{name}.joblib"
    if not path.exists():
        RESULTS.mkdir(parents=True, exist_ok=True)
        joblib.dump(compute(), path)
    return joblib.load(path)


def auto_version():
    """Changes with `auto`'s code and numbers, so that its kept results are never stale."""
    files = [*ROOT.glob("goed_desktop/retrieval/auto/*.py"), *ROOT.glob("resources/auto/*")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:8]


def race(args, case, half, method, variants=({},)):
    corpus, truth = case.library(args.data, half)
    protocol = replace(
        PROTOCOLS["everyday"],
        queries=TUNING_QUERIES if half == TUNING else case.queries,
        wrong_rate=case.wrong_rate,
        start=case.start,
    )
    contenders = [Contender(str(each), corpus, method, Settings.of(each)) for each in variants]
    return evaluate(contenders, truth, protocol, jobs=args.jobs, cut_off=method == "auto")


def tuning(args, name, method):
    """The peer's variants, and each one's mAP by round on the tuning topics."""
    case, grid = CASES[name], GRIDS[method]
    if case.varies and method == "goed" and not case.wrong_rate:
        return tuning(args, case.varies, method)
    if case.varies and "width" in grid:
        grid = grid | {"width": [tuned(args, case.varies, method)["width"]]}
    variants = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    report = kept(f"{name}.{method}.tuning", lambda: race(args, case, TUNING, method, variants))
    return variants, report.mean("map")


def tuned(args, name, method):
    variants, curves = tuning(args, name, method)
    return variants[curves.mean(axis=1).argmax()]


def peer(args, name, method):
    case, settings = CASES[name], tuned(args, name, method)
    if method == "goed":  # It takes longer than all the others together.
        case = replace(case, queries=min(case.queries, 90))
    return kept(f"{name}.{method}", lambda: race(args, case, REPORTING, method, [settings]))


def ours(args, name):
    return kept(f"{name}.auto-{auto_version()}", lambda: race(args, CASES[name], REPORTING, "auto"))
