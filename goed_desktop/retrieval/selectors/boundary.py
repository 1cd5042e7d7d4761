"""Tong and Chang's simple margin: ask about what the classifier is least sure of."""

from goed_desktop.arrays import Ints, Mask
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.marks import has_both_kinds
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    """The candidates with the smallest |f(x)|; the top ones until there is a boundary."""
    scores = -abs(ranking.scores) if has_both_kinds(evidence) else ranking.scores
    return best_rows(scores, candidates, count)
