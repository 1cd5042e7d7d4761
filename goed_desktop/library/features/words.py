"""Photos and words in one space, by SigLIP 2's two towers."""

from __future__ import annotations

import functools
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats, Ints
from goed_desktop.arrays.parts import masks_of
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.base.errors import UserError
from goed_desktop.library.features.feature import Description, Feature
from goed_desktop.library.features.visual import VISUAL
from goed_desktop.vision.networks.download import WEIGHTS, Source
from goed_desktop.vision.networks.model import Model
from goed_desktop.vision.networks.runtime import Network, pixels_of

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 224
TEXT_LENGTH = 64
"""In tokens. The tower was trained on exactly this many, filled up with zeros."""

_VERSION = "3"
_TOKENIZER, _TABLE = "tokenizer.model", "tokens.npy"
_END = 1
_LONGEST_TEXT = 2000  # Characters: far more than fill the tokens.
PROMPTS = ("{}", "a photo with {}")


def _convert(sources: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    from goed_desktop.vision.networks import siglip

    yield "image.onnx", siglip.image_tower(sources[WEIGHTS], SIDE)
    yield "text.onnx", siglip.text_tower(sources[WEIGHTS], TEXT_LENGTH)
    yield _TOKENIZER, sources[_TOKENIZER].read_bytes()
    np.save(table := io.BytesIO(), siglip.token_table(sources[WEIGHTS]))
    yield _TABLE, table.getvalue()


MODEL = Model(
    name=f"siglip2-base-{_VERSION}",
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    sources=(
        Source(
            WEIGHTS,
            1_500_800_904,
            "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        ),
        Source(
            _TOKENIZER,
            4_241_003,
            "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
        ),
    ),
    convert=_convert,
)
_IMAGE_TOWER = Network(lambda: MODEL.path("image.onnx"))
_TEXT_TOWER = Network(lambda: MODEL.path("text.onnx"))


def embed_text(text: str) -> Floats:
    """A direction towards the photos that the text describes.

    What all texts share is taken away, or photos that suit any caption would lead.
    Only the first fifty words or so count. Raises `UserError` if there is no word at all.
    """
    words = text.strip()[:_LONGEST_TEXT].encode(errors="replace").decode()
    if not re.search(r"[^\W_]", words):
        raise UserError("the text has no words to search for")
    return prompted(words) - vocabulary().mean


@functools.lru_cache(maxsize=256)
def prompted(words: str) -> Floats:
    inputs = (embeddings_of(tokens_of(prompt.format(words))) for prompt in PROMPTS)
    return np.asarray(np.mean([_TEXT_TOWER.run(tokens=each)[0][0] for each in inputs], axis=0))


def tokens_of(text: str) -> Ints:
    kept = [*_tokenizer().encode(text.lower())[: TEXT_LENGTH - 1], _END]
    return np.pad(kept, (0, TEXT_LENGTH - len(kept)))


def embeddings_of(tokens: Ints) -> Floats:
    rows = np.load(_table(), mmap_mode="r")[tokens]  # Windows cannot delete a file left mapped.
    return np.asarray(rows["codes"] * rows["scale"][:, None])


@functools.cache
def _tokenizer() -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=MODEL.path(_TOKENIZER).read_bytes())


@functools.cache
def _table() -> Path:
    return MODEL.path(_TABLE)


def _describe(preview: Image, areas: NDArray[Any]) -> Description:
    masks = masks_of(areas).astype(np.float32)
    (vectors,) = _IMAGE_TOWER.run(pixels=pixels_of(preview, SIDE), masks=masks)
    return Description(vectors[0], vectors[1:], areas)


WORDS = Feature(
    name="words",
    title="Words",
    summary="Lets you search by words, and improves every search: a larger network (SigLIP 2).",
    version=_VERSION,
    size=768,
    standardised=False,
    describe=_describe,
    model=MODEL,
    part_size=768,
    parts_from=VISUAL,
    searched_by="words",
    seconds=0.06,
)
