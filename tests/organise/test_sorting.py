"""The questions that several albums share."""

from dataclasses import replace

import numpy as np
import pytest

from goed_desktop import Library, Sample
from goed_desktop.organise import sorting
from goed_desktop.search.query.query import Answer, Query


@pytest.fixture
def corpus(album):
    (library := Library(album, "moments")).index()
    return library.corpus()


def ask(corpus, queries, pending=()):
    albums = dict(zip("abc", queries, strict=False))
    return sorting.compute(corpus, albums, {}, pending)["a"].questions


@pytest.mark.parametrize("method", ["auto", "goed"])
def test_every_photo_is_asked_about_once_and_never_while_it_is_pending(corpus, album, method):
    kinds = "boats", "fields", "nothing"
    queries = [Query((Sample.of(album / "boats" / "00.jpg"),), method=method), Query(), Query()]
    asked = []
    while len(tiles := ask(corpus, queries)):
        assert tiles.rows[0] not in ask(corpus, queries, [tiles.hash(0)]).rows
        for sample in tiles.samples(tiles.rows):
            asked.append(sample.path)
            answers = (Answer.YES if sample.path.parent.name == k else Answer.NO for k in kinds)
            queries = list(map(sorting.answered, queries, [[sample]] * 3, answers))
    assert sorted(asked) == sorted(album.glob("*/*"))


def test_the_method_of_an_album_does_not_change_the_questions(corpus, album):
    queries = [Query((Sample.of(album / kind / "00.jpg"),)) for kind in ("boats", "fields")]
    others = [replace(query, method="rocchio") for query in queries]
    assert np.array_equal(ask(corpus, queries).rows, ask(corpus, others).rows)


def test_sorting_is_steady_once_answers_stop_moving_other_photos(corpus, album):
    def outcomes(*kinds):
        albums = {kind: Query((Sample.of(album / kind / "00.jpg"),)) for kind in kinds}
        return [each.outcome for each in sorting.compute(corpus, albums, {}).values()]

    steadiness, first, second = sorting.Steadiness(), outcomes("boats"), outcomes("fields")
    said = []
    for answers, now in (0, first), (19, first), (20, second), (39, second), (40, second):
        steadiness.note(answers, now)
        said.append(steadiness.is_steady)
    assert said == [False, False, False, False, True]
    steadiness.note(10, second)  # Answers were undone.
    assert not steadiness.is_steady
