"""The regression's prior mean: what the user typed, pointed at, or probably has in mind."""

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.auto.guesses import likely_noun, likely_region
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.linear import Linear
from goed_desktop.retrieval.normaliser import Normaliser, Points, deviation, normaliser_of

TYPED, POINTED, NOUN, REGION = 0.06, 0.07, 0.05, 0.03
"""How much the chance of a yes rises with each standard deviation of fit to each of these."""
WHOLE_SHARE = 1 / 3
"""Of the weight of words; the rest is the best region's."""


def prior_of(evidence: Evidence, points: Points, guesses: bool) -> Linear:
    normaliser, yes = normaliser_of(evidence.space), evidence.relevant
    whole, region = (np.zeros(each.shape[-1], "f4") for each in (points.whole, points.regions))

    def add_words(text: Floats, weight: float) -> None:
        of_whole, of_region = _standardised(normaliser, text)
        whole[:] += weight * of_whole
        region[:] += weight * of_region

    if evidence.wanted is not None:
        add_words(evidence.wanted[evidence.space.blocks["words"]], TYPED)
    phrase, phrase_weight = evidence.phrase, 0.0
    if phrase and len(phrase.pieces) > 1:
        phrase_weight = (
            TYPED * (1 - WHOLE_SHARE) / float(deviation(phrase.fits(normaliser.sampled)[0]))
        )
    if not normaliser.columns:
        return Linear(whole, region, 0, phrase, phrase_weight)

    def spread(direction: Floats) -> float:
        return float(deviation(normaliser.sample.best_scores(direction)))

    if (meant := yes & evidence.is_pointed & points.present.any(axis=1)).any():
        direction = points.mean_regions()[meant].mean(axis=0)
        region += POINTED / spread(direction) * direction
    if guesses and evidence.wanted is None and (yes & points.present.any(axis=1)).any():
        if (noun := likely_noun(normaliser, points, yes)) is not None:
            direction = np.zeros_like(region)
            direction[normaliser.columns["words"]] = noun
            add_words(noun, NOUN * spread(direction))
        if (shared := likely_region(normaliser, points, yes)) is not None:
            region += REGION * shared
    offset = float(normaliser.sample.best_scores(region).mean())
    return Linear(whole, region, offset, phrase, phrase_weight)


def _standardised(normaliser: Normaliser, text: Floats) -> tuple[Floats, Floats]:
    """Directions for whole vectors and for regions, whose summed scores deviate by about 1."""
    sample = normaliser.sample
    whole, region = (np.zeros(each.shape[-1], "f4") for each in (sample.whole, sample.regions))
    whole[normaliser.sampled.blocks["words"]] = text
    whole /= deviation(sample.whole @ whole)
    if columns := normaliser.columns.get("words"):
        region[columns] = text
        region *= (1 - WHOLE_SHARE) / deviation(sample.best_scores(region))
        whole *= WHOLE_SHARE
    return whole, region
