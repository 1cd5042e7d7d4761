"""Fits the visual words of the `classic` features.

The shipped vocabulary comes from ten camera photos of github.com/drewnoakes/
metadata-extractor-images, whose owners allow any use. A new one needs a new `CLASSIC.version`.
"""

import numpy as np
from PIL import ImageOps
from sklearn.cluster import KMeans

from benchmarks.harness import (
    COUNT,
    sized,
)
from goed_desktop.library.features.classic import VISUAL_WORDS, VOCABULARY, sift_descriptors
from goed_desktop.media.decode import decode

SIDES = (80, 112, 160, 224, 288, 400)
MOST_FROM_A_VIEW = 500  # Or foliage would claim most of the words.

PRINTS = (rf"{VISUAL_WORDS} words from {COUNT} descriptors",)


def main(options):
    random = np.random.default_rng(0)
    samples = []
    for path in sorted((options.data / "camera").iterdir()):
        for side in sized(SIDES, SIDES[2:3]):
            grey = decode(path, side).image.convert("L")
            for view in (grey, ImageOps.mirror(grey), ImageOps.invert(grey)):
                found = sift_descriptors(np.asarray(view))
                samples.append(random.permutation(found)[:MOST_FROM_A_VIEW])
    means = KMeans(VISUAL_WORDS, max_iter=50, random_state=0).fit(np.concatenate(samples))
    centres = np.rint(means.cluster_centers_).astype(np.uint8)
    np.save(options.output(f"resources/{VOCABULARY}"), centres)
    print(f"{len(np.unique(centres, axis=0))} words from {len(means.labels_):,} descriptors")
