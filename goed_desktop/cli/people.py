"""`goed-desktop people`."""

import argparse
import json
from typing import TYPE_CHECKING

from goed_desktop.base.text import counted, printable
from goed_desktop.cli import options
from goed_desktop.cli.terminal import progress_bar

if TYPE_CHECKING:
    from goed_desktop.organise.people.people import Group, People


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_library(parser)
    parser.add_argument("--json", action="store_true", help="print every group's faces as JSON")


def run(args: argparse.Namespace) -> None:
    from goed_desktop.api import Library

    library = Library(args.folders, args.features, args.exclude)
    with progress_bar() as progress:
        people = library.people(progress)
    if not len(library.inventory().photos):
        raise library.folders.why_empty()
    every = people.groups(least=1)
    if args.json:
        listed = [{"name": group.name, "faces": _faces(people, group)} for group in every]
        print(json.dumps({"people": listed}))
        return
    for group in (shown := people.groups()):
        photos = counted(group.photos, "photo")
        print(printable(f"{group.name or 'No name'}: {photos}, such as {people.cover(group).path}"))
    rare = counted(len(every) - len(shown), "more face")
    print(f"{counted(len(shown), 'person', 'people')}, and {rare} seen only once or twice")


def _faces(people: "People", group: "Group") -> list[dict[str, object]]:
    """Once for each copy of a file."""
    photos = people.faces.photos
    return [
        {"path": str(photos.path(copy)), "box": face.box}
        | ({} if face.time is None else {"time": face.time})
        | ({"confirmed": is_confirmed} if group.name else {})
        for face, _, is_confirmed in map(people.sighting, people.rows_of(group))
        for copy in sorted(photos.by_hash.find([face.hash])[0])
    ]
