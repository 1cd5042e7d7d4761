"""`goed-desktop index`."""

import argparse
import json
import sys

from goed_desktop.base.text import photos_and_videos, printable
from goed_desktop.cli import options
from goed_desktop.cli.terminal import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_library(parser)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def run(args: argparse.Namespace) -> None:
    from goed_desktop.api import Library

    with progress_bar() as progress:
        report = Library(args.folders, args.features, args.exclude).index(progress)
    if args.json:
        skipped = [{"path": str(each.path), "reason": each.reason} for each in report.skipped]
        counts = {"photos": report.photos, "videos": report.videos, "computed": report.computed}
        print(json.dumps(counts | {"skipped": skipped}))
        return
    for each in report.skipped:
        print(printable(f"Skipped {each.path}: {each.reason}"), file=sys.stderr)
    parts = [photos_and_videos(report.photos, report.videos), f"{report.computed:,} computed"]
    if report.skipped:
        parts.append(f"{len(report.skipped):,} skipped")
    if report.offline:
        parts.append(f"{report.offline:,} offline")
    print(", ".join(parts))
