"""What every feature promises, and the maths of the two that need no model."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from goed_desktop.base.errors import UserError
from goed_desktop.library.features import FEATURES, feature_named
from tests.pictures import KINDS, picture


@pytest.fixture(params=FEATURES)
def feature(request):
    feature = feature_named(request.param)
    feature.prepare()
    assert feature.is_ready()
    return feature


def test_a_vector_depends_on_its_photo_alone(feature):
    pictures = [picture(kind, 0) for kind in KINDS]
    together = feature.extract(pictures)
    assert (together.shape, together.dtype) == ((3, feature.size), np.float32)
    with ThreadPoolExecutor(3) as pool:
        apart = np.concatenate(list(pool.map(lambda one: feature.extract([one]), pictures)))
    assert np.array_equal(together, apart)
    assert feature.extract([]).shape == (0, feature.size)


def test_blank_and_odd_pictures_give_finite_vectors(feature):
    sizes = [(1, 1), (1152, 1), (3, 500), (288, 288)]
    vectors = feature.extract([Image.new("RGB", size) for size in sizes])
    assert np.isfinite(vectors).all()
    assert feature.standardised or np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_pictures_of_a_kind_are_nearest_each_other(feature):
    vectors = feature.extract([picture(kind, seed) for kind in KINDS for seed in range(2)])
    if feature.standardised:
        vectors = vectors[:, :256]  # Flat shapes have too few keypoints to count on.
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    assert distances.argsort(axis=1)[:, 1].tolist() == [1, 0, 3, 2, 5, 4]


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(UserError, match="visual, words, classic, moments"):
        feature_named("sift")


def test_the_table_imports_nothing_heavy():
    script = "import sys, goed_desktop.library.features; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"cv2", "onnx", "onnxruntime", "huggingface_hub", "sentencepiece", "PIL"}


def test_moments_of_a_quarter_white_picture():
    image = Image.new("RGB", (40, 40))
    image.paste("white", (0, 0, 20, 20))
    mean, spread, skew = FEATURES["moments"].extract([image]).reshape(3, 3)
    assert mean == pytest.approx([25, 0, 0], abs=0.1)
    assert spread == pytest.approx([100 * (0.25 * 0.75) ** 0.5, 0, 0], abs=0.1)
    assert skew == pytest.approx([100 * (0.25 * 0.75 * 0.5) ** (1 / 3), 0, 0], abs=0.1)


def test_moments_are_in_cie_lab():
    mean = FEATURES["moments"].extract([Image.new("RGB", (4, 4), "red")])[0, :3]
    assert mean == pytest.approx([53.24, 80.09, 67.20], abs=0.2)


def classic_parts(image):
    return np.split(FEATURES["classic"].extract([image])[0] ** 2, [256, 331])


def test_classic_counts_colours_and_edges_where_they_are():
    image = Image.new("RGB", (200, 200))
    image.paste("white", (0, 0, 20, 200))
    colours, edges, _ = classic_parts(image)
    assert (colours[0], colours[255]) == pytest.approx((0.9, 0.1))
    # One upright edge, 100 pixels long in each of the two left quarters.
    assert np.argwhere(edges.reshape(5, 15)).tolist() == [[0, 0], [2, 0]]
    assert edges.sum() == pytest.approx(200 / 200**2)


def test_classics_visual_words_survive_a_turn():
    image = Image.effect_mandelbrot((288, 288), (-0.76, 0.08, -0.72, 0.12), 100).convert("RGB")
    words, turned, other = (
        classic_parts(each)[2] for each in (image, image.rotate(90), picture("boats", 0))
    )
    assert words.sum() == pytest.approx(1)
    assert np.minimum(words, turned).sum() > 0.6 > np.minimum(words, other).sum()
