"""The public Library and Search."""

import shutil
import subprocess
import sys
from datetime import date, datetime

import numpy as np
import pytest

from goed_desktop import Library, Sample, Scope, UserError
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search
from tests.pictures import exif, save


@pytest.fixture
def library(album):
    return Library(album, features=["moments"])


def kinds(matches):
    return {match.path.parent.name for match in matches}


def test_the_default_features_find_an_outside_example_s_kind(album, tmp_path):
    search = Library(album).search(like=[save(tmp_path / "example.png", "fields", 99)])
    assert list(search.corpus.space.blocks) == ["visual"]
    assert kinds(search.results(8)) == {"fields"}


def test_ask_never_repeats_and_runs_out(library, album):
    search = library.search(like=[album / "boats" / "00.jpg"])
    asked = [path for _ in range(5) for path in search.ask(7)]
    assert sorted(asked) == sorted(set(album.rglob("*.jpg")) - {album / "boats" / "00.jpg"})


@pytest.mark.parametrize("method", METHODS)
def test_yes_is_first_no_is_last_and_scores_fall(library, album, method):
    search = library.search(like=album / "boats" / "00.jpg", method=method)
    search.mark(odd := album / "fields" / "03.jpg", relevant=True)
    search.mark(str(refused := album / "boats" / "01.jpg"), relevant=False)
    paths, scores = zip(*search.results(), strict=True)
    assert odd in paths[:2] and paths[-1] == refused and len(paths) == 24
    assert list(scores) == sorted(scores, reverse=True)
    assert search.matches() == search.results(len(search.matches()))
    assert refused not in [match.path for match in search.matches()]


def test_not_sure_teaches_nothing_and_marks_can_change(library, album):
    search, photo = library.search(like=album / "boats" / "00.jpg"), album / "boats" / "01.jpg"
    before = search.results()
    search.mark(photo, False)
    search.mark(photo, None)
    assert search.results() == before and photo not in search.ask(24)
    search.mark(photo, False)
    search.unmark(photo)
    assert search.results() == before


def test_copies_are_all_listed_share_a_mark_and_cost_one_question(library, album):
    copy = shutil.copy(photo := album / "boats" / "01.jpg", album / "copy.jpg")
    search = library.search(like=album / "boats" / "00.jpg")
    assert len({copy, photo} & {*search.ask(30), *search.ask(30)}) == 1
    search.mark(photo, False)
    assert {match.path for match in search.results()[-2:]} == {copy, photo}


@pytest.mark.parametrize("method", METHODS)
def test_a_library_of_one(tmp_path, method):
    photo = save(tmp_path / "one" / "a.jpg")
    search = Library(photo.parent, "moments").search(
        like=save(tmp_path / "b.jpg", seed=1), method=method
    )
    assert search.ask(5) == [photo] == [match.path for match in search.results()]


def test_scope_narrows_questions_and_results(library, album):
    old = save(album / "old.jpg", seed=50, exif=exif("2001:02:03 23:59:59"))
    search = library.search(like=album / "boats" / "00.jpg", scope=Scope(until=date(2001, 2, 3)))
    assert search.ask(5) == [old] == [match.path for match in search.results()]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda album: Library(album / "nowhere"), "No such folder.*nowhere"),
        (lambda album: Library(album / "boats" / "00.jpg"), "Not a folder"),
        (lambda album: Library(album, ["sonic"]), "sonic"),
        (lambda album: Library(album, "moments").search(method="magic"), "magic.*auto"),
        (lambda album: Library(album, "moments").search(gamma=-1), "gamma"),
        (lambda album: Library(album, "moments").search(text="  "), "empty"),
        (lambda album: Library(album, "moments").search(like=album / "x.jpg"), "x.jpg"),
        (lambda album: Library(album, "moments").search().results(-1), "-1"),
        (lambda album: Sample.of(album / "boats" / "00.jpg").boxed((0, 0, 2, 1)), "box"),
    ],
)
def test_mistakes_name_their_cause(album, call, cause):
    with pytest.raises(UserError, match=cause):
        call(album)


def test_the_order_is_a_stable_sort_of_the_scores():
    vectors = np.random.default_rng(0).integers(-3, 4, (500, 3))
    corpus = Corpus.of_vectors({"points": vectors})
    for method in ("nearest", "rocchio"):
        search = Search(corpus, Query((corpus.example(0),), method=method))
        search.mark_rows([1, 2], Answer.NO)
        outcome = search.outcome()
        assert outcome.order.tolist() == np.argsort(-outcome.pinned_scores, kind="stable").tolist()


def test_the_api_imports_no_qt(album):
    code = (
        "import sys; from goed_desktop import Library;"
        "Library(sys.argv[1], 'moments').search().ask(); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code, album], text=True).split()
    assert "goed_desktop.search.search" in modules and "PySide6" not in modules


def test_a_scope_takes_its_values_as_people_write_them(library, album):
    scope = Scope(album / "boats", since=datetime(2001, 2, 3, 4, 5), formats="jpg")
    assert len(library.search(scope=scope).results()) == 8
    with pytest.raises(UserError, match="docx"):
        Scope(formats=["docx"])
