"""How many photos a text matches, before any mark: by absolute fit, since some always rank first.

`benchmarks/auto/count.py` measures it. The numbers were chosen on the tuning topics.
"""

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.auto.blend import chance
from goed_desktop.retrieval.phrase import Phrase
from goed_desktop.retrieval.space import Space

SOFTNESS = 0.02
"""The fit that one unit of log-odds is worth."""
PRESENT, PRESENT_GROWTH = 0.16, 0.014
"""The best photo must fit so well among 1,000, and this much better for each e-fold more."""
MATCH, MATCH_GROWTH = 0.18, 0.015
"""The same for the others, while none is a clear match."""
COMMON = 10
VAGUE = 0.075
"""A text that half of the library fits better than this, as it does nonsense, names no thing."""
MOST_INHERITED, INHERITED = 0.075, 1 / 3
"""Of the relief from a phrase's pieces: the most, and the share that its best photo gets."""
_FITTED_SIZES = 30, 10_000
"""A larger library is counted as so many libraries of the largest size."""


def count_of(phrase: Phrase, pool: Space, stands_for: Floats) -> float:
    """The more photos clearly match, the less the rest need. Many cars make a red car likely."""
    if not len(pool):
        return 0
    size = np.clip(stands_for.sum(), *_FITTED_SIZES)
    growth, weights = np.log(size / 1000), stands_for / max(stands_for.sum() / size, 1)
    clear = PRESENT + PRESENT_GROWTH * growth

    def relief(fits: Floats) -> float:
        return SOFTNESS * float(np.log(chance((fits - clear) / SOFTNESS) @ weights + 0.3))

    def inherited(phrase: Phrase) -> float:
        pieces = phrase.clauses or phrase.shortened
        reliefs = [max(relief(each.fits(pool)[1]), inherited(each)) for each in pieces]
        return (min if phrase.clauses else max)(reliefs, default=-np.inf)

    fits, from_pieces = phrase.fits(pool)[1], min(inherited(phrase), MOST_INHERITED)
    if fits.max() < clear - INHERITED * max(from_pieces, 0) and not _is_common(fits, stands_for):
        return 0
    least = MATCH + MATCH_GROWTH * growth - max(relief(fits), from_pieces)
    return max(float(stands_for[fits >= least].sum()), 1)


def _is_common(fits: Floats, stands_for: Floats) -> bool:
    """Whether it would be found in each of `COMMON` or more equal pieces of the library."""
    order = np.argsort(-fits)
    ranks = np.cumsum(stands_for[order])
    sizes = np.clip(ranks[-1] / np.maximum(ranks, 1), *_FITTED_SIZES)
    bars = PRESENT + PRESENT_GROWTH * np.log(sizes / 1000)
    is_vague = fits[order[ranks.searchsorted(ranks[-1] / 2)]] > VAGUE
    return not is_vague and bool((fits[order] >= bars)[ranks >= COMMON].any())
