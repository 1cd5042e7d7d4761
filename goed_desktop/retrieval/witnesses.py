"""Regions for methods that know nothing of them.

Each photo is handed over as its whole vector joined to one region, its witness: the one that
`auto`'s regression likes best. The method then runs as published, on a shortlist of photos.
"""

from dataclasses import dataclass

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.retrieval.auto.regression import REGION_SHARE, fit
from goed_desktop.retrieval.evidence import Evidence, Ranker, Ranking, Selector
from goed_desktop.retrieval.marks import thinned
from goed_desktop.retrieval.normaliser import normaliser_of
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.space import Space

SHORTLIST = 3000


@dataclass(frozen=True, eq=False)
class _Witnessed(Ranking):
    rows: Ints
    evidence: Evidence
    ranking: Ranking
    """Of the shortlist alone, as the evidence is."""


def ranker_with_regions(ranker: Ranker) -> Ranker:
    def rank(evidence: Evidence, settings: Settings) -> Ranking:
        if not (normaliser_of(evidence.space).columns and evidence.allowed.any()):
            return ranker(evidence, settings)
        rough, rows, joined = _joined(thinned(evidence))
        ranking = ranker(joined, settings)
        scores = rough - rough.max() + (ranking.scores.min() - 1)
        scores[rows] = ranking.scores
        return _Witnessed(scores, rows, joined, ranking)

    return rank


def selector_with_regions(selector: Selector) -> Selector:
    def select(
        evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
    ) -> Ints:
        if not isinstance(ranking, _Witnessed):
            return selector(evidence, ranking, candidates, count, settings)
        if (listed := candidates[ranking.rows]).sum() < count:
            return best_rows(ranking.scores, candidates, count)
        return ranking.rows[selector(ranking.evidence, ranking.ranking, listed, count, settings)]

    return select


def _joined(evidence: Evidence) -> tuple[Floats, Ints, Evidence]:
    space, normaliser = evidence.space, normaliser_of(evidence.space)
    fitted = fit(evidence, guesses=False)
    rough = fitted.linear.scores(space, evidence.allowed, evidence.effort)
    rows = np.union1d(
        best_rows(rough, evidence.allowed, SHORTLIST), evidence.rows[evidence.rows >= 0]
    )
    files = space.take(rows)
    _, best = normaliser.best_regions(files, fitted.linear.region)
    listed = normaliser.points(files.narrowed(best))

    def join(whole: Floats, region: Floats) -> Floats:
        return np.hstack([whole * (1 - REGION_SHARE) ** 0.5, region * REGION_SHARE**0.5])

    def widened(text: Floats | None) -> Floats | None:
        if text is None:
            return None
        region = np.zeros_like(fitted.linear.region)
        if columns := normaliser.columns.get("words"):
            region[columns] = 2 * text[space.blocks["words"]]
        return join(np.append(text, np.float32(0)), region)

    vectors = join(listed.whole, listed.regions[:, 0])
    joined = Evidence(
        Space(vectors, {"joined": slice(0, vectors.shape[1])}),
        join(fitted.points, fitted.regions),
        evidence.relevant,
        np.where(evidence.rows >= 0, rows.searchsorted(evidence.rows), -1),
        evidence.rounds,
        evidence.allowed[rows],
        widened(evidence.wanted),
        widened(evidence.avoided),
        evidence.seed,
    )
    return rough, rows, joined
