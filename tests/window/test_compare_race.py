import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest

from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.evaluation.truth import Truth
from goed_desktop.evaluation.verdict import verdict_of
from goed_desktop.library.faces import names
from tests.window.compare_driver import Comparer
from tests.window.driver import LEFT


@pytest.fixture
def user(launch, album):
    return launch(album, features="moments")


@pytest.fixture
def compare(user):
    compare = Comparer(user)
    compare.go_to("Race")
    compare.page.race.searches.setValue(6)
    compare.page.race.rounds.setValue(2)
    return compare


@pytest.fixture
def panel(compare):
    return compare.page.race


def find_boats(user, album):
    first, *others = sorted((album / "boats").iterdir())
    user.search_like(first)
    for path in others:
        user.click(user.results, path, "yes")
    user.press("F5")


def test_a_run_on_subfolders_gives_the_figures_of_evaluate(user, compare, panel):
    compare.option(2, "Classic")
    user.push(compare.page.race.run.text())
    user.wait_until(lambda: not panel.chart.image.isNull())
    ready, columns = compare.model.corpora.ready, compare.model.columns_model.columns
    expected = evaluate(
        [Contender(each.title, ready[each.features], each.method) for each in columns],
        Truth.from_folders(ready[""].photos),
        replace(PROTOCOLS["everyday"], queries=6, rounds=2),
    )
    report = compare.model.simulation.report
    assert report.labels == ("Automatic", "GOED", "SVM active, Classic")
    np.testing.assert_allclose(report.values("map"), expected.values("map"))
    assert panel.status.text().startswith("6 searches for 3 subjects among 24 photos")
    assert panel.detail.text().split("\n") == verdict_of(expected).sentences
    user.pick(panel.measure, "Precision at 20")
    last = expected.mean("precision@20")[2, -1]
    assert compare.headers[2].score.text().startswith(f"Classic  ·  Reached {last:.0%} quality")


def test_a_run_exports_as_png_svg_and_csv(user, compare, panel, tmp_path):
    user.push(compare.page.race.run.text())
    for action in panel.export.menu().actions():
        action.trigger()
        user.accept(tmp_path / "race")
    with Image.open(tmp_path / "race.png") as image:
        assert image.format == "PNG"
    assert ElementTree.parse(tmp_path / "race.svg").getroot().tag.endswith("svg")
    rows = csv.DictReader((tmp_path / "race.csv").read_text("utf-8-sig").splitlines())
    assert {row["method"] for row in rows} == {"Automatic", "GOED", "SVM active"}


def test_labels_are_a_truth_and_their_faults_are_named(user, compare, panel, tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text("file;label\nboats/00.jpg;odd\nfields/01.jpg;odd\nlost.jpg;odd\n")
    user.pick(panel.truth, "A labels file…")
    user.push(compare.page.race.run.text())
    user.accept(labels)
    assert {trial.task.topic for trial in compare.model.simulation.report.trials} == {"odd"}
    assert "Left out 1 row" in panel.status.text() and "lost.jpg" in panel.status.toolTip()
    labels.write_text("nothing of use")
    user.push(compare.page.race.run.text())
    user.accept(labels)
    assert "file and label" in panel.detail.text() and not panel.export.isVisible()


def test_the_users_own_search_is_a_truth(user, compare, panel, album):
    assert panel.truth.findText("The open search") < 0
    user.press("Ctrl+1")
    find_boats(user, album)
    matches = set(user.matches())
    user.press("Ctrl+2")
    user.pick(panel.truth, "The open search")
    user.push(compare.page.race.run.text())
    [rows] = compare.model.simulation.results.truth.topics.values()
    assert set(map(compare.model.corpora.ready[""].photos.path, rows)) == matches


def test_a_tie_can_be_raced_further_until_the_photos_run_out(user, compare, panel):
    compare.option(2, "Remove")
    for header in compare.headers[:2]:
        user.pick(header.method, "Rocchio")
    user.push("Start the race")
    assert panel.heading.text() == "A tie" and not panel.adopt.isVisible()
    for _ in range(3):
        user.push("Race twice as long")
    assert len(compare.model.simulation.report.trials) == 24 and panel.run.text() == "Race again"


def test_the_winner_is_one_click_from_the_search(user, compare, panel, tmp_path, album):
    """Labels that looks do not predict: only a method that learns can gain on them."""
    labels = tmp_path / "labels.csv"
    rows = [f"{kind}/0{n}.jpg,mixed" for kind in ("boats", "fields") for n in range(8)]
    labels.write_text("\n".join(["file,label", *rows[:8:2], *rows[8:]]))
    compare.option(2, "Remove")
    user.pick(compare.headers[0].method, "Nearest")
    panel.searches.setValue(12)
    user.pick(panel.truth, "A labels file…")
    user.push("Start the race")
    user.accept(labels)
    winner = compare.model.simulation.verdict.winner
    assert panel.heading.text() == f"{winner} won"
    user.push("Use the winner in Search")
    assert user.query.method == winner.lower() and user.results.isVisible()


@pytest.mark.parametrize("title", ["Album: Boats", "Person: Anna"])
def test_an_album_or_a_person_is_one_click_from_a_race_that_never_sees_it(launch, album, title):
    user = launch(album, features="moments")
    photos = user.workspace.library.inventory.photos
    rows = np.flatnonzero([photos.path(row).parent.name == "boats" for row in range(len(photos))])
    if title == "Album: Boats":
        find_boats(user, album)
        user.press("Ctrl+S")
        user.accept("Boats")
    else:
        none = np.empty(0, int)
        anna = names.Appearances("Anna", photos.hash[rows[:3]], photos.hash[rows[3:]], none)
        names.publish({1: anna}, [1], photos.by_hash)
        user.search_for("Anna")
        assert len(user.results.tiles) == len(rows)
    compare = Comparer(user, columns=2)
    compare.go_to("Race")
    assert compare.page.race.truth.currentText() == title
    user.push("Start the race")
    corpus = compare.model.corpora.ready[""]
    pictures = corpus.unlabelled()
    contenders = [Contender(name, pictures, name) for name in ("auto", "goed")]
    blind = evaluate(contenders, Truth.of({"it": rows}))
    np.testing.assert_allclose(compare.model.simulation.report.values("map"), blind.values("map"))


def test_a_run_waits_while_hidden_and_keeps_its_figures_when_cancelled(user, compare, panel):
    model = compare.model.simulation
    panel.rounds.setValue(100)
    panel.searches.setValue(24)
    QTest.mouseClick(panel.run, LEFT)
    user.wait_until(lambda: model.results)
    user.window.tabs.setCurrentIndex(0)
    user.qtbot.wait(300)
    with user.qtbot.assertNotEmitted(model.changed, wait=2000):
        assert model.busy
    user.window.tabs.setCurrentIndex(1)
    user.push("Stop", within=compare.page)
    assert 0 < len(model.report.trials) < 24
    assert panel.export.isVisible() and panel.run.text() == "Race again"


def test_changing_a_column_takes_the_old_figures_away(user, compare, panel):
    user.push(compare.page.race.run.text())
    user.wait_until(lambda: not panel.chart.image.isNull())
    user.pick(compare.headers[0].method, "Nearest")
    assert panel.chart.image.isNull() and not compare.headers[0].score.text().strip()
