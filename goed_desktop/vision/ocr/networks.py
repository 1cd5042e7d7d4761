"""PaddleOCR's two networks, as the RapidOCR package brings them. None of its code is run.

A tiny network of our own and two linear probes guess where text is. packaging/fit_text_screen.py
and packaging/fit_text_probes.py fit them.
"""

import functools
import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from goed_desktop.arrays import Floats
from goed_desktop.arrays.matrix import Matrix
from goed_desktop.base import locations
from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.vision.networks.model import Model
from goed_desktop.vision.networks.runtime import Network

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
STRIP_HEIGHT = 48
CELL = 16
"""The side of the squares that the detector's third stage describes. Tiles hold pairs of them."""

_CHANCES = "fetch_name_0"
_STAGES = ["p2o.pd_op.add.27.0", "p2o.pd_op.add.50.0"]  # Its second and third stages' outputs.


class Reading(NamedTuple):
    """What the recogniser makes of a strip."""

    text: str
    confidence: float
    centres: bytes


def model_path(name: str) -> Path:
    package = find_spec("rapidocr")
    for folder in (package and package.submodule_search_locations) or ():
        if (path := Path(folder, "models", name)).is_file():
            return path
    raise ModelUnavailable(f"the model {name} is missing: install the program again")


class Networks:
    """Loaded for as long as there is something to read, since they keep their working memory."""

    def __init__(self, give_way: Callable[[], None] = lambda: None) -> None:
        MODEL.prepare()
        self.give_way = give_way
        """Called before each run. It pauses the reading by blocking, and stops it by raising."""
        self._screen = Network(lambda: locations.resource("text-screen.onnx"))
        self._backbone = Network(lambda: MODEL.path("backbone.onnx"))
        self._detector = Network(lambda: MODEL.path("detector.onnx"))
        self._recogniser = Network(lambda: model_path(RECOGNISER))

    def screen(self, tile: Image) -> Floats:
        """Rough log-odds that each cell holds text, for a twentieth of the detector's work."""
        self.give_way()
        (odds,) = self._screen.run(x=np.asarray(tile.convert("L"), np.float32)[None, None])
        return odds.squeeze((0, 1))

    def features(self, tile: Image) -> Floats:
        """288 numbers for each cell, from the first 60% of the detector's work."""
        return _by_cell(*self._run(self._backbone, tile))

    def detect(self, tile: Image) -> tuple[Floats, Floats]:
        """Each pixel's chance of being in the core of a line, and the cells' features."""
        chances, *stages = self._run(self._detector, tile)
        return chances[0, 0], _by_cell(*stages)

    def recognise(self, strip: Image) -> Reading:
        """Greedy CTC decoding: each column's best character, less blanks and repeats."""
        chances, alphabet = self._run(self._recogniser, strip)[0][0], _alphabet()
        best = chances.argmax(axis=1)
        columns = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
        inked = np.flatnonzero(best[columns] != len(alphabet) - 1)
        if not len(inked):
            return Reading("", 0, b"")
        columns = columns[inked[0] : inked[-1] + 1]
        return Reading(
            "".join(alphabet[index] for index in best[columns]),
            float(chances[columns, best[columns]].mean()),
            ((columns + 0.5) * 256 / len(best)).astype(np.uint8).tobytes(),
        )

    def _run(self, network: Network, image: Image) -> list[Floats]:
        self.give_way()
        blue_first = np.asarray(image).transpose(2, 0, 1)[None, ::-1]
        return network.run(x=np.ascontiguousarray(blue_first, np.float32) / 127.5 - 1)


def _convert(_: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    """Done once, since importing `onnx` holds up every thread for half a second."""
    import onnx.utils

    whole = onnx.load(model_path(DETECTOR))
    whole.graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in _STAGES
    )
    for name, outputs in ("backbone.onnx", _STAGES), ("detector.onnx", [_CHANCES, *_STAGES]):
        yield name, onnx.utils.Extractor(whole).extract_model(["x"], outputs).SerializeToString()
    (characters,) = onnx.load(model_path(RECOGNISER)).metadata_props
    yield "alphabet.txt", characters.value.encode()


MODEL = Model("pp-ocrv6-small-1", "RapidOCR", "", sources=(), convert=_convert)


@cache
def _alphabet() -> list[str]:
    """The blank, the characters that the model lists, and the space."""
    return ["", *MODEL.path("alphabet.txt").read_text("utf-8").splitlines(), " "]


def _by_cell(fine: Floats, coarse: Floats) -> Floats:
    pooled = (
        fine[..., ::2, ::2] + fine[..., ::2, 1::2] + fine[..., 1::2, ::2] + fine[..., 1::2, 1::2]
    )
    return np.concatenate([pooled[0] / 4, coarse[0]]).transpose(1, 2, 0)


def cell_odds(features: Floats) -> Floats:
    """The log-odds that each cell holds text, be it too small to read, from the detector."""
    return _log_odds("cells", features)


def photo_odds(visual: Floats | Matrix) -> Floats:
    """The log-odds that each photo holds text, from its `visual` vector."""
    return _log_odds("photos", visual)


def _log_odds(probe: str, points: Floats | Matrix) -> Floats:
    weights = _weights(probe)
    odds: Floats = points @ weights[:-1] + weights[-1]
    return odds


@functools.cache
def _weights(probe: str) -> Floats:
    return np.array(
        json.loads(locations.resource("text-probes.json").read_bytes())[probe], np.float32
    )
