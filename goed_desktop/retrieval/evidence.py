"""What a method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.space import Space


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the user has said. Methods keep no state, so undo and restart are exact."""

    space: Space
    points: Floats
    """One row for each example and each yes or no; there may be none."""
    relevant: Mask
    rows: Ints
    """Each point's row in the space, or -1 for a photo from outside it."""
    rounds: Ints
    """The round in which each point was marked, from 1; 0 for an example."""
    allowed: Mask
    """The rows that pass the user's filters: only their order matters."""
    wanted: Floats | None = None
    """The search's words, as a unit direction in the space's `words` block (zero elsewhere)."""
    avoided: Floats | None = None
    """The words to avoid, likewise."""
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Ranking:
    """A ranker's answer. A ranker may subclass it to hand its selector more."""

    scores: Floats
    """One finite number a row; higher is better."""


@dataclass(frozen=True)
class Estimate:
    """Where the matches end."""

    threshold: float
    """Unmarked rows that score at least this are matches."""
    absent: bool = False
    """The library seems to hold nothing of the kind."""
    settled: bool = False
    """The last rounds have hardly changed the answer."""


Ranker = Callable[[Evidence, Settings], Ranking]
Selector = Callable[[Evidence, Ranking, Mask, int, Settings], Ints]
"""Picks `count` different rows among the candidates (never fewer than `count`), best first."""
