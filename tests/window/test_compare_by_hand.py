import shutil
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QTabBar

from goed_desktop.models.worker import Worker
from goed_desktop.search.query.query import Answer
from goed_desktop.search.search import Search
from goed_desktop.views.grid.photo_grid import PhotoGrid
from goed_desktop.views.theme import apply_theme
from tests.pictures import make_album, save
from tests.window.compare_driver import Comparer
from tests.window.driver import LEFT


def is_boat(path):
    return path.parent.name == "boats"


@pytest.fixture
def album(tmp_path):
    return make_album(tmp_path / "photos", each=20)


@pytest.fixture
def user(launch, album):
    return launch(album, features="moments")


@pytest.fixture
def compare(user, album):
    user.search_like(album / "boats" / "00.jpg")
    return Comparer(user)


def test_each_column_shows_what_its_method_would_in_a_search(user, compare):
    compare.show_all()
    corpus = user.workspace.library.index.corpus()
    for place, method in enumerate(("auto", "goed", "svm-active")):
        search = Search(corpus, replace(user.query, method=method, rounds=()))
        assert compare.results()[place] == [match.path for match in search.results()]
        assert compare.questions()[place] == search.ask() != []
        assert (
            compare.column_grids[place]
            .summary.text()
            .startswith(f"Guesses {len(search.matches())} match")
        )


def test_a_search_can_be_started_here(user, album):
    compare = Comparer(user)
    user.click(compare.page.start.grid, album / "boats" / "00.jpg", "search")
    assert [len(asked) for asked in compare.questions()] == [10, 10, 10]
    assert compare.column_grids[0].questions.hasFocus()


def test_an_answer_teaches_those_who_asked_and_is_stored(user, compare):
    asked = compare.questions()
    user.click(compare.column_grids[1].questions, 0)
    assert [compare.taught(n) for n in range(3)] == [{asked[1][0]} & set(own) for own in asked]
    assert compare.questions() == asked
    assert compare.headers[1].score.text().startswith("1 yes, 0 no so far")
    [stored] = user.workspace.store.load(user.workspace.search.id).marks.values()
    assert (stored.sample.path, stored.answer) == (asked[1][0], Answer.YES)


def test_a_column_learns_from_its_own_questions_and_the_common_start(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, common := album / "fields" / "03.jpg", "no")
    compare = Comparer(user)
    first = compare.questions()
    compare.answer_round(is_boat)
    answered = set().union(*first)
    for place, second in enumerate(compare.questions()):
        assert second and not set(second) & set(first[place])
        assert compare.taught(place) == {common, *first[place], *answered & set(second)}
    assert compare.taught(0) < {common, *answered}
    compare.show_all()
    unasked = next(
        p for p in compare.results()[0] if p not in {common, *answered} and p.stem != "00"
    )
    user.click(compare.column_grids[0].results, unasked, "no")
    user.push("Update")
    assert all(unasked in compare.taught(place) for place in range(3))


def test_a_round_is_answered_from_the_keyboard_and_undone_in_one_step(user, compare):
    first = compare.questions()
    user.press("1", "R")
    marks = {mark.sample.path: mark.answer for mark in user.query.marks.values()}
    assert marks == dict.fromkeys(set().union(*first), Answer.NO) | {first[0][0]: Answer.YES}
    second = compare.questions()
    assert all(new and not set(new) & set(old) for old, new in zip(first, second, strict=True))
    user.press("Ctrl+Z")
    assert (compare.questions(), len(user.query.marks)) == (first, 1)
    user.press("Ctrl+Shift+Z")
    assert (compare.questions(), len(user.query.marks)) == (second, len(marks))


def test_f6_goes_through_the_questions_and_then_the_results(user, compare):
    compare.show_all()
    for grid in [grids.questions for grids in compare.column_grids] + [
        each.results for each in compare.column_grids
    ]:
        assert grid.hasFocus()
        user.press("F6")


def test_a_second_press_does_not_answer_unseen_questions(user, compare):
    shown = set().union(*compare.questions())
    for _ in range(2):
        QTest.mouseClick(compare.page.by_hand.rest, LEFT)
    user.settle()
    assert {mark.sample.path for mark in user.query.marks.values()} == shown
    assert compare.page.by_hand.hint.text().startswith("Round 2")


