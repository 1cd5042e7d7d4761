"""Finds or computes the vectors of photos from outside a corpus."""

from collections.abc import Sequence

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.library.decode import open_preview
from goed_desktop.library.features import FEATURES
from goed_desktop.library.vectors import VectorCache
from goed_desktop.search.sample import Sample


def feature_key(name: str) -> str:
    """Vectors are comparable only under the same key."""
    return f"{name}-{FEATURES[name].version}" if name in FEATURES else name


def describe(samples: Sequence[Sample], name: str) -> list[Floats | None]:
    """Each sample's raw vector: the one it brings, from its picture, or from the cache."""
    vectors = [sample.vectors.get(feature_key(name)) for sample in samples]
    if name not in FEATURES:
        return vectors
    feature = FEATURES[name]
    bare = [n for n, sample in enumerate(samples) if vectors[n] is None and not sample.preview]
    if bare:
        cached = np.empty((len(bare), feature.size), np.float32)
        found = VectorCache(feature).fill(np.array([samples[n].content for n in bare]), cached)
        for place in np.flatnonzero(found):
            vectors[bare[place]] = cached[place]
    for n, sample in enumerate(samples):
        if vectors[n] is None and (picture := sample.picture()):
            vectors[n] = feature.extract([open_preview(picture)])[0]
    return vectors
