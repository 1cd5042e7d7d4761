"""Options that several commands share."""

import argparse

from goed_desktop.base.errors import UserError
from goed_desktop.indexing.stages import EXTRAS
from goed_desktop.library.features import FEATURES
from goed_desktop.retrieval.settings import SETTINGS, Settings


def comma_list(text: str) -> list[str]:
    return [item.strip().lower() for item in text.split(",") if item.strip()]


def add_library(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="FOLDER", help="searched with its subfolders")
    parser.add_argument(
        "--exclude", action="append", default=[], metavar="FOLDER", help="a subfolder to leave out"
    )
    add_features(parser)


def add_features(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--features",
        type=comma_list,
        metavar="LIST",
        help=f"comma-separated, from {', '.join(FEATURES | EXTRAS)} "
        "(default: visual, and words if they are indexed already)",
    )


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"change a method's setting: {', '.join(SETTINGS)}",
    )


def settings_from(args: argparse.Namespace, start: Settings | None = None) -> Settings:
    for pair in args.set:
        if "=" not in pair:
            raise UserError(f"--set takes NAME=VALUE, not {pair!r}")
    return Settings.of(
        (start.changed() if start else {}) | dict(pair.split("=", 1) for pair in args.set)
    )
