import numpy as np
import pytest
from PIL import Image

from goed_desktop.evaluation.truth import Truth
from goed_desktop.search.corpus.corpus import Corpus
from tests.retrieval.cases import clusters

COLOURS = {"red": (200, 40, 40), "green": (40, 200, 40), "café": (150, 110, 60)}


@pytest.fixture
def corpus():
    """Eight topics of 50 points: row r is in topic r % 8."""
    return Corpus.of_vectors({"points": clusters(noise=1.5)[0].vectors})


@pytest.fixture
def truth(corpus):
    return Truth.of({f"topic {n}": range(n, len(corpus), 8) for n in range(8)})


@pytest.fixture
def folder(tmp_path):
    """A subfolder of six noisy pictures for each of three colours."""
    random = np.random.default_rng(0)
    for name, colour in COLOURS.items():
        (tmp_path / "photos" / name).mkdir(parents=True)
        for number in range(6):
            pixels = np.clip(colour + random.normal(0, 25, (48, 64, 3)), 0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(tmp_path / "photos" / name / f"{name[0]}{number}.png")
    return tmp_path / "photos"
