"""The window without a mouse, or without sight."""

import pytest
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication

from goed_desktop.views.grid import speech
from tests.window.compare_driver import Comparer


@pytest.fixture
def heard(monkeypatch):
    said = []
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    monkeypatch.setattr(speech, "announce", lambda _, text: said.append(text))
    return said


def test_a_screen_reader_finds_the_tiles_and_hears_moves_and_marks(user, heard):
    user.search_like(user.paths(user.results)[0])
    first, second, third = (path.name for path in user.paths(user.questions)[:3])
    user.press("Right")
    user.wait_until(lambda: heard[-1:] == [f"{second}, 2 of 10"])
    user.press("N")
    user.wait_until(lambda: f"{second}, 2 of 10, marked no. {third}, 3 of 10" in heard)
    tiles = QAccessible.queryAccessibleInterface(user.questions.viewport())
    assert tiles.childCount() == 10
    assert tiles.child(0).text(QAccessible.Text.Name) == f"{first}, 1 of 10"


def test_a_move_made_before_new_tiles_are_spoken_names_only_where_it_ends(user, heard):
    voice = user.questions.findChild(speech.Speech)
    voice.timeout.emit()  # It knows the grid as empty, and learns no more until the move is made.
    with QSignalBlocker(voice):
        user.search_like(user.paths(user.results)[0])
        user.press("Right")
    voice.timeout.emit()
    assert heard[-1] == f"{user.paths(user.questions)[1].name}, 2 of 10"


def test_f6_goes_in_reading_order_and_skips_what_is_empty(user):
    def stops(count):
        for _ in range(count):
            yield QApplication.focusWidget().accessibleName()
            user.press("F6")

    assert list(stops(3)) == ["Results", "Folders and places", "Words to search for"]
    user.search_like(user.paths(user.results)[0])
    assert list(stops(4)) == ["Questions", "Results", "Folders and places", "Albums and searches"]


def test_a_race_starts_from_answers_that_exist(launch, album):
    user = launch(album / "boats")
    (compare := Comparer(user)).go_to("Race")
    truth = compare.page.race.truth
    assert truth.currentText() == "A labels file…"
    user.workspace.search.search_like([album / "boats" / "00.jpg"])
    user.wait_until(lambda: truth.currentText() == "The open search")
