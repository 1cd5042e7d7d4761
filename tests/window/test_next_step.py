"""The bar above the results, whose one main button leads from a search to an export."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer
from tests.pictures import make_album
from tests.window.driver import LEFT, NO_KEYS


def test_questions_start_folded_and_stay_as_they_are_left(launch, album):
    user = launch(album, questions=False)
    user.search_like(album / "boats" / "00.jpg")
    user.press("R", "Shift+Y", "Return")
    assert not (user.questions.isVisible() or user.query.marks) and len(user.query.rounds) == 1
    user.push("Improve the results")
    assert user.questions.hasFocus()
    user.quit()
    user = launch(questions=False)
    user.push("Hide questions")
    user.press("Ctrl+W")
    user.search_like(album / "fields" / "00.jpg")
    assert user.results.hasFocus() and not user.questions.isVisible()
    user.quit()
    assert not launch(questions=False).questions.isVisible()


def test_a_double_click_does_not_answer_the_questions_that_it_opens(launch, album):
    user = launch(album, questions=False)
    user.search_like(album / "boats" / "00.jpg")
    user.push_main()
    main, at = user.window.page.questions.main, QPointF(5, 5)
    again = QMouseEvent(QEvent.Type.MouseButtonDblClick, at, at, LEFT, LEFT, NO_KEYS)
    QApplication.sendEvent(main, again)
    QTest.mouseRelease(main, LEFT)
    assert user.questions.isVisible() and not user.query.marks


def test_the_buttons_say_what_they_will_do(user, album):
    user.search_like(album / "boats" / "00.jpg")
    bar, asked = user.window.page.questions, user.query.questions
    assert (bar.main.text(), bar.all.text()) == ("None of these", "All of these")
    user.press("N")
    assert (bar.main.text(), bar.all.text()) == ("No to the rest", "Yes to the rest")
    user.push("Yes to the rest")
    assert list(map(user.query.answer_to, asked)) == [Answer.NO] + [Answer.YES] * 9
    user.press("Ctrl+Z", "Ctrl+Z")
    bar.set_open(True)
    user.press("1", "2")
    assert (bar.main.text(), bar.all.text()) == ("Yes to 2, no to the rest", "All of these")
    user.press(*"34567890")
    assert bar.main.text() == "Next questions" and not bar.all.isVisible()


def test_the_main_button_alone_finds_keeps_and_exports_a_set(launch, tmp_path, monkeypatch):
    monkeypatch.setattr("goed_desktop.actions.open_photo", (opened := []).append)
    album = make_album(tmp_path / "many", 30)
    user = launch(album, questions=False)
    user.search_like(album / "boats" / "00.jpg")
    user.push("Improve the results")
    while user.questions.isVisible():
        user.answer_round(lambda path: path.parent.name == "boats")
    user.push("Save 30 photos as an album…")
    user.accept("Boats")
    user.push("Copy to a folder…")
    (out := tmp_path / "out").mkdir()
    user.accept(out)
    copied = {path.read_bytes() for path in out.iterdir()}
    assert copied == {path.read_bytes() for path in (album / "boats").iterdir()}
    user.push("Open the folder")
    assert opened == [out]
    user.push("Check a few more")
    assert user.questions.isVisible()


def test_matches_that_are_all_yeses_stay_in_view(user, album):
    user.results.set_tile_width(400)
    user.search_like(album / "boats" / "00.jpg")
    boats = [n for n, path in enumerate(user.paths(user.results)) if path.parent.name == "boats"]
    user.results.mark(np.array(boats), Answer.YES)
    user.command("update")
    assert user.results.tiles.line == len(boats) and user.questions.isVisible()
    assert user.results.verticalScrollBar().value() == 0


def test_a_yes_while_browsing_only_selects(user):
    user.click(user.results, 20)
    place = user.results.verticalScrollBar().value()
    user.press("Space")
    viewer = user.dialog()
    user.press("Right", "Y")
    viewer.reject()
    assert user.results.selection.mask.nonzero()[0].tolist() == [20, 21]
    assert user.query.is_empty and not user.workspace.saved.entries()
    assert user.results.verticalScrollBar().value() >= place


def test_words_that_begin_with_an_answers_key_are_typed_while_browsing(user):
    user.press("Right")
    for letter in "no":
        user.type(letter)
    assert user.window.query_bar.words.text() == "no" and user.query.is_empty


def test_closing_a_search_returns_to_the_place_where_it_began(user):
    grid = user.results
    grid.set_tile_width(400)
    grid.reveal(grid.page.rect(15))
    place = grid.verticalScrollBar().value()
    user.search_like(user.paths(grid)[15])
    user.press("Ctrl+W")
    assert grid.verticalScrollBar().value() == place > 0


def test_it_says_that_it_is_still_looking_until_the_exact_pass_is_in(user, album, monkeypatch):
    monkeypatch.setattr(Outcome, "provisional", property(lambda self: self.evidence.effort.quick))
    hint, said = user.window.page.results.hint, []
    user.workspace.results.state_changed.connect(lambda: said.append(hint.text()))
    user.workspace.search.search_like([album / "boats" / "00.jpg"])
    user.settle()
    assert "Still looking…" in said and "Still looking" not in hint.text()
