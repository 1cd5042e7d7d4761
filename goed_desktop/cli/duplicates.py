"""`goed-desktop duplicates`."""

import argparse
import json
import sys

from goed_desktop.base.text import counted, file_size, printable
from goed_desktop.cli import options
from goed_desktop.cli.terminal import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_library(parser)
    parser.add_argument("--json", action="store_true", help="print the groups as JSON")


def run(args: argparse.Namespace) -> None:
    from goed_desktop.organise.clean_up.proposals import groups_of_copies
    from goed_desktop.search.library import Library

    library = Library(args.folders, args.features, args.exclude)
    with progress_bar() as progress:
        report = library.index(progress, moments=False)  # Videos are compared by their bytes.
        groups = groups_of_copies(library.inventory().photos, progress)
    if report.skipped:
        files = counted(len(report.skipped), "file")
        print(f"{files} skipped; `goed-desktop index` says why", file=sys.stderr)
    if args.json:
        spares: dict[str, list[str]] = {}
        for group in groups:
            for member in filter(group.going.__contains__, group.members):
                spares.setdefault(group.keeper_of(member).path, []).append(member.path)
        listed = [{"keep": keep, "others": others} for keep, others in spares.items()]
        print(json.dumps({"groups": listed}))
        return
    for group in groups:
        best, *others = group.members
        lines = [f"keep   {best.path}  ({group.reason})"] + [
            f"spare  {each.path}"
            if each in group.going
            else f"keep   {each.path}  ({group.objection(each, best)})"
            for each in others
        ]
        print(*map(printable, lines), "", sep="\n")
    sizes = [member.size for group in groups for member in group.going]
    print(f"{counted(len(sizes), 'spare copy', 'spare copies')}, {file_size(sum(sizes))}")
