"""From opening a folder to a better ranking."""

import gc
import threading
import weakref

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from goed_desktop.models.worker import Worker
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.search.query.query import Answer
from tests.pictures import make_album, save
from tests.window.driver import LEFT


def is_boat(path):
    return path.parent.name == "boats"


def answers(user):
    return {mark.sample.path: mark.answer for mark in user.query.marks.values()}


def choose_method(user, name):
    user.push("Search Settings")
    methods = user.dialog().methods
    item = methods.topLevelItem(list(METHODS).index(name))
    assert item.text(1) == METHODS[name].summary
    QTest.mouseClick(methods.viewport(), LEFT, pos=methods.visualItemRect(item).center())
    assert tuple(user.dialog().form.fields) == METHODS[name].settings
    user.accept()


def test_first_run_opens_a_chosen_folder_and_reopens_it(launch, album):
    user = launch()
    user.push("Choose a photo folder…")
    user.accept(album)
    assert user.heading == "24 photos"
    user.quit()
    assert len(launch().results.tiles) == 24


def test_a_dropped_folder_joins_the_library(user, tmp_path):
    user.drop(save(tmp_path / "more" / "a.jpg", seed=99).parent)
    assert user.heading == "25 photos"


def test_thumbnails_show_the_photos(user):
    def centre():
        return (
            user.results.viewport().grab().toImage().pixelColor(user.results.tile_rect(0).center())
        )

    user.wait_until(lambda: centre().blue() > centre().red() + 40)


def test_a_subfolder_narrows_the_grid(user):
    tree = user.window.sidebar.folders
    fields = tree.topLevelItem(2).child(1)
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(fields).center())
    user.settle()
    assert {path.parent.name for path in user.paths(user.results)} == {"fields"}


@pytest.mark.parametrize("method", ["auto", "goed", "svm-active"])
def test_rounds_improve_the_ranking_of_unmarked_photos(launch, tmp_path, method):
    # What is wanted, boats and sunsets, cannot be told from the example alone.
    album = make_album(tmp_path / "photos", each=40)
    user = launch(album)
    choose_method(user, method)
    user.search_like(album / "boats" / "00.jpg")

    def is_wanted(path):
        return path.parent.name != "fields"

    def unmarked_precision():
        unmarked = [path for path in user.paths(user.results) if path not in answers(user)]
        wanted = sum(map(is_wanted, unmarked))
        return sum(map(is_wanted, unmarked[:wanted])) / wanted

    before, asked = unmarked_precision(), []
    for kind, button in (("sunsets", "yes"), ("fields", "no")):
        user.click(user.results, album / kind / "00.jpg", button)
    for _ in range(3):
        asked += user.paths(user.questions)
        user.answer_round(is_wanted)
    assert len(set(asked)) == 30
    assert unmarked_precision() > max(before, 0.9)


def test_questions_stay_until_the_next_round(user, album):
    user.search_like(album / "boats" / "00.jpg")
    asked = user.paths(user.questions)
    user.click(user.questions, 0)
    user.click(user.questions, 1, "no")
    user.click(user.questions, 2, "unsure")
    assert user.paths(user.questions) == asked
    user.push("Yes to 1, no to the rest")
    assert answers(user) == dict.fromkeys(asked, Answer.NO) | {
        asked[0]: Answer.YES,
        asked[2]: Answer.UNSURE,
    }
    assert not set(user.paths(user.questions)) & set(asked)


def test_a_second_quick_press_does_not_answer_unseen_questions(user, album):
    user.search_like(album / "boats" / "00.jpg")
    for _ in range(2):
        user.window.commands["rest_are_no"].trigger()
    user.settle()
    assert (len(user.query.marks), len(user.query.rounds)) == (10, 2)


def test_a_search_lets_go_of_its_earlier_rankings(user, album):
    user.search_like(album / "boats" / "00.jpg")
    first = weakref.ref(user.results.tiles.outcome)
    for _ in range(2):
        user.command("rest_are_no")
    gc.collect()
    assert len(user.query.marks) == 20 and first() is None


def test_results_hold_still_while_they_are_marked(user, album):
    user.search_like(album / "boats" / "00.jpg")
    before = user.paths(user.results)
    user.click(user.results, 1, "no")
    user.click(user.results, 23, "yes")
    assert user.paths(user.results) == before
    assert before[23] in user.matches() and before[1] not in user.matches()
    user.push("Update results")
    after = user.paths(user.results)
    assert after[-1] == before[1] and before[23] in after[:2]