def test_results_stay_put_while_they_are_marked_or_pointed_at(user, compare):
    compare.show_all()
    before, grids = compare.results(), compare.column_grids[0]
    user.click(grids.results, 1, "no")
    assert compare.results() == before
    user.push("Update")
    assert compare.results()[0][-1] == before[0][1]

    before, asked = compare.results(), compare.questions()
    compare.point_at(grids.results, 1)
    grids.questions.setFocus()
    user.press("3")
    assert compare.results() == before
    compare.point_at(grids.questions, 0)
    user.settle()
    assert before[0][1] != compare.results()[0][1] == asked[0][2]


def test_each_column_opens_on_what_it_favours_more_than_the_others(user, compare):
    compare.option(2, "Classic")
    compare.answer_round(lambda path: path.stem < "08")
    listed = compare.results()
    labels = [
        list(map(g.results.label_of, range(len(g.results.tiles)))) for g in compare.column_grids
    ]
    taught = set().union(*map(compare.taught, range(3)))
    compare.show_all()
    orders = compare.results()
    lines = [grids.results.tiles.line for grids in compare.column_grids]
    found = [set(paths[:line]) - taught for paths, line in zip(orders, lines, strict=True)]
    alone = [own.difference(*found[:n], *found[n + 1 :]) for n, own in enumerate(found)]
    assert any(alone) and sum(map(len, listed)) > sum(map(len, alone))
    for n, (paths, texts) in enumerate(zip(listed, labels, strict=True)):
        assert set(paths[: len(alone[n])]) == alone[n] and not taught & set(paths)
        for path, text in zip(paths, texts, strict=True):
            places = [order.index(path) for order in orders]
            lead = -places.pop(n) + min(places)
            assert text.startswith("Only") if path in alone[n] else int(text.split()[0]) == lead > 0


def test_a_question_says_why_it_was_picked_as_things_stood_then(user, compare):
    def reasons():
        for grids in compare.column_grids:
            compare.point_at(grids.questions, 2)
            yield grids.reason.text()

    assert "needs a yes and a no" in list(reasons())[2]
    compare.answer_round(lambda path: path.stem < "08")
    compare.show_all()
    said = list(reasons())
    for text, rule in zip(said, ("where the matches end", "stand for", "nearest"), strict=True):
        assert rule in text
    grids = compare.column_grids[1]
    pool = 60 - 1 - 10  # All but the example and its first round.
    assert f"its {pool} best" in said[1]
    before = grids.shown.outcome
    user.click(grids.questions, 2)
    assert grids.shown.outcome is not before
    assert list(reasons()) == said


def test_a_reason_gives_the_rank_that_the_results_show(compare):
    compare.show_all()
    for grids, asked, order in zip(
        compare.column_grids, compare.questions(), compare.results(), strict=True
    ):
        compare.point_at(grids.questions, 4)
        assert grids.reason.text().startswith(f"Was #{order.index(asked[4]) + 1} when picked.")


def test_pointing_at_a_photo_shows_its_rank_in_every_column(user, compare):
    compare.option(2, "Classic")
    compare.show_all()
    grid, results = compare.column_grids[0].results, compare.results()
    compare.point_at(grid, 7)
    for grids, paths, note in zip(
        compare.column_grids, results, grid.note_of(7).split("\n"), strict=True
    ):
        rank = f"#{paths.index(results[0][7]) + 1},"
        assert rank in grids.summary.text() and rank in note


def test_only_the_newest_method_is_ever_shown(user, compare):
    box, shown = compare.headers[0].method, []
    compare.model.by_hand.changed.connect(lambda: shown.append(compare.column_grids[0].shown))
    for title in ("TED", "BDA", "Nearest"):
        box.activated.emit(box.findText(title))
        assert compare.results()[0] == []
    user.settle()
    assert [each.outcome.basis.method for each in shown] == ["nearest"]


