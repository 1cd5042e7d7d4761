"""Small libraries and searches for the tests of the methods."""

import numpy as np

from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.space import Space


def space_of(vectors):
    vectors = np.asarray(vectors, np.float32)
    return Space(vectors, {"points": slice(0, vectors.shape[1])})


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def clusters(size=400, topics=8, width=24, noise=0.7, seed=0):
    """Unit vectors, and the topic of each: row r belongs to topic r % topics."""
    random = np.random.default_rng(seed)
    topic = np.arange(size) % topics
    centres = random.normal(size=(topics, width))
    return space_of(unit(centres[topic] + noise * random.normal(size=(size, width)))), topic


def evidence_of(space, yes=(), no=(), rounds=None, allowed=None, **more):
    """Unless `rounds` says otherwise, the first yes is the example and the rest are round 1."""
    rows = np.array([*yes, *no], int)
    relevant = np.arange(len(rows)) < len(yes)
    if rounds is None:
        rounds = np.where(relevant & (np.arange(len(rows)) == 0), 0, 1)
    if allowed is None:
        allowed = np.ones(len(space), bool)
    return Evidence(space, space.vectors[rows], relevant, rows, np.array(rounds), allowed, **more)


def distances(left, right):
    """Squared distances, the slow and obvious way."""
    return np.square(left[:, None].astype(float) - right[None]).sum(axis=2)


def paper_width(points):
    """The square of the mean distance between different points."""
    return np.sqrt(distances(points, points))[np.triu_indices(len(points), 1)].mean() ** 2
