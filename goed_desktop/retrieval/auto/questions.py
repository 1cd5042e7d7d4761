"""The selector: photos that show where the matches end, and are unlike those already seen.

Each question takes its own quantile of the posterior over that end, so a first round reaches from
the top to well past the likely end, and later ones close in. A photo is then worth its ambiguity,
p(1 − p), times the variance that the marks and the other questions have left there.
"""

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.auto.blend import chance
from goed_desktop.retrieval.auto.pool import Pool
from goed_desktop.retrieval.auto.posterior import Posterior, posterior_of
from goed_desktop.retrieval.auto.regression import gaussian, inverted
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings

SHARPNESS = 1.5
"""Of the slope, so that a question stays near its end."""
REACH = 1.5
"""Log-odds by which a round's last question aims below its end."""
BOLDNESS, MOST_BOLDNESS = 1.5, 3
"""More of those, for each e-fold by which the yeses outnumber the noes: the end is further down."""
FEW_YESES, ENOUGH_YESES = 0.55, 0.8
"""Without words, a learner that gets a small share of yeses needs them more than it needs the
count. So between these shares, ever more of a round goes to the count, from none to all."""
FIRST_YESES = 2
"""A first round that should bring fewer asks about the top too: noes alone would empty the line."""
VARIETY = 3
"""The power of the variance, until a no has shown what looks right and is not."""
WRITTEN_SHARE = 0.3
"""The most of a round that goes to photos which show the words, while there are others."""
NOISE = 0.15
TWIN_COSINE = 0.9
"""Photos more alike than this do not share a round, while there is any other to ask about."""


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    posterior = posterior_of(evidence, ranking)
    if opposite := posterior.opposite:
        return select(opposite.training, opposite, candidates, count, settings)
    pool = posterior.pool
    places = np.flatnonzero(candidates[pool.rows])
    chances = _chances(evidence, posterior, places, min(count, len(places)))
    variety = VARIETY if evidence.wanted is not None and evidence.relevant.all() else 1
    is_written = posterior.written[places] > 0
    chosen = _design(pool, places, chances * (1 - chances), is_written, variety)
    expected = posterior.extent.weights @ posterior.extent.chances[:, places[chosen]].sum(axis=1)
    if chosen and expected < FIRST_YESES and not evidence.rounds.any():
        top = int(ranking.scores[pool.rows[places]].argmax())
        chosen = [top, *(each for each in chosen if each != top)][: len(chosen)]
    rows = pool.rows[places[chosen]]
    if len(rows) == count:
        return rows
    others = candidates.copy()
    others[rows] = False
    return np.concatenate([rows, best_rows(ranking.scores, others, count - len(rows))])


def _chances(evidence: Evidence, posterior: Posterior, places: Ints, count: int) -> Floats:
    """By question and place, from the question that ends the matches soonest."""
    extent, answers = posterior.extent, evidence.relevant[evidence.rounds > 0]
    odds = posterior.log_odds[posterior.pool.marks + places]
    yeses, noes = np.count_nonzero(answers) + 1, np.count_nonzero(~answers) + 1
    boldness = np.clip(BOLDNESS * np.log(yeses / noes), 0, MOST_BOLDNESS)
    probing = np.interp(
        yeses / (yeses + noes), (FEW_YESES, ENOUGH_YESES), (evidence.wanted is not None, 1)
    )
    looks = np.tile(odds + boldness, (count, 1))
    if probes := round(count * probing):
        depths = (np.arange(probes)[:, None] + 0.5) / probes
        slope = SHARPNESS * np.exp(extent.weights @ np.log(extent.slopes))
        looks[-probes:] = slope * (odds - extent.quantiles(extent.ends, 1 - depths))
        looks[-probes:] += REACH * depths**5 + boldness * depths
    chances: Floats = posterior.span[places] * chance(looks) + posterior.written[places]
    return chances


def _design(
    pool: Pool, places: Ints, ambiguities: Floats, is_written: Mask, variety: int
) -> list[int]:
    """GOED's greedy design, with a row of ambiguities for each question."""
    nodes = pool.marks + places
    to_marks = gaussian(pool.cosines[: pool.marks, nodes])
    solved = inverted(gaussian(pool.cosines[: pool.marks, : pool.marks]), NOISE) @ to_marks
    variances = 1 + NOISE - (to_marks * solved).sum(axis=0)
    explained, novelty = np.zeros(ambiguities.shape), np.ones(len(places))
    chosen: list[int] = []
    for ambiguity, taken in zip(ambiguities, explained, strict=True):
        worth = ambiguity * variances**variety * novelty
        worth[chosen] = -1
        chosen.append(best := int(worth.argmax()))
        cosines = pool.cosines[nodes[best], nodes]
        covariances = (
            gaussian(cosines) - to_marks[:, best] @ solved - explained[:, best] @ explained
        )
        taken[:] = covariances / max(variances[best], NOISE) ** 0.5
        variances = np.maximum(variances - taken**2, NOISE)
        novelty[cosines > TWIN_COSINE] *= 1e-12
        if is_written[best] and is_written[chosen].sum() >= WRITTEN_SHARE * len(ambiguities):
            novelty[is_written] *= 1e-12
    return chosen
