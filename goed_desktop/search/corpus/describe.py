"""The vectors of samples that are no plain row of a corpus: from outside it, or pointed at."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats, Mask
from goed_desktop.arrays.parts import GRID, masks_of
from goed_desktop.arrays.quantised import Packed, Quantised
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import FEATURES, Description, Feature, feature_key
from goed_desktop.media.preview import open_preview
from goed_desktop.search.query.sample import REGIONS, Box, Sample


class Described(NamedTuple):
    """One feature's raw vectors of a sample. Of a box's regions, there are only those meant."""

    whole: Floats | None
    regions: Packed | None


def described(samples: Sequence[Sample], name: str) -> list[Described]:
    """What each brings along; failing that, from the cache; failing that, from its picture."""
    key = feature_key(name)
    if not samples or not (feature := FEATURES.get(name)):
        return [Described(sample.vectors.get(key), None) for sample in samples]
    wholes, parts = VectorCache(feature).read(np.array([sample.picture_hash for sample in samples]))
    found = []
    for n, sample in enumerate(samples):
        whole, carried = sample.vectors.get(key), sample.vectors.get(key + REGIONS)
        regions = None if carried is None else Packed.from_bytes(carried, feature.part_size)
        own = None
        if whole is not None and (regions or not parts):
            pass
        elif wholes.index[n] < 0:
            own = _seen(feature, replace(sample, box=None))
        elif parts:
            own = Description(wholes[[n]][0], parts.of([n])[:], parts.areas.of([n]))
        else:
            own = feature.without_parts(wholes[[n]][0])
        if whole is None and (shown := _seen(feature, sample) if sample.is_cropped else own):
            whole = shown.whole
        if regions is None and own and len(own.parts):
            meant = _meant(masks_of(own.areas), sample.box) if sample.box else slice(None)
            regions = Packed.of(own.parts[meant])
        found.append(Described(whole, regions))
    return found


def _seen(feature: Feature, sample: Sample) -> Description | None:
    if not (picture := sample.picture()):
        return None
    description = feature.description(open_preview(picture))
    as_if_cached = Quantised.of(description.whole[None], feature.codes).decoded()[0]
    return description._replace(whole=as_if_cached)


def _meant(masks: Mask, box: Box) -> Mask:
    """The regions that most fill the box and least spill out of it."""
    edges = np.arange(GRID + 1) / GRID
    across, down = (np.diff(np.clip(edges, box[side], box[side + 2])) for side in (0, 1))
    overlaps = masks @ np.outer(down, across).ravel()
    fits = overlaps**2 / masks.sum(axis=1)
    return fits >= fits.max() / 2  # type: ignore[no-any-return]
