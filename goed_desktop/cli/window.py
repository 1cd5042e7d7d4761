"""`goed-desktop [FOLDER]`."""

import argparse
import os

from goed_desktop.base.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="*", metavar="FOLDER", help="photos to open (default: the last ones)"
    )
    parser.add_argument("--version", action="store_true", help="print the version")


def run(args: argparse.Namespace) -> None:
    if args.version:
        from importlib.metadata import version

        print(f"GOED Desktop {version('goed-desktop')}")
        return
    from goed_desktop.base import qt_libraries

    for folder in args.folders:
        if not os.path.isdir(folder):
            raise UserError(f"No such folder or command: {folder} (see goed-desktop --help)")
    qt_libraries.check()
    from goed_desktop.views.application import launch

    launch(args.folders)
