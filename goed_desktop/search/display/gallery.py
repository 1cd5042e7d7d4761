"""An open album's results: its members as tiles, and the ranking only for its suggestions."""

from dataclasses import replace

import numpy as np

from goed_desktop.library.photos import Photos
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Arrangement, Results
from goed_desktop.search.display.tiles import sorted_rows
from goed_desktop.search.members import members
from goed_desktop.search.query.query import Query


def gallery(
    results: Results, query: Query, corpus: Corpus, known: Photos, how: Arrangement
) -> Results:
    """Members show as soon as they are among the `known` files, indexed or not."""
    tiles = members(corpus.photos, query)
    if len(known) > len(corpus) and len(more := members(known, query)) > len(tiles):
        tiles, results = more, Results(rounds=query.rounds)
    files = len(tiles)
    tiles = replace(tiles, rows=sorted_rows(tiles.photos, tiles.rows, how.sort))
    if tiles.photos is corpus.photos:
        tiles = replace(tiles, outcome=results.outcome)
        tiles = tiles.stacked(corpus, np.zeros(len(corpus), np.int8), how.opened)
    if results.outcome:
        _ = results.outcome.cannot_teach  # So that it is computed on the worker.
    return replace(results, tiles=tiles.headed(how.sort), files=files)
