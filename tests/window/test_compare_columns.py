import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.models.compare.corpora import aligned
from goed_desktop.search.library import Library
from goed_desktop.vision.networks.model import Model
from tests.window.compare_driver import Comparer
from tests.window.driver import LEFT


@pytest.fixture
def user(launch, album):
    return launch(album, features="moments")


@pytest.fixture
def compare(user, album):
    user.search_like(album / "boats" / "00.jpg")
    return Comparer(user)


def corpus_of(grids):
    return grids.shown.outcome.corpus


def test_there_are_two_to_four_columns_and_they_are_remembered(user, compare, launch, album):
    user.push("Add a method")
    assert len(compare.column_grids) == 4 and not compare.page.add.isVisible()
    for _ in range(2):
        compare.option(0, "Remove")
    assert not compare.headers[0].menu.actions()[-1].isEnabled()
    user.pick(compare.headers[0].method, "TED")
    compare.option(1, "Classic")
    compare.option(0, "Settings…")
    user.dialog().form.fields["round_size"].setText("3")
    user.accept()
    user.quit()
    again = Comparer(launch(album, features="moments"), columns=2)
    titles = [column.title for column in again.model.columns_model.columns]
    assert titles == ["TED, Questions at a time 3", "Rocchio, Classic"]
    assert again.headers[0].score.text().startswith("Questions at a time 3")
    assert [len(asked) for asked in again.questions()] == [3, 10]


def test_other_features_are_indexed_and_the_same_ones_shared(user, compare):
    compare.option(1, "Colour moments")
    compare.option(2, "Classic")
    usual, same, other = map(corpus_of, compare.column_grids)
    assert usual is same is user.workspace.library.index.corpus()
    assert (list(other.space.blocks), len(other)) == (["classic"], 24)
    assert user.workspace.library.features == "moments"


def test_indexing_can_be_cancelled_and_resumed(user, compare):
    header = compare.headers[2]
    compare.model.corpora.changed.connect(
        lambda: header.action.text() == "Cancel" and QTest.mouseClick(header.action, LEFT),
        type=Qt.ConnectionType.SingleShotConnection,
    )
    compare.option(2, "Classic")
    assert [len(asked) for asked in compare.questions()] == [10, 10, 0]
    assert "Resume" in compare.column_grids[2].questions.message
    user.push("Resume indexing for column 3")
    assert [len(asked) for asked in compare.questions()] == [10, 10, 10]


def test_a_model_is_fetched_only_after_a_yes_and_a_failure_spares_the_rest(
    user, compare, monkeypatch
):
    fetched = []

    def fail(model, progress):
        fetched.append(model)
        raise ModelUnavailable("there is no network")

    compare.option(1, "Classic")
    monkeypatch.setattr(Model, "is_ready", lambda model: False)
    monkeypatch.setattr(Model, "prepare", fail)
    compare.option(2, "Words")
    user.dialog().reject()
    user.activate(user.window)
    user.press("Ctrl+1", "Ctrl+2")
    assert not fetched and "Needs a download" in compare.headers[2].score.text()
    user.push("Download the model for column 3")
    user.accept()
    assert len(fetched) == 1 and user.notice == "There is no network"
    assert [len(asked) for asked in compare.questions()] == [10, 10, 0]


def test_a_column_that_cannot_read_words_says_so(user):
    compare = Comparer(user)
    user.workspace.search.search_for("boats", "")
    user.settle()
    assert "example photo" in compare.column_grids[0].questions.message


def test_columns_race_on_the_photos_that_all_of_them_have(user, album):
    whole = user.workspace.library.index.corpus()
    part = Library(album / "fields", "classic")
    part.index()
    first, second = aligned({"": whole, "classic": part.corpus()}).values()
    assert len(first) == 8
    assert list(map(first.photos.path, range(8))) == list(map(second.photos.path, range(8)))


def test_the_window_loads_neither_compare_nor_its_plotting_before_they_are_needed():
    script = (
        "import sys, goed_desktop.views.application\n"
        "assert not any('compare' in name for name in sys.modules if name.startswith('goed'))\n"
        "import goed_desktop.views.compare.view\n"
        "assert not {'matplotlib', 'sklearn', 'scipy.linalg', 'scipy.sparse'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
