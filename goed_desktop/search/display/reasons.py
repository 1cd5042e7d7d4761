"""Why each question was picked: its selector's rule, and how the photo stood at that moment."""

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.retrieval import auto
from goed_desktop.retrieval.marks import has_both_kinds
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.prior import LogOdds
from goed_desktop.retrieval.selectors import boundary, design, top
from goed_desktop.search.display.results import Results
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.ranking import askable


def reasons_for(results: Results) -> dict[int, str]:
    """By hash. `results` must have begun the round, since each answer changes the ranking."""
    outcome, rows = results.outcome, results.questions.rows
    if not (outcome and len(rows)):
        return {}
    hashes, reasons = outcome.corpus.photos.hash[rows].tolist(), _reasons(results, outcome, rows)
    return {
        hash: f"Was #{rank:,} when picked. {reason}".strip()
        for hash, rank, reason in zip(hashes, results.ranks[rows], reasons, strict=True)
    }


def _reasons(results: Results, outcome: Outcome, rows: Ints) -> list[str]:
    selector = METHODS[outcome.basis.method].selector
    if isinstance(outcome.ranking, LogOdds):
        return ["A ready-made search picks its own questions, whatever the method."] * len(rows)
    if selector is auto.select:
        guesses = np.where(outcome.is_match[rows], "a match", "no match")
        return [f"It guessed {each}, and asks to learn where the matches end." for each in guesses]
    if selector in (design.select, design.select_undeformed):
        return _standing_for(results, outcome, rows)
    if selector is top.select:
        return ["One of its best results that it had not asked about."] * len(rows)
    if selector is not boundary.select:
        return [""] * len(rows)
    if not has_both_kinds(outcome.evidence):
        return ["One of its best results: it needs a yes and a no to draw a boundary."] * len(rows)
    return ["One of the nearest to its boundary, where it is least sure."] * len(rows)


def _standing_for(results: Results, outcome: Outcome, rows: Ints) -> list[str]:
    earlier, _ = outcome.corpus.photos.by_hash.find([h for r in results.rounds[:-1] for h in r])
    size = max(outcome.basis.settings.pool_size, len(rows))
    pool = best_rows(outcome.ranking.scores, askable([outcome], earlier), size)
    if len(pool) <= len(rows):
        return ["It takes all that it has to choose from."] * len(rows)
    vectors = outcome.evidence.space.vectors
    points, asked = vectors[pool], vectors[outcome.best[rows]]
    nearest = (np.square(asked).sum(axis=1) - 2 * points @ asked.T).argmin(axis=1)
    return [
        f"Picked to stand for its {len(pool):,} best; {count - 1:,} others look most like it."
        if count > 2
        else f"Picked to stand for its {len(pool):,} best, of which few look like it."
        for count in np.bincount(nearest, minlength=len(rows))
    ]
