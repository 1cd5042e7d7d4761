"""What Enter means, and what is left of a query where words cannot be read."""

from datetime import date

import pytest

from goed_desktop import Library, Sample, Scope
from goed_desktop.search.box.enter import Draft, entered, read
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.query import Answer, Query
from tests.described import LISBON, photo


@pytest.fixture
def library(tmp_path):
    photo(tmp_path / "tram.jpg", at=LISBON)
    (library := Library(tmp_path, "moments")).index()
    return library


@pytest.mark.parametrize(
    ("draft", "is_saved", "expected"),
    [
        (Draft("cats"), False, ("cats", None, 0, True)),
        (Draft("dogs without cars"), False, ("dogs", None, 1, False)),
        (Draft("dogs -cars"), True, ("dogs", None, 1, True)),
        (Draft("dogs in Lisbon"), False, ("dogs", "Lisbon", 1, False)),
        (Draft("Lisbon"), False, ("", "Lisbon", 0, True)),
        (Draft("Lisbon", plain="Lisbon"), False, ("Lisbon", None, 0, True)),
        (Draft(""), True, ("", None, 0, True)),
    ],
)
def test_enter_starts_or_refines(library, tmp_path, draft, is_saved, expected):
    now = Query(text="dogs", method="goed").marked([Sample.of(tmp_path / "tram.jpg")], Answer.NO)
    known = Vocabulary(library.inventory().photos, Scope(), date.today())
    query, is_new = entered(read(draft, now, known), now, is_saved=is_saved)
    assert (query.text, query.scope.place, len(query.marks), is_new) == expected
    assert (query.method, query.avoid) == ("goed", "cars" * ("cars" in draft.text))


def test_only_the_words_that_need_the_model_are_left_out(library):
    measured = prepare(library.corpus(), Query(text="blurry", avoid="dogs"))
    assert (measured.query.text, measured.query.avoid, measured.lacks_words) == ("blurry", "", True)
    assert prepare(library.corpus(), Query(text="dogs", takes_all=True)).is_empty  # Not everything.
