"""What a race can take as its right answers. They reach the simulated user, and no method."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goed_desktop.base.text import printable
from goed_desktop.evaluation.labels import read_labels
from goed_desktop.evaluation.truth import Truth
from goed_desktop.evaluation.verdict import FEWEST_SEARCHES
from goed_desktop.library.faces import names
from goed_desktop.library.photos import Photos
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.album import Album
from goed_desktop.search.index import Index
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.query import Query
from goed_desktop.search.ranking import rank

_FAVOURS = "Photos that you never checked favour the method that found them."


class RightAnswers(NamedTuple):
    """`sought` completes "It looks for…"."""

    title: str
    sought: str
    read: Callable[[Photos], Truth]
    caveat: str = ""
    is_filtered: bool = True
    """Whether the open search's filters apply. An album's own would give its photos away."""


def on_offer(workspace: Workspace) -> list[RightAnswers]:
    """The likeliest first. Each photo starts one search at most, so small sets are left out."""
    albums = [each for each in workspace.albums.all if each.count >= FEWEST_SEARCHES]
    groups = [("All my albums", "the photos of each album", albums)] if len(albums) > 1 else []
    groups += [(f"Album: {each.name}", f"the photos of “{each.name}”", [each]) for each in albums]
    offered = [
        RightAnswers(printable(title), sought, partial(_members, some), _FAVOURS, False)
        for title, sought, some in groups
    ]
    offered += [
        RightAnswers(
            printable(f"Person: {each.name}"),
            f"the photos of {each.name}",
            partial(_showing, each.name),
            "The methods go by the whole picture, not by faces.",
            is_filtered=False,
        )
        for each in sorted(names.everyone(), key=lambda each: each.name)
        if len(each.confirmed) + len(each.guessed) >= FEWEST_SEARCHES
    ]
    folder, index = workspace.library.inventory.photos.folder, workspace.library.index
    if len(folder) and folder[0] != folder[-1]:
        caveat = "Subfolders tell something only if they are sorted by subject."
        offered.append(
            RightAnswers("Subfolders", "the photos of each subfolder", Truth.from_folders, caveat)
        )
    if index and not (query := workspace.search.query).is_empty:
        read = partial(_matches, index, query)
        offered.append(RightAnswers("The open search", "the open search's matches", read, _FAVOURS))
    return offered


def from_labels(file: Path, folder: Path) -> RightAnswers:
    return RightAnswers(file.name, "each label", partial(read_labels, file, folder=folder))


def _members(albums: Sequence[Album], photos: Photos) -> Truth:
    held = {a.name: a.matches.photos.hash[a.matches.rows] for a in albums if a.matches}
    return Truth.of({name: photos.by_hash.find(each)[0].tolist() for name, each in held.items()})


def _showing(name: str, photos: Photos) -> Truth:
    return Truth.of({name: np.flatnonzero(names.showing(photos, name)).tolist()})


def _matches(index: Index, query: Query, photos: Photos) -> Truth:
    corpus = index.corpus(words=query.has_words)
    outcome = rank(prepare(corpus, query))
    rows, _ = photos.by_hash.find(corpus.photos.hash[outcome.is_match])
    return Truth.of({"this search": rows.tolist()})
