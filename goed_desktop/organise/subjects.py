"""Finding subjects: clusters of alike photos, each as a search that finds it."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.retrieval.normaliser import normaliser_of
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.follow import signed
from goed_desktop.search.query.query import Cut, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.ranking import rank

LEAST_FIT = 0.05
"""A cluster that fits no noun better than this has no name."""
FAMILIARITY = 0.002
"""The fit that a noun gains by being common: "house", rather than "lodging"."""
SAMPLED, EXAMPLES, FEWEST_PHOTOS = 3000, 5, 5
_CHECKED = 500
MOST_KNOWN = 0.5
"""A group is not suggested if more of it is in albums, or in the groups before it."""


class Subject(NamedTuple):
    """Its rows are the query's matches. The name is a guess, so the query does not use it."""

    name: str
    query: Query
    rows: Ints


def find_subjects(corpus: Corpus, known: Mask) -> Iterator[Subject]:
    """Large and distinct ones first. `known` are the rows that albums hold."""
    known, names = known.copy(), set[str]()
    for members in _clusters(corpus):
        name = _name(corpus, members)
        if known[members].mean() > MOST_KNOWN or (name and name in names):
            continue
        typical = members[np.unique(np.linspace(0, len(members) // 2, EXAMPLES).astype(int))]
        query = Query(tuple(_example(corpus, row) for row in typical))
        outcome = rank(prepare(corpus, query))
        if (count := _alike(corpus, members, outcome.order[: outcome.matches])) < outcome.matches:
            hashes = corpus.photos.hash[outcome.order]
            above, below = map(int, hashes[:count][::-1]), map(int, hashes[count:])
            query = replace(query, cut=Cut.between(above, below, query))
            outcome = outcome.with_cut(query.cut)
        rows = outcome.order[: outcome.matches].copy()
        if (
            len(np.unique(corpus.stacks[rows])) >= FEWEST_PHOTOS
            and known[rows].mean() <= MOST_KNOWN
        ):
            known[rows] = True
            names.add(name)
            yield Subject(name, query, rows)


def _clusters(corpus: Corpus) -> Iterator[Ints]:
    """By k-means on a sample, the most typical photo of each first."""
    rows = np.flatnonzero(corpus.one_a_stack(np.ones(len(corpus), bool)))
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLED])
    if len(rows) < 2 * FEWEST_PHOTOS:
        return
    with one_thread():
        points = normaliser_of(corpus.space).place(corpus.space.vectors[rows])
        labels = _k_means(points, round(len(rows) ** 0.5))
    clusters = []
    for label in np.flatnonzero(np.bincount(labels) >= FEWEST_PHOTOS):
        members = np.flatnonzero(labels == label)
        likeness = points[members] @ points[members].mean(axis=0)
        worth = (likeness.mean() - 1 / len(members)) * len(members) ** 0.5
        clusters.append((worth, rows[members[np.argsort(-likeness)]]))
    for _, members in sorted(clusters, key=lambda each: -each[0]):
        yield members


def _k_means(points: Floats, count: int) -> Ints:
    """On the sphere, seeded as in k-means++. scikit-learn's takes longer to import than to run."""
    random, cosines = np.random.default_rng(0), [points @ points[0]]
    for _ in range(count - 1):
        weights = np.maximum(1 - np.max(cosines, axis=0), 1e-6).astype(float) ** 2
        cosines.append(points @ random.choice(points, p=weights / weights.sum()))
    labels: Ints = np.argmax(cosines, axis=0)
    for _ in range(15):
        centres = (labels == np.arange(count)[:, None]).astype(np.float32) @ points
        lengths = np.linalg.norm(centres, axis=1, keepdims=True)
        labels = (centres @ points.T / (lengths + 1e-9)).argmax(axis=0)
    return labels


def _alike(corpus: Corpus, members: Ints, matches: Ints) -> int:
    """How many of the matches belong with the cluster. Yeses alone count too many."""
    step, place = len(matches) // _CHECKED + 1, normaliser_of(corpus.space).place
    own, found = (place(corpus.space.vectors[rows]) for rows in (members, matches[::step]))
    centre = own.mean(axis=0)
    least = np.percentile(own @ centre, 10) - 1 / len(members)  # Less each one's own share.
    count = step * int(np.count_nonzero(found @ centre >= least))
    return count if count < 0.95 * len(matches) else len(matches)


def _name(corpus: Corpus, members: Ints) -> str:
    """The noun that fits the members best, on average. No kind of person is ever guessed."""
    if "words" not in corpus.space.blocks:
        return ""
    vectors: Floats = corpus.space.vectors[members][:, corpus.space.blocks["words"]]
    fits = vocabulary().vectors.times(vectors.mean(axis=0, keepdims=True))
    best = np.argmax(fits[:, 0] + FAMILIARITY * np.log1p(vocabulary().uses))
    name = "people" if vocabulary().personal[best] else vocabulary().nouns[best]
    return str(name) if fits.max() > LEAST_FIT else ""


def _example(corpus: Corpus, row: int) -> Sample:
    sample = Sample.at(corpus.photos, int(row))
    return signed(replace(sample, preview=sample.picture()), time.time())
