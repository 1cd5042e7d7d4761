"""What a photo and each of its regions show, by DINOv2-small."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from goed_desktop.arrays.parts import areas_of
from goed_desktop.library.features.feature import Description, Feature
from goed_desktop.vision.networks.download import WEIGHTS, Source
from goed_desktop.vision.networks.model import Model
from goed_desktop.vision.networks.runtime import Network, pixels_of

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 196
"""Retrieves as well as the usual 224 pixels, in three quarters of the time."""

REGIONS = 15
"""As many as fit in 6 KB a photo, with `words`."""


def _convert(sources: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    from goed_desktop.vision.networks import dinov2

    yield "image.onnx", dinov2.image_tower(sources[WEIGHTS], SIDE, REGIONS)


MODEL = Model(
    name="dinov2-small-3",
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    sources=(
        Source(
            WEIGHTS, 88_249_960, "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
        ),
    ),
    convert=_convert,
)
_IMAGE_TOWER = Network(lambda: MODEL.path("image.onnx"))


def _describe(preview: Image) -> Description:
    whole, parts, masks = _IMAGE_TOWER.run(pixels=pixels_of(preview, SIDE))
    kept = masks.any(axis=1)
    return Description(whole[0], parts[kept], areas_of(masks[kept] > 0))


VISUAL = Feature(
    name="visual",
    title="Visual",
    summary="What a photo shows and how it looks, by a neural network (DINOv2).",
    version="2",
    size=384,
    standardised=False,
    describe=_describe,
    model=MODEL,
    part_size=384,
    seconds=0.025,
)
