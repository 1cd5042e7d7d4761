"""What a method is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.arrays.parts import Parts
from goed_desktop.base.progress import Progress, silent
from goed_desktop.retrieval.phrase import Phrase
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.space import Space


@dataclass(frozen=True, eq=False)
class Effort:
    """How closely a large library is searched: by default, every region is scored."""

    quick: bool = False
    """Score only a shortlist's regions."""
    leads: Ints = field(default_factory=lambda: np.empty(0, int))
    """Rows that did well before. They join the shortlist, whatever their whole vectors say."""
    progress: Progress = silent


EXACT = Effort()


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
    """The search's words, as a direction in the space's `words` block (zero elsewhere)."""
    avoided: Floats | None = None
    """The words to avoid, likewise."""
    seed: int = 0
    parts: Mapping[str, Parts] = field(default_factory=dict)
    """The points' regions, by feature. A point that was pointed at has only those meant."""
    pointed: Mask | None = None
    phrase: Phrase | None = None
    """The wanted words in full, if they are known as more than a direction."""
    written: Mask | None = None
    """The rows in whose pictures the wanted words are written, if any."""
    shows_avoided: Mask | None = None
    """The rows that are known to show what the avoided words name."""
    polled: Mask | None = None
    """The points that answer a round of which no question was passed over."""
    effort: Effort = EXACT

    @property
    def is_pointed(self) -> Mask:
        return np.zeros_like(self.relevant) if self.pointed is None else self.pointed

    @property
    def marked(self) -> Space:
        return Space(self.points, self.space.blocks, self.parts)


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
    count_range: tuple[int, int] | None = None
    """The least and most matches that are likely, on both sides; None before any answer."""
    hidden: float | None = None
    """How many matches probably lie below the line; None before any answer."""
    settled: bool = False
    """Few matches are expected below the line, and few others above it."""


Ranker = Callable[[Evidence, Settings], Ranking]
Selector = Callable[[Evidence, Ranking, Mask, int, Settings], Ints]
"""Picks `count` different rows among the candidates (never fewer than `count`), best first."""
