"""Races `auto` against its peers, each with the settings that did best on the tuning topics."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import auto_sets
import joblib
import numpy as np
from auto_sets import REPORTING, ROOT, TUNING

from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.retrieval.settings import Settings

RESULTS = ROOT / "build" / "auto"
TUNING_QUERIES = 45

_SVM = {"width": (0.1, 0.25, 0.5, 1, 2), "cost": (1, 10)}
GRIDS = {
    "rocchio": {"no_weight": (0.5, 1, 1.5, 2)},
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


CASES = {
    "corel80": Case("corel80", auto_sets.corel, 320),
    "scenes": Case("scenes", auto_sets.scenes),
    # A topic has one name, so more queries would only repeat these.
    "words": Case("scenes, from words", auto_sets.scenes, 45, start="words"),
    "corel80-wrong": Case("corel80, 1 mark in 10 wrong", auto_sets.corel, 320, 0.1),
    "scenes-wrong": Case("scenes, 1 mark in 10 wrong", auto_sets.scenes, 315, 0.1),
    "look-alikes": Case("cats and dogs only", auto_sets.look_alikes, 300),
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


def tuned(args, name, method):
    """The peer's settings with the best mAP over all rounds, in this very case."""
    grid = GRIDS[method]
    variants = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    report = kept(
        f"{name}.{method}.tuning", lambda: race(args, CASES[name], TUNING, method, variants)
    )
    return variants[np.argmax(report.mean("map").mean(axis=1))]


def peer(args, name, method):
    settings = tuned(args, name, method)
    return kept(f"{name}.{method}", lambda: race(args, CASES[name], REPORTING, method, [settings]))


def ours(args, name):
    return kept(f"{name}.auto-{auto_version()}", lambda: race(args, CASES[name], REPORTING, "auto"))
