"""`goed-desktop saved`."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from goed_desktop.base.errors import UserError
from goed_desktop.base.text import counted, printable
from goed_desktop.cli.terminal import progress_bar

if TYPE_CHECKING:
    from goed_desktop.base.progress import Progress
    from goed_desktop.search.library import Library
    from goed_desktop.search.query.query import Query


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--export", nargs=2, metavar=("NAME", "FILE"), help="write one to a new file"
    )
    group.add_argument("--import", dest="source", metavar="FILE", help="add an exported one")
    group.add_argument("--back-up", metavar="FILE", help="copy them all, with their marks")
    group.add_argument(
        "--restore", nargs="?", const="", metavar="FILE", help="go back to a backup, or the newest"
    )


def run(args: argparse.Namespace) -> None:
    from goed_desktop.actions import write_new
    from goed_desktop.search.library import Library
    from goed_desktop.storage.chosen_index import chosen_index
    from goed_desktop.storage.exchange import export_search, import_search
    from goed_desktop.storage.store import Store

    if args.restore is not None:
        from goed_desktop.storage.backups import restore
        from goed_desktop.storage.store import backups

        if not (backup := Path(args.restore) if args.restore else next(iter(backups()), None)):
            raise UserError(
                "There is no automatic backup. Name a file, or start afresh in the window"
            )
        restore(backup)
        print(printable(f"Restored {backup}"))
        return
    with closing(Store()) as store:
        if args.back_up:
            print(printable(str(write_new(store.snapshot(), Path(args.back_up)))))
        elif args.source:
            name, query = import_search(Path(args.source))
            store.add(query, [], name or "Imported")
        elif args.export:
            entry = store.named(args.export[0])
            folders = entry.folders or store.preference("folders")
            if not folders:
                raise UserError(f"The search {entry.name!r} has not been used on a folder yet")
            index = chosen_index(store, folders)
            names = [feature.name for feature in index.features]
            library = Library(
                folders, None if names == ["visual"] else names, index.folders.excluded
            )
            with progress_bar() as progress:
                search = library.resume(store.load(entry.id), progress)
            text = export_search(str(entry.name), search.query, search.corpus)
            print(printable(str(write_new(text.encode(), Path(args.export[1])))))
        else:
            for entry in store.entries():
                if entry.name:
                    print(f"{printable(entry.name)}\t{counted(entry.marks, 'mark')}")


def saved_query(name_or_file: str, library: "Library | None", progress: "Progress") -> "Query":
    """An album that has no list yet takes its matches in `library`, if its photos are there."""
    from goed_desktop.search.query.follow import moves_of
    from goed_desktop.storage.exchange import SUFFIX, import_search
    from goed_desktop.storage.first_list import keep_first_list
    from goed_desktop.storage.store import Store

    if name_or_file.endswith(SUFFIX) or Path(name_or_file).is_file():
        return import_search(Path(name_or_file))[1]
    with closing(Store()) as store:
        query = store.load((entry := store.named(name_or_file)).id)
        if query.is_exact or query.is_empty or not library:
            return query
        outcome = library.resume(query, progress).outcome()
        return keep_first_list(store, entry, outcome, library.folders.roots, moves_of(query))
