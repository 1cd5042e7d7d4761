"""Reproduces both papers' experiments into docs/papers.md and its plots.

Each part rewrites its own table and plot. All parts take about 35 minutes of processor time.
`--full` gives `small` and `sweep` as many queries as the paper did, and takes 40 minutes more.
"""

from dataclasses import replace

from benchmarks.data.sets import corpus_of
from benchmarks.harness import (
    JOBS,
    NUMBER,
    SHARE,
    publish,
    sized,
)
from benchmarks.papers import page, toys
from goed_desktop.cli.terminal import progress_bar
from goed_desktop.evaluation import export
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.evaluation.truth import Truth

SIX_CLASSES = ["bld_lighthse", "obj_bus", "sc_forests", "sc_sunset", "sc_waves", "wl_horse"]

OPTIONS = JOBS | {"--full": {"action": "store_true"}}
PRINTS = (
    rf"recall at 90 \| {SHARE}",
    rf"after round 2 \| {SHARE}",
    rf"nearest to the figure \| {NUMBER}",
)


def corel(options, features):
    corpus = corpus_of(options.data / "corel80", features)
    return corpus, Truth.from_folders(corpus.photos)


def run(options, protocol, corpus, truth, variants=None):
    """The protocol's own methods, or `variants`: (label, method, changed settings)."""
    protocol = sized(protocol, replace(protocol, queries=4, rounds=min(protocol.rounds, 3)))
    contenders = [
        Contender(label, corpus, method, replace(protocol.settings_for(method), **changes))
        for label, method, changes in variants or [(name, name, {}) for name in protocol.methods]
    ]
    with progress_bar() as progress:
        return evaluate(contenders, truth, protocol, jobs=options.jobs, progress=progress)


def large(options):
    return run(options, PROTOCOLS["goed-large"], *corel(options, "classic"))


def small(options):
    protocol = PROTOCOLS["goed-small"]
    return run(
        options,
        protocol if options.full else replace(protocol, queries=900),
        *corel(options, "classic"),
    )


def sweep(options):
    protocol = replace(PROTOCOLS["goed-small"], rounds=4, queries=500 if options.full else 100)
    variants = [(str(power), "goed", {"gamma": 2.0**power}) for power in range(-10, 4)]
    return run(options, protocol, *corel(options, "classic"), [("ted", "ted", {}), *variants])


def gaussians(options):
    return bootstrap(options, *toys.seven_gaussians())


def six_classes(options):
    corpus, truth = corel(options, "moments")
    return bootstrap(options, corpus, truth.only(sized(SIX_CLASSES, truth.topics)))


def bootstrap(options, corpus, truth):
    classes = len(truth.topics)
    protocol = replace(PROTOCOLS["tsvm-sal"], queries=PROTOCOLS["tsvm-sal"].queries // 7 * classes)
    variants = [
        ("tsvm-sal", "tsvm-sal", {}),
        ("svm-active", "svm-active", {}),
        ("tsvm-sal, true p", "tsvm-sal", {"yes_share": 1 / classes}),
    ]
    return run(options, protocol, corpus, truth, variants)


PARTS = {
    "large": large,
    "small": small,
    "sweep": sweep,
    "gaussians": gaussians,
    "six-classes": six_classes,
    "boundary": lambda options: toys.unstable_boundary(sized(100, 1)),
    "circles": lambda options: toys.two_circles(sized(40, 1)),
}


def main(options):
    for name in options.parts:
        print(f"Running {name}", flush=True)
        figure, rows = page.WRITERS[name](PARTS[name](options))
        export.save_figure(figure, options.output(f"docs/images/papers-{name}.png"))
        publish(options.output("docs/papers.md"), name, rows)
