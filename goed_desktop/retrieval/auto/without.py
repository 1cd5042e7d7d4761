"""The chance that a photo shows what the user wants to be without.

The avoided words are a search of their own, with their own best region in each photo. A no on a
photo that looks wanted is a yes to that search, and a yes is a no to it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.auto.count import guess_of
from goed_desktop.retrieval.auto.pool import Pool
from goed_desktop.retrieval.auto.regression import fit
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.marks import only
from goed_desktop.retrieval.normaliser import deviation, normaliser_of
from goed_desktop.retrieval.phrase import Phrase

LEARNT = 0.25
"""The share of what the marks teach that is taken up: most noes have another reason."""
SLOPE = 1.5
"""Log-odds for each standard deviation of the library's scores."""
AT_EDGE = 0.7
"""The log-odds at the rank where its words suggest that it ends, which is mostly too soon."""
CAUTION = 1.4
"""Log-odds added in ranking: the top is for photos that are surely without it."""
KNOWN = 8.0
"""The log-odds where it has been seen by other means."""


class Avoided(NamedTuple):
    """The log-odds that a photo shows it."""

    rows: Floats
    nodes: Floats


def is_only_avoiding(evidence: Evidence) -> bool:
    """Whether neither words nor an example say what is wanted, as in "no people"."""
    has_example = (evidence.relevant & (evidence.rounds == 0)).any()
    return evidence.avoided is not None and evidence.wanted is None and not has_example


def avoided_search(evidence: Evidence) -> Evidence:
    """The search for what is avoided, in which each no is a yes."""
    return replace(
        evidence,
        relevant=~evidence.relevant,
        wanted=evidence.avoided,
        avoided=None,
        phrase=None,
        pointed=None,
        written=None,
        shows_avoided=None,
    )


def avoided_odds(training: Evidence, pool: Pool, wanted: Floats) -> Avoided:
    """`wanted` says by node how much it looks like what is wanted."""
    assert training.avoided is not None
    space, yes, normaliser = training.space, training.relevant, normaliser_of(training.space)
    phrase = Phrase(training.avoided[space.blocks["words"]])
    looks = wanted[: pool.marks]
    telling = ~yes & (looks > (np.quantile(looks[yes], 0.25) if yes.any() else np.inf))
    taught = np.flatnonzero(yes | telling if telling.any() else telling)
    fitted = fit(only(avoided_search(training), taught))
    prior, learnt = fitted.prior, fitted.linear
    linear = replace(
        prior,
        whole=prior.whole + LEARNT * (learnt.whole - prior.whole),
        region=prior.region + LEARNT * (learnt.region - prior.region),
    )
    scores = linear.scores(space, training.allowed, training.effort)
    scores[pool.rows] = linear.exact(normaliser, space, pool.rows)
    marked = linear.point_scores(normaliser.points(training.marked))
    nodes = np.append(marked, scores[pool.rows])

    # As many hold it as its words suggest.
    stands_for = np.append(np.ones(pool.marks), pool.stands_for)
    fits = np.append(phrase.fits(training.marked)[1], phrase.fits(space.take(pool.rows))[1])
    order = np.argsort(-nodes)
    edge = np.interp(guess_of(fits, stands_for).passing, np.cumsum(stands_for[order]), nodes[order])
    slope = SLOPE / float(deviation(linear.sample_scores(normaliser)))
    scores, nodes = (slope * (each - float(edge)) + AT_EDGE for each in (scores, nodes))
    if (known := training.shows_avoided) is not None:
        rows = np.append(training.rows, pool.rows)
        scores[known], nodes[known[rows] & (rows >= 0)] = KNOWN, KNOWN
    return Avoided(scores, nodes)


def without(log_odds: Floats, avoided: Floats) -> Floats:
    """The log-odds of p(wanted) · (1 − p(avoided))."""
    avoided = avoided + CAUTION
    both: Floats = -np.logaddexp(np.logaddexp(0, avoided) - log_odds, avoided)
    return both
