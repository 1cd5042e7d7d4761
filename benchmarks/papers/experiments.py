"""Reproduces both papers' experiments into docs/papers.md and its plots.

    python benchmarks/papers.py [DATA] [--parts LIST] [--jobs N] [--full]

Each part rewrites its own table and plot. All parts take about 35 minutes of processor time.
`--full` gives `small` and `sweep` as many queries as the paper did, and takes 40 minutes more.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.papers import page as papers_page
from benchmarks.papers import toys as papers_toys
from goed_desktop.cli.options import comma_list
from goed_desktop.cli.terminal import progress_bar
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.evaluation.truth import Truth
from goed_desktop.search.library import Library

ROOT = Path(__file__).resolve().parents[2]
SIX_CLASSES = ["bld_lighthse", "obj_bus", "sc_forests", "sc_sunset", "sc_waves", "wl_horse"]


def corel(args, features):
    library = Library(args.data / "corel80", features)
    with progress_bar() as progress:
        library.index(progress)
    corpus = library.corpus()
    return corpus, Truth.from_folders(corpus.photos)


def run(args, protocol, corpus, truth, variants=None):
    """The protocol's own methods, or `variants`: (label, method, changed settings)."""
    contenders = [
        Contender(label, corpus, method, replace(protocol.settings_for(method), **changes))
        for label, method, changes in variants or [(name, name, {}) for name in protocol.methods]
    ]
    with progress_bar() as progress:
        return evaluate(contenders, truth, protocol, jobs=args.jobs, progress=progress)


def large(args):
    return run(args, PROTOCOLS["goed-large"], *corel(args, "classic"))


def small(args):
    protocol = PROTOCOLS["goed-small"]
    return run(
        args, protocol if args.full else replace(protocol, queries=900), *corel(args, "classic")
    )


def sweep(args):
    protocol = replace(PROTOCOLS["goed-small"], rounds=4, queries=500 if args.full else 100)
    variants = [(str(power), "goed", {"gamma": 2.0**power}) for power in range(-10, 4)]
    return run(args, protocol, *corel(args, "classic"), [("ted", "ted", {}), *variants])


def gaussians(args):
    return bootstrap(args, *papers_toys.seven_gaussians())


def six_classes(args):
    corpus, truth = corel(args, "moments")
    return bootstrap(args, corpus, truth.only(SIX_CLASSES))


def bootstrap(args, corpus, truth):
    classes = len(truth.topics)
    protocol = replace(PROTOCOLS["tsvm-sal"], queries=PROTOCOLS["tsvm-sal"].queries // 7 * classes)
    variants = [
        ("tsvm-sal", "tsvm-sal", {}),
        ("svm-active", "svm-active", {}),
        ("tsvm-sal, true p", "tsvm-sal", {"yes_share": 1 / classes}),
    ]
    return run(args, protocol, corpus, truth, variants)


PARTS = {
    "large": large,
    "small": small,
    "sweep": sweep,
    "gaussians": gaussians,
    "six-classes": six_classes,
    "boundary": lambda args: papers_toys.unstable_boundary(),
    "circles": lambda args: papers_toys.two_circles(),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="?", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--parts", type=comma_list, default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--full", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(unknown)}")
    for name in args.parts:
        print(f"Running {name}", flush=True)
        papers_page.update(name, PARTS[name](args))


if __name__ == "__main__":
    main()
