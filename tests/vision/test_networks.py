"""Our graphs against vectors from `transformers`, and how they run."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from onnx import load_from_string
from onnx.numpy_helper import to_array
from PIL import Image

from goed_desktop.arrays.parts import areas_of, masks_of
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.base.errors import UserError
from goed_desktop.library.features import visual, words
from goed_desktop.vision.networks import dinov2, runtime, siglip
from goed_desktop.vision.networks.download import fetch
from goed_desktop.vision.networks.graph import Affine, Graph, Weights
from goed_desktop.vision.networks.runtime import open_session, pixels_of

HERE = Path(__file__).parent / "references"
REFERENCE = dict(np.load(HERE / "transformers.npz"))
REFERENCE |= {key: REFERENCE[key] @ siglip.ROTATION for key in ("image", "region", "text")}
TOP_ROWS = np.arange(196)[None] < 70


@pytest.fixture(scope="module")
def pictures():
    """Beer, then a car."""
    visual.VISUAL.prepare()
    words.WORDS.prepare()
    return [Image.open(path).convert("RGB") for path in sorted(HERE.glob("*.jpg"))]


@pytest.fixture(scope="module")
def siglip_weights():
    return weights_of(words.MODEL)


def weights_of(model):
    return fetch(model.repository, model.revision, model.sources[0], lambda done: None)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def least_cosine(ours, theirs):
    return (np.array(ours) * unit(theirs)).sum(axis=1).min()


def run_all(graph, name, values, **others):
    """By output, then by value."""
    session = open_session(graph)
    outputs = [session.run(None, {name: each, **others}) for each in values]
    return list(map(np.array, zip(*outputs, strict=True)))


def dinov2_reference(side):
    return unit(REFERENCE[f"class_{side}"]) + 0.6 * unit(REFERENCE[f"patch_{side}"])


@pytest.mark.parametrize("side", [196, 224])
def test_dinov2_in_32_bits(pictures, side):
    graph = dinov2.image_tower(weights_of(visual.MODEL), side, 15, exact=True)
    whole, _, masks = run_all(graph, "pixels", [pixels_of(picture, side) for picture in pictures])
    assert least_cosine(whole[:, 0], dinov2_reference(side)) > 0.9999
    assert (masks.sum(axis=1) == 1).all()


def test_one_region_is_dinov2s_mean_patch(pictures):
    graph = dinov2.image_tower(weights_of(visual.MODEL), 196, 1, exact=True)
    _, parts, _ = run_all(graph, "pixels", [pixels_of(picture, 196) for picture in pictures])
    assert least_cosine(parts[:, 0], REFERENCE["patch_196"]) > 0.9999


def test_a_small_thing_gets_regions_of_its_own_which_its_name_finds(pictures):
    collage = pictures[0].resize((448, 448))
    collage.paste(pictures[1].resize((160, 128)), (0, 320))
    corner = np.zeros((14, 14), bool)
    corner[10:, :5] = True
    _, parts, areas = words.WORDS.description(collage)
    cells = masks_of(areas)[(parts @ words.embed_text("car")).argmax()]
    assert corner.ravel()[cells].mean() > 0.9


def test_siglips_image_tower_in_32_bits(pictures, siglip_weights):
    graph, pixels = (
        siglip.image_tower(siglip_weights, 224, exact=True),
        partial(pixels_of, side=224),
    )
    (ours,) = run_all(graph, "pixels", map(pixels, pictures), masks=TOP_ROWS.astype("f4"))
    assert least_cosine(ours[:, 0], REFERENCE["image"]) > 0.9999
    assert least_cosine(ours[:, 1], REFERENCE["region"]) > 0.9999


def test_siglips_tokens_and_text_tower_in_32_bits(pictures, siglip_weights):
    tokens = [words.tokens_of(str(text)) for text in REFERENCE["texts"]]
    assert np.array_equal(tokens, REFERENCE["tokens"])
    graph = siglip.text_tower(siglip_weights, 64, exact=True)
    table = Weights(siglip_weights)["text_model.embeddings.token_embedding.weight"]
    (ours,) = run_all(graph, "tokens", table[tokens])
    assert least_cosine(ours[:, 0], REFERENCE["text"]) > 0.9999


def test_the_8_bit_networks_stay_close(pictures):
    assert least_cosine(visual.VISUAL.extract(pictures), dinov2_reference(visual.SIDE)) > 0.99
    merged = [words.WORDS.description(picture, areas_of(TOP_ROWS)) for picture in pictures]
    assert least_cosine([each.whole for each in merged], REFERENCE["image"]) > 0.96
    assert least_cosine([each.parts[0] for each in merged], REFERENCE["region"]) > 0.96
    tokens = map(words.embeddings_of, REFERENCE["tokens"][:2])
    (texts,) = run_all(words.MODEL.path("text.onnx"), "tokens", tokens)
    assert least_cosine(texts[:, 0], REFERENCE["text"][:2]) > 0.99


def test_the_vocabulary_is_this_text_towers(pictures):
    nouns, vectors, *_ = vocabulary()
    fresh = unit(np.array([words.embed_text(str(noun)) for noun in nouns[::2000]]))
    assert least_cosine(fresh, vectors.decoded()[::2000]) > 0.95


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("beer", 0),
        ("  CAR!  ", 1),
        ("ein rotes Auto", 1),
        ("dos vasos de cerveza", 0),
        ("啤酒", 0),
        ("red car \udcff\0", 1),
        ("a red sports car, " * 100_000, 1),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_words_find_their_photo(pictures, text, row):
    assert (words.WORDS.extract(pictures) @ words.embed_text(text)).argmax() == row


@pytest.mark.parametrize("text", ["", " \n", "?!… _"])
def test_text_without_words_is_refused(text):
    with pytest.raises(UserError, match="no words"):
        words.embed_text(text)


def test_the_largest_products_fit_a_processor_without_vnni():
    graph = Graph(exact=False)
    layer = Affine(np.array([[1] * 64, [-1] * 64], np.float32), np.zeros(2, np.float32))
    model = graph.finish(graph.linear(graph.input("input", np.float32, 1, 64), layer))
    largest = max(
        np.abs(to_array(c).astype(int)).max() for c in load_from_string(model).graph.initializer
    )
    assert 2 * 255 * largest < 2**15
    sums = open_session(model).run(None, {"input": np.ones((1, 64), np.float32)})[0]
    assert sums.ravel() == pytest.approx([64, -64])


@pytest.mark.parametrize("provider", ["AzureExecutionProvider", "NoSuchProvider"])
def test_a_provider_that_is_remote_or_not_installed_is_refused(pictures, monkeypatch, provider):
    monkeypatch.setenv(runtime.PROVIDER_VARIABLE, provider)
    with pytest.raises(UserError, match=f"{provider}.: choose from .*CPUExecutionProvider"):
        open_session(visual.MODEL.path("image.onnx"))


def test_a_model_on_disk_needs_no_hub_and_leaves_no_telemetry(pictures, tmp_path):
    script = """
import sys
from pathlib import Path
from PIL import Image
from goed_desktop.base import locations
from goed_desktop.library.features import FEATURES
locations.models_folder = lambda: Path(sys.argv[1])
FEATURES["visual"].prepare()
FEATURES["visual"].extract([Image.new("RGB", (9, 9))])
assert "huggingface_hub" not in sys.modules
"""
    environment = {**os.environ, "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    command = [sys.executable, "-c", script, visual.MODEL.folder.parent]
    subprocess.run(command, env=environment, check=True)
    assert not list(tmp_path.iterdir())  # Telemetry starts by saving an identifier there.
