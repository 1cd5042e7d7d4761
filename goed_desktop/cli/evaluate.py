"""`goed-desktop evaluate`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from goed_desktop.base.errors import UserError
from goed_desktop.base.text import counted, printable
from goed_desktop.cli import options
from goed_desktop.cli.terminal import progress_bar
from goed_desktop.evaluation.protocols import PROTOCOLS, STARTS, Protocol, protocol_named
from goed_desktop.retrieval.methods import METHODS, method_named

if TYPE_CHECKING:
    from goed_desktop.evaluation.truth import Truth
    from goed_desktop.library.photos import Photos

_UNKNOWN_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="its subfolders are the topics")
    add("--labels", type=Path, metavar="CSV", help="take the topics from a file,label table")
    add("--topics", type=options.comma_list, metavar="LIST", help="search only for these")
    add("--methods", type=options.comma_list, metavar="LIST", help=f"from {', '.join(METHODS)}")
    options.add_features(parser)
    options.add_settings(parser)
    add("--protocol", default="everyday", metavar="NAME", help="see below (default: everyday)")
    add("--queries", type=int, metavar="N", help="how many searches to simulate")
    add("--rounds", type=int, metavar="N", help="how many rounds each search has")
    add(
        "--start",
        choices=STARTS,
        help="an example, the topic's name, both, or a click in one",
    )
    add("--wrong-rate", type=float, metavar="SHARE", help="the share of wrong answers, as 0.1")
    add("--seed", type=int, default=0, metavar="N", help="draws the queries (default: 0)")
    add("--plots", type=Path, metavar="FOLDER", help="write PNG, SVG and CSV files there")
    add("--json", action="store_true", help="print every figure as JSON")
    parser.epilog = "protocols:\n" + "\n".join(
        f"  {name:<12}{protocol.summary}" for name, protocol in PROTOCOLS.items()
    )


def run(args: argparse.Namespace) -> None:
    from goed_desktop.evaluation.arena import Contender
    from goed_desktop.evaluation.race import evaluate
    from goed_desktop.evaluation.tables import as_json, as_text
    from goed_desktop.search.library import Library

    protocol = _protocol(args)
    methods = {
        name: options.settings_from(args, protocol.settings_for(method_named(name).name))
        for name in args.methods or protocol.methods
    }
    if args.seed < 0:
        raise UserError("The seed must not be negative.")
    if args.labels and not args.labels.exists():
        raise UserError(f"No such labels file: {args.labels}")
    if args.plots:
        args.plots.mkdir(parents=True, exist_ok=True)
    features = args.features or protocol.features
    if protocol.start != "example":
        features = [*(features or ["visual"]), "words"]
    library = Library(args.folder, features)
    with progress_bar() as progress:
        library.folders.scan(progress)
        if len(listed := library.inventory().photos):
            _truth(listed, args)  # A mistake here should not have to wait for the indexing.
        library.index(progress)
        corpus = library.corpus()
    truth = _truth(corpus.photos, args)
    _report_unknown(truth)
    contenders = [Contender(name, corpus, name, settings) for name, settings in methods.items()]
    with progress_bar() as progress:
        report = evaluate(contenders, truth, protocol, seed=args.seed, progress=progress)
    features = list(corpus.space.blocks)
    if args.json:
        facts = {"photos": len(corpus), "features": features, "unknown_rows": truth.unknown}
        print(json.dumps(facts | as_json(report)))
    else:
        print(f"{counted(len(corpus), 'photo')}; features: {', '.join(features)}")
        print(as_text(report))
    if args.plots:
        from goed_desktop.evaluation.export import save_all

        save_all(report, args.plots)


def _protocol(args: argparse.Namespace) -> Protocol:
    given = {name: vars(args)[name] for name in ("queries", "rounds", "start", "wrong_rate")}
    changes = {name: value for name, value in given.items() if value is not None}
    return replace(protocol_named(args.protocol), **changes)


def _truth(photos: "Photos", args: argparse.Namespace) -> "Truth":
    from goed_desktop.evaluation.labels import read_labels
    from goed_desktop.evaluation.truth import Truth

    if args.labels:
        truth = read_labels(args.labels, photos, args.folder)
    else:
        truth = Truth.from_folders(photos)
    return truth.only(args.topics) if args.topics else truth.usual(len(photos))


def _report_unknown(truth: "Truth") -> None:
    if truth.unknown:
        rows = counted(len(truth.unknown), "row")
        lines = [f"Left out {rows} of the labels whose file is unknown or ambiguous:"]
        lines += [f"  {printable(row)}" for row in truth.unknown[:_UNKNOWN_SHOWN]]
        if len(truth.unknown) > _UNKNOWN_SHOWN:
            lines.append("  … (--json lists them all)")
        print("\n".join(lines), file=sys.stderr)
