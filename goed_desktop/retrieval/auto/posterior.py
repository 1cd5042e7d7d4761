"""The ranker: a photo's chance by its looks, by what is written in it, and by what is avoided.

chance = (1 − p(avoided)) · (p(writing) if it shows the words, else p(looks))
"""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.blend import Signals, chance
from goed_desktop.retrieval.auto.count import NOTHING, Guess, guess_of
from goed_desktop.retrieval.auto.extent import Extent, extent_of
from goed_desktop.retrieval.auto.looks import Looks, looks_of
from goed_desktop.retrieval.auto.pool import Pool
from goed_desktop.retrieval.auto.without import avoided_odds, without
from goed_desktop.retrieval.auto.written import with_writing, worth_of
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.linear import Linear
from goed_desktop.retrieval.marks import thinned, unmarked
from goed_desktop.retrieval.settings import Settings


@dataclass(frozen=True, eq=False)
class Posterior(Ranking):
    """Its scores are the learner's log-odds, and `extent` says where in them the matches end."""

    training: Evidence
    """The points that were learnt from, which are the pool's first nodes."""
    linear: Linear
    pool: Pool
    signals: Signals
    log_odds: Floats
    """By node, and by its looks alone. A mark's is what everything else says of it."""
    extent: Extent
    held_out: Floats
    """For each point, its log-odds with writing and avoided things counted."""
    span: Floats
    """For each of the pool's rows, the chance that nothing but its looks decides about it."""
    written: Floats
    """For each of the pool's rows, the chance that it matches by what is written in it."""
    shown: float
    """How many matches the words alone suggest, wanted or avoided."""


def rank(evidence: Evidence, settings: Settings) -> Ranking:
    if len(evidence.points) or evidence.wanted is not None or evidence.avoided is not None:
        return infer(evidence)
    return Ranking(np.zeros(len(evidence.space), np.float32))


def posterior_of(evidence: Evidence, ranking: Ranking) -> Posterior:
    return ranking if isinstance(ranking, Posterior) else infer(evidence)


def infer(evidence: Evidence) -> Posterior:
    training, free = thinned(evidence), unmarked(evidence)
    if not free.any() and not len(training.points):  # The filters hide all; a graph needs a node.
        free[0] = True
    is_written = np.zeros_like(free) if evidence.written is None else evidence.written
    scores, odds, fits, linear, pool, signals = looks = looks_of(training, free, is_written)
    rows, marks, yes = np.append(training.rows, pool.rows), pool.marks, training.relevant
    wanted = odds if evidence.wanted is None else fits  # Which the noes have not lowered.
    avoided = None if evidence.avoided is None else avoided_odds(training, pool, wanted)
    kept = np.ones(len(rows)) if avoided is None else chance(-avoided.nodes)
    shows = is_written[rows] & (rows >= 0)
    span, (guess, shown) = kept * ~shows, _guess(training, looks, shows, kept > 0.5)
    extent = extent_of(training, odds, span, pool.stands_for, signals, guess)

    level, lead = extent.level, odds - extent.level
    if is_written.any():
        answered = np.flatnonzero(shows[:marks])
        worth = worth_of(lead[answered], yes[answered], guess.presence if guess else 0)
        lead[shows] = with_writing(lead[shows], worth)
        scores[is_written] = level + with_writing(scores[is_written] - level, worth)
    written, held_out = (shows * kept * chance(lead))[marks:], lead[:marks]
    if avoided is not None:
        scores = level + without(scores - level, avoided.rows)
        held_out = np.where(yes, held_out, without(held_out, avoided.nodes[:marks]))
    learnt = training, linear, pool, signals, odds
    return Posterior(scores, *learnt, extent, level + held_out, span[marks:], written, shown)


def _guess(training: Evidence, looks: Looks, shows: Mask, kept: Mask) -> tuple[Guess | None, float]:
    """Photos that show the words are counted apart: the network reads them, and fits them well."""
    stands_for = np.append((training.rows >= 0).astype(float), looks.pool.stands_for)
    if training.wanted is None:  # With only something to avoid, all the rest is wanted.
        return None, float(looks.pool.stands_for @ kept[looks.pool.marks :])
    others, written = (stands_for > 0) & ~shows, float(stands_for[shows & kept].sum())
    if not others.any():
        return None, written
    guess = guess_of(fits := looks.fits[others], stands_for[others], kept[others])
    return guess, written + guess.shown or float(fits.max() > NOTHING)
