"""What regions cost in indexing."""

import numpy as np

from benchmarks.data import sets
from benchmarks.data.sets import BOTH
from benchmarks.harness import (
    sized,
)
from benchmarks.meters import cpu_seconds
from goed_desktop.library.features import visual, words
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import PREVIEW_SIDE
from goed_desktop.vision.networks import dinov2
from goed_desktop.vision.networks.download import fetch
from goed_desktop.vision.networks.runtime import open_session, pixels_of

PHOTOS = sized(30, 1)


def costs(options):
    """Each network runs in turns with one region and with all, on the same photos."""
    corpus, model = sets.corpus_of(options.data / "scenes", *BOTH), visual.MODEL
    weights = fetch(model.repository, model.revision, model.sources[0], lambda done: None)
    one, every = (
        open_session(dinov2.image_tower(weights, visual.SIDE, n)) for n in (1, visual.REGIONS)
    )
    siglip, seconds = open_session(words.MODEL.path("image.onnx").read_bytes()), []
    for row in range(PHOTOS):
        image = decode(corpus.photos.path(row), PREVIEW_SIDE).image
        small, large = ({"pixels": pixels_of(image, each.SIDE)} for each in (visual, words))
        masks = every.run(None, small)[-1]
        runs = [(one, small), (every, small)]
        runs += [(siglip, large | {"masks": some}) for some in (masks[:1], masks)]
        seconds.append([cpu_seconds(session.run, None, inputs) for session, inputs in runs])
    plain, with_regions = np.median(seconds, axis=0).reshape(2, 2).T
    yield "", *(f"`{name}`" for name in BOTH)
    yield "network time that regions add", *(f"{x:+.1%}" for x in with_regions / plain - 1)
