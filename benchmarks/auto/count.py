"""The count before any mark, in libraries that hold a known number of matches."""

import numpy as np

from benchmarks.data import sets
from benchmarks.data.sets import BOTH, NAMELESS, REPORTING, WIDESPREAD, name_of
from benchmarks.harness import (
    sized,
)
from goed_desktop.search.query.query import Query
from goed_desktop.search.search import Search

TRUTHS = sized((0, 1, 5, 50), (0, 1))
NARROWER = {
    "corel80": {
        "dog": ("dog on a beach", "black dog", "dog in the snow"),
        "car": ("red car", "yellow car", "car on grass"),
        "horse": ("white horse", "horse with a foal"),
        "flower": ("yellow flower", "flower with a butterfly"),
    },
    "scenes": {
        "bed": ("bed with a lamp", "red bed"),
        "car": ("red car", "car in the snow"),
        "sofa": ("white sofa", "sofa and a fireplace"),
    },
}


def count(corpus, text):
    return Search(corpus.unlabelled(), Query(text=text)).outcome().matches


def counts(options):
    """Each library is some of a topic's photos among others of the same set."""
    corel, folders = sets.corel(options.data, REPORTING, BOTH)
    things = {
        name_of(folder): rows
        for folder, rows in folders.topics.items()
        if folder not in NAMELESS and not folder.startswith(WIDESPREAD)
    }
    scenes, labels = sets.scenes(options.data, REPORTING)
    libraries = {
        "corel80": (corel, things, sized({100: 3, 1000: 2, 10_000: 1}, {20: 1})),
        "scenes": (scenes, labels.topics, sized({100: 1, 1000: 1}, {20: 1})),
    }
    random = np.random.default_rng(0)
    yield "", "photos", "libraries", "none, if absent", *(f"median, of {n}" for n in TRUTHS[1:])
    for title, (corpus, topics, draws) in libraries.items():
        for size, repeats in draws.items():
            found = {truth: [] for truth in TRUTHS}
            for name, rows in list(topics.items()) * repeats:
                others = random.permutation(np.setdiff1d(np.arange(len(corpus)), rows))
                for truth in (truth for truth in TRUTHS if truth <= len(rows)):
                    chosen = np.append(random.permutation(rows)[:truth], others[: size - truth])
                    found[truth].append(count(corpus.subset(np.sort(chosen)), name))
            none = np.mean(np.array(found[0]) == 0)
            medians = {truth: np.median(found[truth]) for truth in TRUTHS[1:]}
            yield (
                *(title, f"{size:,}", str(len(found[0])), _judged(f"{none:.0%}", none >= 0.8)),
                *(_judged(f"{m:g}", n / 1.5 <= m <= n * 1.5) for n, m in medians.items()),
            )


def phrases(options):
    yield "in", "matches", "narrower"
    for folder, texts in NARROWER.items():
        corpus = sets.corpus_of(options.data / folder, *BOTH)
        for text, narrower in list(texts.items())[: sized(None, 1)]:
            fewer = ", ".join(
                f"{each} {count(corpus, each)}" for each in narrower[: sized(None, 1)]
            )
            yield folder, f"{text} {count(corpus, text)}", fewer


def _judged(figure, is_met):
    return figure if is_met else f"**{figure}**"