def test_nothing_runs_while_hidden_and_no_old_result_comes_back(user, compare, album):
    compare.show_all()
    started = []
    for worker in compare.model.workspace.findChildren(Worker):
        if type(worker.parent()).__module__.startswith("goed_desktop.models.compare"):
            worker.busy_changed.connect(started.append)
    user.press("Ctrl+1")
    user.click(user.results, album / "sunsets" / "00.jpg")
    user.press("F")
    assert not started
    user.window.tabs.setCurrentIndex(1)
    assert compare.results() == [[], [], []]
    user.settle()
    assert started and {paths[0].parent.name for paths in compare.results()} == {"sunsets"}


def test_new_photos_wait_for_an_update(user, compare, album):
    compare.show_all()
    before = compare.results()
    added = save(album / "boats" / "new.jpg", "boats", 99)
    user.command("rescan")
    assert compare.results() == before
    assert "60 of 61 photos" in compare.page.by_hand.hint.text()
    user.press("F5")
    assert all(added in paths for paths in compare.results())


def test_copies_are_one_tile_that_opens(user, album):
    copy = shutil.copy(album / "boats" / "05.jpg", album / "boats" / "copy.jpg")
    user.command("rescan")
    user.search_like(album / "boats" / "00.jpg")
    compare = Comparer(user)
    compare.show_all()
    assert copy not in compare.results()[0]
    user.click(compare.column_grids[0].results, album / "boats" / "05.jpg", "stack")
    assert copy in compare.results()[0]


def test_carrying_on_keeps_every_mark_and_takes_the_columns_setup(user, compare):
    compare.option(1, "Classic")
    compare.option(1, "Settings…")
    user.dialog().form.fields["round_size"].setText("4")
    user.accept()
    assert [len(asked) for asked in compare.questions()] == [10, 4, 10]
    compare.answer_round(is_boat)
    marks = user.query.marks
    compare.option(1, "Use in Search")
    assert (user.query.method, user.query.marks) == ("goed", marks)
    assert list(user.workspace.library.index.corpus().space.blocks) == ["classic"]
    assert user.questions.isVisible() and len(user.questions.tiles) == 4


def test_the_map_outlines_each_columns_questions(user, compare):
    compare.answer_round(is_boat)
    asked = [set(grids.questions.tiles.rows.tolist()) for grids in compare.column_grids]
    user.click(compare.column_grids[2].questions, 0)
    pool = compare.model.pool()[1]()
    assert [set(pool.rows[picked].tolist()) for picked in pool.picks.values()] == asked
    assert not (pool.yes & pool.picks["SVM active"]).any()

    marks, chart = user.query.marks, compare.page.map.chart
    compare.go_to("Map")
    user.command("rest_are_no")
    assert user.query.marks == marks
    for theme, is_dark in (("dark", True), ("light", False)):
        apply_theme(theme)
        user.wait_until(
            lambda is_dark=is_dark: (
                chart.image.size() == chart.size()
                and (chart.image.pixelColor(0, 0).lightness() < 128) == is_dark
            )
        )


def test_four_columns_fit_a_small_screen_and_every_control_has_a_name(user, compare):
    user.push("Add a method")
    user.window.resize(1280, 660)  # What a title bar and a task bar leave of 720.
    for title in ("Race", "Map", "By hand"):
        compare.go_to(title)
        assert user.window.minimumSizeHint().width() <= 1280
        assert user.window.minimumSizeHint().height() <= 660
        chart = {"Race": compare.page.race, "Map": compare.page.map}.get(title)
        if chart:  # It is about all of them, so it lies under none.
            left = chart.mapTo(user.window, chart.rect().topLeft()).x()
            assert all(
                h.mapTo(user.window, h.rect().topRight()).x() < left for h in compare.headers
            )
    for grids in compare.column_grids:
        assert grids.questions.viewport().rect().contains(grids.questions.tile_rect(9))
    for kind in (QComboBox, QAbstractSpinBox, QTabBar, PhotoGrid):
        assert all(each.accessibleName() for each in compare.page.findChildren(kind))
    buttons = [each for each in compare.page.findChildren(QAbstractButton) if each.isVisible()]
    assert all(each.accessibleName() or each.text() for each in buttons)
