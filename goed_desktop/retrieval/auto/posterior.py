"""The ranker: a photo's chance by its looks, by what is written in it, and by what is avoided.

chance = (1 − p(avoided)) · (p(writing) if it shows the words, else p(looks))
"""

from dataclasses import dataclass, replace

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.retrieval.auto.blend import Signals, chance
from goed_desktop.retrieval.auto.count import NOTHING, Guess, guess_of
from goed_desktop.retrieval.auto.extent import Extent, extent_of
from goed_desktop.retrieval.auto.looks import Looks, looks_of
from goed_desktop.retrieval.auto.pool import Pool
from goed_desktop.retrieval.auto.without import (
    avoided_odds,
    avoided_search,
    is_only_avoiding,
    without,
)
from goed_desktop.retrieval.auto.written import names_a_thing, with_writing, worth_of
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.linear import Linear
from goed_desktop.retrieval.marks import only, thinned, unmarked
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings

SUSPECT = 0.15
"""Before any answer, a photo this likely to show the only thing avoided is left out."""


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
    guess: Guess | None
    shown: float
    """How many matches the words alone suggest."""
    opposite: "Posterior | None" = None
    """If nothing is wanted but to avoid a thing, the search for that thing."""


def rank(evidence: Evidence, settings: Settings) -> Ranking:
    if len(evidence.points) or evidence.wanted is not None or evidence.avoided is not None:
        return infer(evidence)
    return Ranking(np.zeros(len(evidence.space), np.float32))


def posterior_of(evidence: Evidence, ranking: Ranking) -> Posterior:
    return ranking if isinstance(ranking, Posterior) else infer(evidence)


def infer(evidence: Evidence) -> Posterior:
    if is_only_avoiding(evidence):
        return _complement(evidence)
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
    span, (guess, seen) = kept * ~shows, _guess(training, looks, shows, kept > 0.5)
    extent = extent_of(training, odds, span, pool.stands_for, signals, guess)

    level, lead = extent.level, odds - extent.level
    if is_written.any():
        answered = np.flatnonzero(shows[:marks])
        worth = worth_of(lead[answered], yes[answered], guess.presence if guess else 0)
        lead[shows] = with_writing(lead[shows], worth)
        scores[is_written] = level + with_writing(scores[is_written] - level, worth)
        # Until an answer says otherwise, a dog comes before a sign that says "dog".
        ahead = best_rows(scores, evidence.allowed & ~is_written, round(seen))
        if len(ahead) and not len(answered) and names_a_thing(evidence):
            last = np.nextafter(scores[ahead[-1]], -np.inf)
            scores[is_written] = np.minimum(scores[is_written], last)
    written, held_out = (shows * kept * chance(lead))[marks:], lead[:marks]
    if avoided is not None:
        scores = level + without(scores - level, avoided.rows)
        held_out = np.where(yes, held_out, without(held_out, avoided.nodes[:marks]))
    shown = seen + float(pool.stands_for @ (shows & (kept > 0.5))[marks:])
    learnt = training, linear, pool, signals, odds
    return Posterior(scores, *learnt, extent, level + held_out, span[marks:], written, guess, shown)


def _complement(evidence: Evidence) -> Posterior:
    """All that a search for the avoided thing does not find: the rest have no looks in common."""
    if evidence.relevant.all() and (evidence.polled is None or not evidence.polled.any()):
        # Photos picked for being without it say nothing of how many others show it.
        evidence = replace(only(evidence, np.empty(0, int)), allowed=unmarked(evidence))
    known = evidence.shows_avoided
    allowed = evidence.allowed if known is None else evidence.allowed & ~known
    found = infer(replace(avoided_search(evidence), allowed=allowed))
    extent, scores, stands_for = found.extent, -found.scores, found.pool.stands_for
    suspects = stands_for @ (extent.weights @ extent.chances > SUSPECT)
    if known is not None:
        scores[known] = scores.min() - 1
    return replace(
        found,
        scores=scores,
        training=replace(found.training, relevant=~found.training.relevant),
        linear=replace(found.linear, region=0 * found.linear.region),  # No part is what matched.
        log_odds=-found.log_odds,
        extent=replace(extent, ends=-extent.ends, chances=1 - extent.chances, level=-extent.level),
        held_out=-found.held_out,
        shown=float(stands_for.sum() - max(suspects, found.guess.passing if found.guess else 0)),
        opposite=found,
    )


def _guess(training: Evidence, looks: Looks, shows: Mask, kept: Mask) -> tuple[Guess | None, float]:
    """And how many match by their looks.

    Photos that show the words are left out: the network reads them, and fits them well.
    """
    stands_for = np.append((training.rows >= 0).astype(float), looks.pool.stands_for)
    others = (stands_for > 0) & ~shows
    if training.wanted is None or not others.any():
        return None, 0
    is_understated = training.phrase is not None and training.phrase.is_understated
    guess = guess_of(fits := looks.fits[others], stands_for[others], kept[others], is_understated)
    has_best = fits.max() > looks.fits[shows & kept].max(initial=NOTHING)
    if has_best and (shows & kept).any():  # A name that is written somewhere needs no look-alike.
        has_best = names_a_thing(training)
    return guess, guess.shown or float(has_best)
