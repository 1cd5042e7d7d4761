"""`goed-desktop search`."""

import argparse
import json
import os
import sys
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from goed_desktop.base.errors import UserError
from goed_desktop.base.text import counted, printable
from goed_desktop.cli import options
from goed_desktop.cli.terminal import progress_bar
from goed_desktop.models.library.index_status import text_read
from goed_desktop.retrieval.methods import METHODS, method_named

if TYPE_CHECKING:
    from goed_desktop.search.outcome import Outcome
    from goed_desktop.search.query.query import Query

_FILTERS = ("since", "until", "place", "mentions", "rating", "only", "people")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_library(parser)
    add = parser.add_argument
    for name, meaning in (("like", "an example"), ("yes", "a match"), ("no", "not a match")):
        add(
            f"--{name}", action="append", default=[], metavar="PHOTO", help=f"{meaning}; repeatable"
        )
    add("--query", metavar="TEXT", help="anything that can be typed in the window's search box")
    add("--text", metavar="WORDS", help="what to find; the first use downloads a model of 1.5 GB")
    add("--avoid", metavar="WORDS", help="what not to find")
    add("--quick", action="store_true", help="answer before all photos are indexed for words")
    add("--saved", metavar="NAME", help="start from a saved search, or from an exported one's file")
    add("--method", metavar="NAME", help=f"one of {', '.join(METHODS)} (default: auto)")
    options.add_settings(parser)
    for name, meaning in (("since", "on or after"), ("until", "on or before")):
        add(f"--{name}", type=day, metavar="YYYY-MM-DD", help=f"only photos taken {meaning} a day")
    add("--place", metavar="NAME", help="only photos taken in a town, region or country")
    add("--mentions", metavar="WORDS", help="only photos whose name, caption, tags or text say so")
    add(
        "--person",
        action="append",
        dest="people",
        metavar="NAME",
        help="only photos of this person; repeatable; finds faces, with a download of 11 MB",
    )
    add("--rating", type=int, metavar="N", help="only photos with at least N stars")
    add("--only", choices=("photos", "videos"), help="leave the other kind out")
    add("--top", type=count, metavar="N", help="print only the best N (default: all)")
    add("--matches", action="store_true", help="print only the matches, or an album's members")
    add("--json", action="store_true", help="print scores, the count and questions too, as JSON")
    add("--null", action="store_true", help="end each path with a NUL, for xargs -0")


def day(text: str) -> date:
    return date.fromisoformat(text)


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def run(args: argparse.Namespace) -> None:
    from goed_desktop.api import Library
    from goed_desktop.cli.saved import saved_query
    from goed_desktop.search.box.nothing import why_nothing
    from goed_desktop.search.query.query import Query

    library = Library(args.folders, args.features, args.exclude)
    with progress_bar() as progress:
        whole = None if args.exclude or args.quick else library
        saved = saved_query(args.saved, whole, progress) if args.saved else Query()
        # An album's folder is where its suggestions come from. A command names its own folders.
        if not (saved.is_list or (args.matches and saved.is_exact)):
            saved = replace(saved, scope=replace(saved.scope, folder=None))
        query = _query(args, saved)
        query = query if args.query is None else library.read(args.query, query, progress)
        if (query.examples, query.text, query.avoid) != (saved.examples, saved.text, saved.avoid):
            query = replace(query, members=None)  # It is a search again.
        search = library.resume(query, progress, quick=args.quick)
    search.aim([*args.yes, *args.no])
    if skipped := library.inventory().skipped:
        files = counted(len(skipped), "file")
        print(f"{files} skipped; `goed-desktop index` says why", file=sys.stderr)
    if query.scope.written and (text := library.text_coverage()).read < text.photos:
        print(f"{text_read(text)}; `index --features text` reads the rest", file=sys.stderr)
    results = search.matches() if args.matches else search.results(args.top)
    photos, is_album = search.corpus.photos, args.matches and query.members is not None
    if is_album and (asked := query.filters_since(saved)).has_filters:
        passes = asked.allows(photos)
        results = [each for each in results if passes[photos.row_of(each.path)]]
    results = results[: args.top]
    if is_album:
        if not results:
            print("No photo of this album is here, or passes these filters", file=sys.stderr)
    elif not query.scope.allows(photos).any():
        print(why_nothing(query.scope, photos).replace("\n", ". "), file=sys.stderr)
    elif args.matches and not query.is_empty and search.outcome().absent:
        print("This library does not seem to hold anything like that", file=sys.stderr)
    if search.estimated:
        note = f"Words are estimated for {counted(search.estimated, 'photo')}"
        print(f"{note}; `index --features visual,words` does the rest", file=sys.stderr)
    if not query.is_empty and (mute := len(search.outcome().cannot_teach)):
        marked = counted(mute, "marked photo")
        print(f"{marked} cannot teach: neither here nor in these features", file=sys.stderr)
    if args.json:
        listed = [
            {"path": str(each.path), "score": each.score}
            | ({} if each.time is None else {"time": each.time})
            | ({"estimated": True} if each.estimated else {})
            for each in results
        ]
        questions = [] if query.is_empty else search.ask()
        report: dict[str, object] = {"results": listed, "ask": list(map(str, questions))}
        report |= {} if query.is_empty or is_album else _count(search.outcome())
        print(json.dumps(report | ({"estimated": search.estimated} if search.estimated else {})))
    else:
        shown = printable if sys.stdout.isatty() else str
        end = "\0" if args.null else "\n"
        sys.stdout.buffer.write(os.fsencode("".join(shown(str(path)) + end for path, _ in results)))


def _count(outcome: "Outcome") -> dict[str, object]:
    return {
        "matches": outcome.matches,
        "count_range": outcome.count_range,
        "hidden": outcome.hidden,
        "done": outcome.settled,
        "nothing_found": outcome.absent,
    }


def _query(args: argparse.Namespace, query: "Query") -> "Query":
    from goed_desktop.search.query.query import Answer
    from goed_desktop.search.query.sample import Sample

    like, yes, no = (
        [Sample.of(path) for path in given] for given in (args.like, args.yes, args.no)
    )
    for sample in no:
        if any(sample.hash == other.hash for other in yes):
            raise UserError(f"{sample.path} is given with both --yes and --no")
    filters = {name: value for name in _FILTERS if (value := getattr(args, name)) is not None}
    query = query.marked(yes, Answer.YES).marked(no, Answer.NO)
    query = replace(
        query,
        examples=(*query.examples, *like),
        text=args.text or query.text,
        avoid=args.avoid or query.avoid,
        method=method_named(args.method or query.method).name,
        settings=options.settings_from(args, query.settings),
        scope=replace(query.scope, **filters),
    )
    is_given = args.query is not None or (query.is_exact and args.matches)
    if query.is_empty and not (query.scope.has_filters or is_given):
        raise UserError(
            "Nothing to search for: give --like PHOTO, --text WORDS, --query TEXT, --saved NAME "
            "or a filter"
        )
    return query