def test_undo_and_redo_bring_back_marks_and_questions(user, album):
    user.search_like(album / "boats" / "00.jpg")
    first = user.paths(user.questions)
    user.push("None of these")
    second = user.paths(user.questions)
    user.press("Ctrl+Z")
    assert (user.paths(user.questions), answers(user)) == (first, {})
    user.press("Ctrl+Shift+Z")
    assert (user.paths(user.questions), len(answers(user))) == (second, 10)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.heading == "24 photos"
    user.press("Ctrl+Y")
    assert user.paths(user.questions) == first


def test_every_method_takes_over_with_the_marks(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.answer_round(is_boat)
    given = answers(user)
    for name in METHODS:
        choose_method(user, name)
        assert (user.query.method, answers(user)) == (name, given)
        assert sum(map(is_boat, user.paths(user.results)[:8])) == 8


def test_a_bad_setting_is_refused_by_name(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.command("method_settings")
    dialog = user.dialog()
    dialog.form.fields["round_size"].setText("-3")
    dialog.accept()
    assert dialog.form.problem.text().startswith(
        "“Questions at a time” must be a whole number from 1"
    )
    dialog.form.fields["round_size"].setText("4")
    user.accept()
    assert len(user.questions.tiles) == 4


def test_a_search_starts_from_dropped_and_pasted_photos(user, tmp_path):
    user.drop(save(tmp_path / "outside.png", "sunsets", 77))
    assert user.paths(user.results)[0].parent.name == "sunsets"
    QGuiApplication.clipboard().setImage(QImage(str(save(tmp_path / "b.png", "sunsets", 78))))
    user.press("Ctrl+V")
    assert len(user.query.examples) == 2
    (tmp_path / "notes.txt").write_text("no photo")
    user.drop(tmp_path / "notes.txt")
    assert "notes.txt" in user.notice and len(user.query.examples) == 2


def choose_for_example(user, title):
    [menu] = user.window.query_bar.findChildren(QMenu)
    next(each for each in menu.actions() if each.text() == title).trigger()
    user.settle()


def test_an_example_is_removed_through_its_menu(user, album):
    user.drop(album / "boats" / "00.jpg")
    assert len(user.query.examples) == 1
    choose_for_example(user, "Remove Example")
    assert not user.query.examples


@pytest.mark.parametrize(("left", "kind"), [(0.05, "boats"), (0.55, "sunsets")])
def test_a_box_says_which_part_is_meant(user, album, tmp_path, left, kind):
    both = Image.new("RGB", (320, 120))
    both.paste(Image.open(album / "boats" / "01.jpg"), (0, 0))
    both.paste(Image.open(album / "sunsets" / "01.jpg"), (160, 0))
    both.save(tmp_path / "both.png")
    user.drop(tmp_path / "both.png")
    choose_for_example(user, "Choose a Part…")
    canvas = user.dialog().canvas
    width, middle = canvas.width(), canvas.height() // 2
    QTest.mousePress(canvas, LEFT, pos=QPoint(int(width * left), middle - 100))
    QTest.mouseMove(canvas, QPoint(int(width * (left + 0.4)), middle + 100))
    QTest.mouseRelease(canvas, LEFT)
    user.accept()
    assert {path.parent.name for path in user.paths(user.results)[:5]} == {kind}


def test_the_line_can_be_dragged_and_survives_marks_and_restarts(launch, user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, 2)
    user.press("L")
    assert user.heading == "3 matches"
    grid = user.results
    grid.verticalScrollBar().setValue(0)
    below = grid.tile_rect(3).bottomLeft() - QPoint(0, 5)
    QTest.mousePress(grid.viewport(), LEFT, pos=grid.page.line_rect().center())
    QTest.mouseMove(grid.viewport(), below)
    QTest.mouseRelease(grid.viewport(), LEFT, pos=below)
    user.settle()
    count = grid.page.between(y := grid.page.rect(3).top(), y).stop
    assert user.heading == f"{count} matches"
    user.click(grid, 23, "no")
    user.quit()
    assert launch().heading == f"{count} matches"


def test_an_outdated_result_is_never_delivered(qtbot):
    worker, started, go_on, delivered = Worker(), threading.Event(), threading.Event(), []
    worker.submit(lambda _: started.set() or (go_on.wait() and "old"), delivered.append)
    started.wait()
    worker.submit(lambda _: "skipped", delivered.append)
    worker.submit(lambda _: "new", delivered.append)
    go_on.set()
    qtbot.waitUntil(lambda: not worker.busy)
    worker.close()
    assert delivered == ["new"] and worker.wait(5)
