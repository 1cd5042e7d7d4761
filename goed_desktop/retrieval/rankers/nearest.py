"""No learning: similarity to the query."""

import numpy as np

from goed_desktop.retrieval.evidence import Evidence, Ranking
from goed_desktop.retrieval.marks import by_distance, only, with_words
from goed_desktop.retrieval.settings import Settings


def rank(evidence: Evidence, settings: Settings) -> Ranking:
    """f(x) = −‖x − mean(examples)‖²

    Marks are ignored, unless there is neither an example nor words to go by.
    """
    examples = np.flatnonzero(evidence.rounds == 0)
    if len(examples) or evidence.wanted is not None:
        evidence = only(evidence, examples)
    return with_words(evidence, by_distance(evidence))
