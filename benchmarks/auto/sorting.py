"""Answers needed to fill six albums by sorting into all at once, beside six separate searches.

The target is the same mean F1 with half the answers. The questions were tuned on the topics that
--tuning uses; without it, others are used.
"""

from itertools import product

import numpy as np

from benchmarks.data import sets
from benchmarks.harness import (
    SHARE,
    TUNING_FLAG,
    sized,
)
from goed_desktop.evaluation.metrics import f1
from goed_desktop.organise import sorting
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.search import Search

ALBUMS, ROUND, MOST_ANSWERS = sized(6, 3), 5, sized(120, 15)
"""Both ways learn after every five answers."""

OPTIONS = TUNING_FLAG | {"--draws": {"type": int, "default": sized(4, 1)}}
PRINTS = (rf"separately {SHARE} with \d+ answers; together {SHARE}",)


def any_six(truth, random):
    return random.choice(sorted(truth.topics), ALBUMS, replace=False).tolist()


def overlapping_six(truth, random):
    """Any label, and the five whose photos overlap most with its own."""
    sets_ = {name: set(rows.tolist()) for name, rows in truth.topics.items()}
    first = sets_[random.choice(sorted(sets_))]
    return sorted(sets_, key=lambda name: -len(first & sets_[name]) / len(first | sets_[name]))[
        :ALBUMS
    ]


def cases(data, half, draws):
    """A title, a library, which photos each album wants, and the queries that they start from."""
    for title, library in (("scenes", sets.scenes), ("corel80", sets.corel)):
        (corpus, truth), random = library(data, half), np.random.default_rng(half)
        corpus = corpus.unlabelled()
        for _ in range(draws):
            names = (overlapping_six if title == "scenes" else any_six)(truth, random)
            wanted = np.array([np.isin(np.arange(len(corpus)), truth.topics[n]) for n in names])
            rows = [int(random.choice(truth.topics[name])) for name in names]
            examples = [Query((corpus.example(row),)) for row in rows]
            yield f"{title}, from an example", corpus, wanted, examples
            if title == "scenes":
                yield "scenes, from words", corpus, wanted, [Query(text=name) for name in names]
            else:
                heap = wanted.any(axis=0)
                yield "only the six classes", corpus.subset(heap), wanted[:, heap], examples


def separately(corpus, wanted, queries, answers):
    """Mean F1 by the number of answers, which are shared equally among the searches."""
    curves = np.zeros((len(queries), answers // ALBUMS // ROUND + 1))
    searches = [Search(corpus, query) for query in queries]
    for album, step in product(*map(range, curves.shape)):
        search, is_wanted = searches[album], wanted[album]
        for row in search.ask_rows(ROUND) if step else ():
            search.mark_rows([row], Answer.YES if is_wanted[row] else Answer.NO)
        curves[album, step] = f1(search.outcome().is_match, is_wanted)
    return curves.mean(axis=0)


def together(corpus, wanted, queries, answers):
    """Mean F1 by the number of rounds, and the first round after which the page says to stop."""
    curve, steadiness, stop = [], sorting.Steadiness(), answers // ROUND
    for step in range(answers // ROUND + 1):
        results = list(sorting.compute(corpus, dict(enumerate(queries)), {}).values())
        curve.append(np.mean(list(map(f1, (r.outcome.is_match for r in results), wanted))))
        steadiness.note(step * ROUND, [each.outcome for each in results])
        stop = min(stop, step) if steadiness.is_steady else stop
        for row in results[0].questions.rows[:ROUND]:
            queries = [
                sorting.answered(q, [Sample.at(corpus.photos, row)], Answer(2 - is_wanted[row]))
                for q, is_wanted in zip(queries, wanted, strict=True)
            ]
    return np.array(curve), stop


def main(options):
    curves = {}
    for title, *case in cases(options.data, int(not options.tuning), options.draws):
        apart, (joint, stop) = separately(*case, 2 * MOST_ANSWERS), together(*case, MOST_ANSWERS)
        curves.setdefault(title, []).append((apart, joint, (stop * ROUND, joint[stop])))
    for title, runs in curves.items():
        apart, joint, stop = (np.mean(each, axis=0) for each in zip(*runs, strict=True))
        print(f"{title}: F1 {apart[0]:.3f} before any answer")
        print(f"  stop after {stop[0]:.0f} answers, at {stop[1]:.3f}; {joint[-1]:.3f} at the end")
        for answers in sized((60, 120, 240), (30,)):
            goal, reached = apart[answers // ALBUMS // ROUND], joint[answers // 2 // ROUND]
            needed = next((ROUND * n for n, each in enumerate(joint) if each >= goal), "more")
            print(
                f"  separately {goal:.3f} with {answers} answers; together {reached:.3f} with half,"
                f" and as good with {needed}"
            )
