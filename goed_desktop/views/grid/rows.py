"""Breaks tiles into rows of about one length, with no loop over tiles or rows.

Lengths are in units of a row's height: a 3:2 photo is 1.5 long.
"""

import numpy as np

from goed_desktop.arrays import Floats, Ints

_SHORTEST_RUN = 0.75
_SHARING_ROWS = 4


def row_starts(edges: Floats, length: float, headings: Ints, line: int | None) -> Ints:
    """Each row's first tile, and then the number of tiles. `edges` sums the tiles' lengths.

    A row ends at the edge nearest to a multiple of `length`. Only a run's last few rows share out
    what is left over, so that a change far down the page moves nothing above it.
    """
    count = len(edges) - 1
    runs = np.unique([0, *_run_starts(edges, length, headings), line or 0, count])
    begins, lengths = edges[runs[:-1]], np.diff(edges[runs]) / length
    # Between n and n + 1 rows, the geometric mean stretches and squeezes alike.
    rows = np.floor(0.5 + np.sqrt(0.25 + lengths**2)).astype(int)
    sharing, firsts = np.minimum(rows, _SHARING_ROWS), np.cumsum(rows) - rows
    goals = np.repeat(begins - firsts * length, rows) + np.arange(rows.sum()) * length
    for back in range(1, _SHARING_ROWS):
        extra = (lengths - rows) * length * (1 - back / sharing)
        goals[(firsts + rows - back)[sharing > back]] += extra[sharing > back]
    starts = np.append(_nearest(edges, goals), count)
    return np.asarray(starts[np.diff(starts, prepend=-1) > 0])


def _run_starts(edges: Floats, length: float, headings: Ints) -> list[int]:
    """The headings that begin a row. The others go beside a day too short to fill one."""
    places = (np.append(edges[headings], edges[-1]) / length).tolist()
    starts, begun = [], 0.0
    for tile, here, end in zip(headings.tolist(), places, places[1:], strict=False):
        filled, with_next = here - begun, end - begun
        if min(filled, places[-1] - here) >= _SHORTEST_RUN and filled * with_next > 1:
            starts.append(tile)
            begun = here
    return starts


def _nearest(edges: Floats, goals: Floats) -> Ints:
    after = edges.searchsorted(goals).clip(1, len(edges) - 1)
    return np.asarray(after - (goals - edges[after - 1] < edges[after] - goals))
