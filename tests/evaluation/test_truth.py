from pathlib import Path

import pytest

from goed_desktop.base.errors import UserError
from goed_desktop.evaluation.labels import read_labels
from goed_desktop.evaluation.truth import Truth
from goed_desktop.search.library import Library

CLEAN = "file,label,area\nred/r0.png,Rosé,0.5\ncafé/c1.png,Rosé,0.1\ncafé/c1.png,dark,0.2\n"


def listed(folder):
    library = Library(folder, "moments")
    library.folders.scan()
    return library.inventory().photos


def names(truth, photos):
    return {topic: [photos.path(r).name for r in rows] for topic, rows in truth.topics.items()}


@pytest.fixture
def read(folder):
    def read(hash):
        path, photos = folder.parent / "labels.csv", listed(folder)
        path.write_bytes(hash if isinstance(hash, bytes) else hash.encode())
        truth = read_labels(path, photos, folder)
        return names(truth, photos), list(truth.unknown)

    return read


@pytest.mark.parametrize(
    "hash",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("0.5", "0,5").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        "My labels, 2024\n\n" + CLEAN.replace("\n", "\n,,\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("file,label", '"File Name", "LABEL" ').replace("/", "\\"),
        CLEAN.replace("café/c1.png,Rosé", " CAFE\u0301/C1.PNG ,rosé "),
        CLEAN.replace("red/", "./photos/red/").replace("café/", ""),
        CLEAN.split("\n", 1)[1],
        "label,file\nRosé,red/r0.png\nRosé,red/r0.png\nRosé,c1.png\ndark,c1.png\n,g0.png\n",
    ],
)
def test_labels_read_the_same_however_they_were_saved(read, hash):
    assert read(hash) == ({"Rosé": ["c1.png", "r0.png"], "dark": ["c1.png"]}, [])


def test_unknown_and_ambiguous_files_are_reported_and_never_guessed(read, folder):
    (folder / "green" / "r1.png").write_bytes((folder / "red" / "r1.png").read_bytes())
    topics, unknown = read(CLEAN + "blue/r0.png,sky\nr1.png,sky\n")
    assert "sky" not in topics
    assert unknown == ["line 5: blue/r0.png", "line 6: r1.png"]


@pytest.mark.parametrize(
    ("hash", "cause"),
    [
        ("", "columns file and label"),
        (bytes(range(256)), "columns file and label"),
        ("picture,kind\nr0.png,red\n", "columns file and label"),
        ("file,label\nother.png,red\n", "line 2: other.png"),
        ("file,label\nr0.png,red\n,dark\n", "line 3 has the label 'dark' but no file"),
        ('file,label\nr0.png,"red\nr1.png,red\nr2.png,red\n', "quotation mark"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(read, hash, cause):
    with pytest.raises(UserError, match=cause):
        read(hash)


def test_topics_are_the_first_subfolders(folder):
    (folder / "red" / "2020").mkdir()
    (folder / "red" / "r0.png").rename(folder / "red" / "2020" / "r0.png")
    (folder / "green" / "g0.png").rename(folder / "loose.png")
    topics = Truth.from_folders(listed(folder)).topics
    assert {name: len(rows) for name, rows in topics.items()} == {"café": 6, "green": 5, "red": 6}
    with pytest.raises(UserError, match="no subfolders"):
        Truth.from_folders(listed(Path(folder, "green")))


def test_only_overlapping_labels_are_narrowed_to_the_usual_shares():
    tags = {"wall": range(900), "floor": range(900), "lamp": range(50), "harp": range(3)}
    assert list(Truth.of(tags).usual(1000).topics) == ["lamp"]
    classes = {"big": range(900), "small": range(900, 950), "tiny": range(950, 953)}
    assert list(Truth.of(classes).usual(1000).topics) == ["big", "small", "tiny"]
