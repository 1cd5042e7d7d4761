"""Plain relevance feedback: ask about the best results."""

from goed_desktop.arrays import Ints, Mask
from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.settings import Settings


def select(
    evidence: Evidence, ranking: Ranking, candidates: Mask, count: int, settings: Settings
) -> Ints:
    """The candidates with the largest f(x)."""
    return best_rows(ranking.scores, candidates, count)
