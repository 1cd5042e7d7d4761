"""What a quick search by words keeps of the final one, on the reporting half of each set's topics.

Both sets are indexed in full, and the `words` vectors that a quick search would lack are hidden.
"""

from unittest.mock import patch

import numpy as np

from benchmarks.data.sets import REPORTING, named_corel, scenes
from benchmarks.harness import (
    COUNT,
    SHARE,
    sized,
)
from goed_desktop.evaluation.metrics import average_precision, f1
from goed_desktop.library.cache import estimates
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features.words import WORDS
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.library import QUICK_STEPS
from goed_desktop.search.query.query import Query
from goed_desktop.search.search import Search

TARGET = 0.9
"""Of the final mAP."""

PRINTS = (rf"corel80, {COUNT} topics.*\n  the map alone: mAP {SHARE}", rf"quick: mAP {SHARE}")


def indexed_only(photos, indexed):
    read = VectorCache.read

    def hiding(cache, hashes):
        is_words = cache.folder == VectorCache(WORDS).folder
        return read(cache, hashes * np.isin(hashes, indexed) if is_words else hashes)

    with patch.object(VectorCache, "read", hiding):
        return Corpus.load(photos, WORDS.with_sources()).unlabelled()


def stages(full, truth):
    """By topic: the outcomes from the sample alone, of the quick search, and of the final one."""
    sample = estimates.sample_of(full.photos.hash, WORDS)
    start, final = indexed_only(full.photos, sample), full.unlabelled()
    for name, rows in truth.topics.items():
        query, indexed = Query(text=name), sample
        first = quick = Search(start, query).outcome()
        for count in QUICK_STEPS:
            indexed = np.append(indexed, quick.candidates()[:count])
            quick = Search(indexed_only(full.photos, indexed), query).outcome()
        yield np.isin(np.arange(len(full)), rows), (first, quick, Search(final, query).outcome())


def figures(outcome, final, wanted):
    ratio = np.log((outcome.matches + 1) / (final.matches + 1))
    precision = average_precision(wanted[outcome.ranked])
    return precision, f1(outcome.is_match, wanted), ratio, abs(ratio) < np.log(2)


@patch.object(estimates, "SAMPLE", sized(estimates.SAMPLE, 10))
def main(options):
    for title, load in (("scenes", scenes), ("corel80", named_corel)):
        table = [
            [figures(outcome, outcomes[-1], wanted) for outcome in outcomes]
            for wanted, outcomes in stages(*load(options.data, REPORTING))
        ]
        means, medians = np.mean(table, axis=0), np.median(table, axis=0)
        print(f"{title}, {len(table)} topics (target: quick keeps {TARGET:.0%} of the final mAP)")
        for n, stage in enumerate(("the map alone", "quick", "final")):
            precision, at_line, _, near = means[n]
            print(
                f"  {stage}: mAP {precision:.3f} ({precision / means[-1, 0]:.1%}),"
                f" F1 at the line {at_line:.3f}; its count over the final one:"
                f" median {np.exp(medians[n, 2]):.2f}, within a factor of two for {near:.0%}"
            )
