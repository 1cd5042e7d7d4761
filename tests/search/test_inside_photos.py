"""Regions, pointing and the count, through the real networks."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from goed_desktop import Library, Sample
from goed_desktop.base.errors import UserError
from goed_desktop.library.features.words import WORDS
from goed_desktop.search.corpus.phrases import phrase_of
from goed_desktop.storage.exchange import export_search, import_search
from tests.pictures import picture

REFERENCES = Path(__file__).parents[1] / "vision" / "references"


@pytest.fixture
def collages(tmp_path):
    """A car or some beer in a corner of made-up scenes, and an example that has both."""
    (folder := tmp_path / "photos").mkdir()
    car, beer = (Image.open(REFERENCES / f"{n}.jpg").resize((160, 128)) for n in ("car", "beer"))
    for n, kind in enumerate(["boats", "fields", "sunsets"] * 2):
        scene = picture(kind, n, (448, 448))
        scene.paste(beer if n % 2 else car, (288, 0))
        scene.save(folder / f"{'beer' if n % 2 else 'car'}{n}.jpg")
    scene.paste(car, (0, 320))
    scene.save(tmp_path / "both.jpg")
    return folder, Sample.of(tmp_path / "both.jpg")


def kinds(search):
    return [path.stem[:-1] for path, _ in search.results(3)]


def test_a_click_or_a_box_finds_that_thing_and_outlines_it(collages):
    folder, both = collages
    library = Library(folder, "visual")
    assert kinds(library.search(both.clicked(0.82, 0.14))) == ["beer"] * 3
    assert kinds(library.search(both.boxed((0, 0.71, 0.36, 1)))) == ["car"] * 3
    search = library.search(both.clicked(0.18, 0.87))
    assert kinds(search) == ["car"] * 3
    cells = search.outcome().outline(search.outcome().order[0])
    assert cells[:5, 8:].sum() == cells.sum() > 0
    assert library.search(both.clicked(0.18, 0.87), regions="off").outcome().outline(0) is None
    with pytest.raises(UserError, match="from 0 to 1"):
        both.clicked(50, 50)


def test_a_pointing_yes_survives_an_export_to_a_computer_without_the_photo(
    collages, tmp_path, home
):
    folder, both = collages
    search = Library(folder, "visual").search()
    search.mark(both.clicked(0.18, 0.87))
    (file := tmp_path / "cars.goedsearch").write_text(
        export_search("", search.query, search.corpus)
    )
    shutil.rmtree(home / "cache")
    imported = Library(folder, "visual").resume(import_search(file)[1])
    assert kinds(imported) == ["car"] * 3 and not imported.outcome().cannot_teach
    assert np.allclose(imported.outcome().scores, search.outcome().scores, atol=0.01)

    document = json.loads(file.read_text())
    document["photos"][0]["regions"]["visual-2"] = "AAAA"
    file.write_text(json.dumps(document))
    with pytest.raises(UserError, match="Cannot import"):
        import_search(file)


def test_marks_with_only_the_old_words_vectors_are_kept_and_named(collages, tmp_path):
    old = Path(__file__).parents[1] / "storage" / "version-1" / "boats.goedsearch"
    document = json.loads(old.read_text()) | {"text": "car"}
    for n, photo in enumerate(document["photos"]):
        photo |= {"content": f"{n:016x}", "vectors": {"words-2": photo["vectors"]["words-2"]}}
    (file := tmp_path / "old.goedsearch").write_text(json.dumps(document))
    search = Library(collages[0]).resume(import_search(file)[1])
    teaching = [photo for photo in document["photos"] if photo["role"] != "unsure"]
    assert len(search.outcome().cannot_teach) == len(teaching) and kinds(search) == ["car"] * 3


def test_the_count_follows_what_is_there(album):
    shutil.copy(REFERENCES / "car.jpg", album)
    shutil.copy(REFERENCES / "beer.jpg", album)
    library = Library(album)

    def found(text):
        return [path.stem for path, _ in library.search(text=text).matches()]

    assert found("car") == found("red car") == found("ein rotes Auto") == ["car"]
    assert found("green car") == found("car on a beach") == found("dog") == []
    assert found("a car") == ["car"]
    search = library.search(text="car")
    assert search.outcome().count_range is None
    for path in search.ask(10):
        search.mark(path, path.stem == "car")
    least, most = search.outcome().count_range
    assert search.outcome().evidence.polled.all() and least == 1 and most <= 3


@pytest.mark.parametrize(
    ("text", "clauses", "pieces"),
    [
        ("dog", 0, 1),
        ("a photo of the dog", 0, 1),
        ("red car", 0, 3),
        ("a black dog on the beach", 2, 5),
        ("Hund am Strand", 2, 3),
        ("海滩上的狗", 2, 3),
        ("the", 0, 1),
        ("cats, dogs, birds and fish", 0, 1),
    ],
)
def test_a_text_is_split_into_what_must_count(text, clauses, pieces):
    WORDS.prepare()
    phrase = phrase_of(text)
    assert (len(phrase.clauses), len(phrase.pieces)) == (clauses, pieces)
