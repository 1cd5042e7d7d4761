"""Finding subjects: clusters of alike photos, each as a search that finds it."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Ints, Mask
from goed_desktop.organise.subject_names import name_for
from goed_desktop.retrieval.normaliser import normaliser_of
from goed_desktop.retrieval.threads import one_thread
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.follow import signed
from goed_desktop.search.query.query import Cut, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.ranking import rank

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
    """Those with a good name, large and distinct ones first. Albums hold the `known` rows."""
    if "words" not in corpus.space.blocks:
        return
    known, names = known.copy(), set[str]()
    for members in _clusters(corpus):
        if known[members].mean() > MOST_KNOWN or _name(corpus, members) in {"", *names}:
            continue
        typical = members[np.unique(np.linspace(0, len(members) // 2, EXAMPLES).astype(int))]
        query = Query(tuple(_example(corpus, row) for row in typical))
        outcome = rank(prepare(corpus, query), quick=True)  # Subjects are of whole photos.
        reach = max(outcome.matches, len(members) * max(1, len(corpus) // SAMPLED))
        count = _alike(corpus, members, outcome.order[:reach])
        if count != outcome.matches or outcome.provisional:
            hashes = corpus.photos.hash[outcome.order]
            above, below = map(int, hashes[:count][::-1]), map(int, hashes[count:])
            query = replace(query, cut=Cut.between(above, below, query))
            outcome = outcome.with_cut(query.cut)
        rows = outcome.order[: outcome.matches].copy()
        if len(np.unique(corpus.stacks[rows])) < FEWEST_PHOTOS or known[rows].mean() > MOST_KNOWN:
            continue
        if (name := _name(corpus, rows)) not in {"", *names}:  # It must fit what will be shown.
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
    """How many of the best belong with the cluster. Examples alone place the line badly."""
    step, place = len(matches) // _CHECKED + 1, normaliser_of(corpus.space).place
    own, found = (place(corpus.space.vectors[rows]) for rows in (members, matches[::step]))
    centre = own.mean(axis=0)
    least = np.percentile(own @ centre, 10) - 1 / len(members)  # Less each one's own share.
    count = step * int(np.count_nonzero(found @ centre >= least))
    return count if count < 0.95 * len(matches) else len(matches)


def _name(corpus: Corpus, rows: Ints) -> str:
    some = rows[:: len(rows) // _CHECKED + 1]
    return name_for(corpus.space.vectors[some][:, corpus.space.blocks["words"]])


def _example(corpus: Corpus, row: int) -> Sample:
    sample = Sample.at(corpus.photos, int(row))
    return signed(replace(sample, preview=sample.picture()), time.time())
