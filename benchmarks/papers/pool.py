"""GOED's and TED's mAP by the size of their pool. The default was chosen with --tuning."""

from dataclasses import replace

import numpy as np

from benchmarks.data import sets
from benchmarks.harness import NUMBER, TUNING_FLAG, sized
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.retrieval.settings import Settings

POOLS = sized((20, 30, 50, 100, 200, 500), (10, 50))

OPTIONS = TUNING_FLAG
PRINTS = (rf"a quarter of scenes, from words \| {NUMBER} \| {NUMBER}",)


def main(options):
    half = sets.TUNING if options.tuning else sets.REPORTING
    scenes = corpus, _ = sets.scenes(options.data, half)
    quarter = np.random.default_rng(0).choice(len(corpus), sized(500, len(corpus)), replace=False)
    cases = {
        "scenes, from an example": (*scenes, "example"),
        "scenes, from words": (*scenes, "words"),
        "corel80, from an example": (*sets.corel(options.data, half), "example"),
        "a quarter of scenes, from words": (*sets.narrowed(*scenes, quarter), "words"),
    }
    for method in sized(("goed", "ted"), ("goed",)):
        print(f"| {method}, after the last round |", " | ".join(map(str, POOLS)), "|")
        for title, (corpus, truth, start) in cases.items():
            queries, rounds = sized((len(truth.topics), 6), (2, 1))
            protocol = replace(PROTOCOLS["everyday"], queries=queries, rounds=rounds, start=start)
            field = [Contender(str(n), corpus, method, Settings(pool_size=n)) for n in POOLS]
            last = evaluate(field, truth, protocol, jobs=1).mean("map")[:, -1]
            print(f"| {title} |", " | ".join(f"{each:.3f}" for each in last), "|", flush=True)
