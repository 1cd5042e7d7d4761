import json
import os
from contextlib import closing

import pytest

from goed_desktop import Library
from goed_desktop.cli import main
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.storage.store import Store
from tests.names import on_linux
from tests.pictures import save

QUICK = ["--features", "moments"]


@pytest.fixture
def run(capfdbinary):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        out, err = map(os.fsdecode, capfdbinary.readouterr())
        return err if status else out

    return run


def test_index_reports_as_json(run, album):
    (album / "empty.jpg").touch()
    report = json.loads(run("index", album, *QUICK, "--json"))
    [skipped] = report.pop("skipped")
    assert report == {"photos": 24, "videos": 0, "computed": 24}
    assert skipped["path"] == str(album / "empty.jpg") and "empty" in skipped["reason"]
    assert run("index", album, *QUICK) == "24 photos, 0 computed, 1 skipped\n"


def test_search_indexes_first_and_agrees_with_the_api(run, album, monkeypatch):
    monkeypatch.chdir(album)
    words = [
        "search",
        ".",
        *QUICK,
        "--like",
        "boats/00.jpg",
        "--no",
        "boats/01.jpg",
        "--yes",
        "fields/00.jpg",
    ]
    lines, answer = run(*words).splitlines(), json.loads(run(*words, "--top", 5, "--json"))
    search = Library(album, "moments").search(like=["boats/00.jpg"])
    search.mark("fields/00.jpg", True)
    search.mark("boats/01.jpg", False)
    assert lines == [str(match.path) for match in search.results()]
    outcome = search.outcome()
    assert answer == {
        "matches": outcome.matches,
        "count_range": list(outcome.count_range),
        "hidden": outcome.hidden,
        "done": False,
        "nothing_found": False,
        "results": [{"path": str(path), "score": score} for path, score in search.results(5)],
        "ask": list(map(str, search.ask())),
    }


@pytest.mark.parametrize("name", ["写真 é.jpg", *on_linux("a\nb\udcff.jpg")])
def test_odd_names_reach_a_pipe_unchanged(run, album, name):
    photo = save(album / name, seed=50)
    assert run("search", album, *QUICK, "--like", photo, "--top", 1, "--null") == f"{photo}\0"


def test_a_saved_search_runs_exports_and_imports(run, album, tmp_path):
    search = Library(album).search(like=album / "fields" / "00.jpg")
    search.mark(album / "boats" / "00.jpg", False)
    with closing(Store()) as store:
        store.add(search.query, [str(album)], "Fields")
    expected = [str(match.path) for match in search.matches()]
    assert run("search", album, "--saved", "fields", "--matches").splitlines() == expected
    run("saved", "--export", "Fields", file := tmp_path / "f.goedsearch")
    assert run("search", album, "--saved", file, "--matches").splitlines() == expected
    run("saved", "--import", file)
    assert run("saved") == "Fields (2)\t1 mark\nFields\t1 mark\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("index nowhere", "nowhere"),
        ("index empty", "No photos"),
        ("index . --features sonic", "sonic"),
        ("search . --like boats/00.jpg --method magic", "magic"),
        ("search . --like missing.jpg", "missing.jpg"),
        ("search . --like boats", "not a file"),
        ("search . --like boats/00.jpg --top -1", "--top"),
        ("search . --like boats/00.jpg --set gamma=x", "gamma"),
        ("search . --like boats/00.jpg --since 1/2/2020", "--since"),
        ("search . --yes boats/00.jpg --no boats/00.jpg", "both"),
        ("search . --saved nameless", "nameless"),
        ("search .", "--like"),
        ("serach", "serach"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(run, album, monkeypatch, words, cause):
    (album / "empty").mkdir()
    monkeypatch.chdir(album)
    [line] = run(*words.split(), status=2).splitlines()
    assert cause in line


def test_help_lists_every_method(capsys):
    with pytest.raises(SystemExit):
        main(["search", "--help"])
    listed = "".join(capsys.readouterr().out.split())
    assert all(name in listed for name in METHODS)
